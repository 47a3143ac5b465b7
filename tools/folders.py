"""Folders of pictures or recordings, with one subfolder for each name."""

from collections.abc import Iterator
from pathlib import Path

from ..learner.errors import Refused

PICTURES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif", ".hif", ".avif"}
    | {".bmp", ".tif", ".tiff", ".gif", ".ppm", ".pgm"}
)
SOUNDS = frozenset({".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".m4a", ".webm", ".weba"})
# What desktops, disks and file servers leave behind, besides names that start with a dot.
LITTER = frozenset(
    {"__macosx", "icon\r", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "lost+found"}
    | {"@eadir", "@recycle", "@recently-snapshot", "@__thumb", "#recycle", "#snapshot", "__pycache__"}
)


def files_in(folder: Path, suffixes: frozenset[str]) -> list[Path]:
    """Sorted, and without litter."""
    return [path for path in _visible(folder) if path.suffix.lower() in suffixes and path.is_file()]


def by_name(folder: Path, suffixes: frozenset[str]) -> dict[str, list[Path]]:
    """Each subfolder's files under its name, in alphabetical order. Subfolders with none are left out."""
    found = {sub.name: files for sub in _visible(folder) if sub.is_dir() and (files := files_in(sub, suffixes))}
    if not found:
        kind = "recordings" if suffixes == SOUNDS else "pictures"
        raise Refused("empty_folder", f"{folder} has no subfolder with {kind} in it; lay it out as {folder}/NAME/FILE")
    return found


def left_out(folder: Path, used: set[Path]) -> Iterator[tuple[Path, str]]:
    """Everything in the folder and its subfolders that is neither used nor litter, with the reason."""
    for sub in _visible(folder):
        if not sub.is_dir():
            yield sub, "it is in no name's folder"
            continue
        if not (paths := _visible(sub)):
            yield sub, "the folder is empty"
        for path in (path for path in paths if path not in used):
            if path.is_dir():
                yield path, f"a folder inside a name's is not read; move it, or its files, up, or use --from {sub}"
            elif not path.is_file():
                yield path, "it is a broken link, or no ordinary file"
            elif path.suffix.lower() in SOUNDS:
                yield path, "there is no picture beside it"
            else:
                yield path, "its ending is not that of a picture or a recording"


def _visible(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.name[0] != "." and path.name.lower() not in LITTER)
    except OSError as error:
        raise Refused("bad_folder", f"cannot read the folder {folder}: {error.strerror}") from error
