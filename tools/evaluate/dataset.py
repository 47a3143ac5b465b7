"""Which files an evaluation uses: from a folder for each name, from train/ and test/, or from a manifest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...learner import names
from ...learner.errors import Refused
from ...learner.media import read_picture, read_sound
from ..folders import SOUNDS, by_name, files_in
from .manifest import SPLITS, Row, read_manifest
from .material import Files, source_of
from .progress import bar
from .splits import grouped


@dataclass(frozen=True)
class Dataset:
    files: Files
    groups: Mapping[Path, str]  # those that a manifest states
    test: frozenset[Path]  # empty if no split is given
    left_out: list[str]  # each with its reason

    def source_of(self, path: Path) -> str:
        """Where a manifest states groups, a file without one is a group of its own."""
        return self.groups.get(path, str(path)) if self.groups else source_of(path)


def choose(place: Path, suffixes: frozenset[str], skip: int, count: int | None, least: int) -> Dataset:
    """`count` of the names after the first `skip`, in alphabetical order. With no split, each needs `least` files."""
    rows, left_out = _two_splits(place, read_manifest(place) if place.is_file() else _in_folders(place, suffixes))
    found = sorted(grouped(rows, lambda row: row.name).items())
    if len(found) < skip + (count or 2):
        need = f"{count or 'at least 2'} are needed" + (f" after the {skip} that are skipped" if skip else "")
        raise Refused("too_few", f"{place} has {len(found)} names with files, and {need}")
    chosen = dict(found[skip:][:count])
    least = 1 if rows[0].split else least
    _check(place, chosen, least)
    decode = read_sound if suffixes == SOUNDS else read_picture
    for name, own in bar("checking", "names", list(chosen.items())):
        faults = {row: fault for row in own if (fault := _fault(row.path, decode))}
        left_out += [f"{row.path}: {fault}" for row, fault in faults.items()]
        chosen[name] = sorted(row for row in own if row not in faults)
        if len(chosen[name]) < least:
            left_out.append(f'"{name}": fewer than {least} of its files can be read')
            del chosen[name]
    kept = [row for own in chosen.values() for row in own]
    if len({row.name for row in kept if row.split != "test"}) < 2 or {row.split for row in kept} == {"train"}:
        why = f" (left out: {left_out[0]})" if left_out else ""
        raise Refused("too_few", f"{place} needs readable files of two names to teach, and some to ask about{why}")
    return Dataset(
        {name: [row.path for row in own] for name, own in chosen.items()},
        {row.path: row.group for row in kept if row.group},
        frozenset(row.path for row in kept if row.split == "test"),
        left_out,
    )


def _in_folders(folder: Path, suffixes: frozenset[str]) -> list[Row]:
    subfolders = sorted(folder.iterdir()) if folder.is_dir() else []
    parts: Mapping[Path, str | None] = {
        sub: SPLITS[sub.name.lower()] for sub in subfolders if sub.name.lower() in SPLITS
    }
    # "train" may also be a toy, among other names.
    if len(parts) < 2 or all(files_in(part, suffixes) for part in parts):
        if len(parts) > 1 and len(by_name(folder, suffixes)) == len(parts):
            cure = f"lay it out as {next(iter(parts))}/NAME/FILE, or list the files in a CSV manifest"
            raise Refused("bad_folder", f"{folder} has splits, but nothing in them gives the names; {cure}")
        parts = {folder: None}
    named = ((split, *each) for part, split in parts.items() for each in by_name(part, suffixes).items())
    return [Row(path, name, split) for split, name, paths in named for path in paths]


def _two_splits(place: Path, rows: list[Row]) -> tuple[list[Row], list[str]]:
    """Nothing is tuned, so `val` is used only in place of a missing `test`."""
    splits = {row.split for row in rows if row.split}
    if splits and ("train" not in splits or len(splits) < 2):
        raise Refused("too_few", f"{place} has only {' and '.join(sorted(splits))}; a split needs train and test")
    if len(splits) == 3:
        return [row for row in rows if row.split != "val"], ["the val split: nothing is tuned on it"]
    return [row._replace(split="test") if row.split == "val" else row for row in rows], []


def _check(place: Path, chosen: Mapping[str, Sequence[Row]], least: int) -> None:
    seen: dict[str, str] = {}
    for name, rows in chosen.items():
        try:
            twin = seen.setdefault(names.key(names.clean(name)), name)
        except Refused as error:
            raise Refused(error.code, f"{name!r} in {place} cannot be a name: {error}") from error
        if twin != name:
            raise Refused("same_name", f'"{twin}" and "{name}" in {place} are one name; spell it one way')
        if len(rows) < least:
            raise Refused("too_few", f'"{name}" in {place} has {len(rows)} files; each name needs at least {least}')
        for group, own in grouped((row for row in rows if row.group), lambda row: str(row.group)).items():
            if len({row.split for row in own}) > 1:
                cure = "which would flatter the scores; put it in one of them"
                raise Refused("bad_manifest", f'the group {group!r} of "{name}" is in both train and test, {cure}')


def _fault(path: Path, decode: Callable[[bytes], object]) -> str | None:
    try:
        decode(path.read_bytes())
    except OSError as error:
        return str(error.strerror).lower()
    except Refused as error:
        return error.message
    return None
