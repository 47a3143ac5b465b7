"""Folders of pictures or recordings, with one subfolder for each name."""

from pathlib import Path

from ..learner.errors import Refused

PICTURES = frozenset({".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".gif", ".ppm", ".pgm", ".heic"})
SOUNDS = frozenset({".wav", ".flac", ".ogg", ".opus", ".mp3", ".aiff", ".m4a"})


def files_in(folder: Path, suffixes: frozenset[str]) -> list[Path]:
    """Sorted, without what desktops leave behind. HEIC and M4A are listed so that reading them can say what to do."""
    return [path for path in _visible(folder) if path.suffix.lower() in suffixes and path.is_file()]


def by_name(folder: Path, suffixes: frozenset[str]) -> dict[str, list[Path]]:
    """Each subfolder's files under its name, in alphabetical order. Subfolders with none are left out."""
    found = {sub.name: files for sub in _visible(folder) if sub.is_dir() and (files := files_in(sub, suffixes))}
    if not found:
        kind = "recordings" if suffixes == SOUNDS else "pictures"
        raise Refused("empty_folder", f"{folder} has no subfolder with {kind} in it; lay it out as {folder}/NAME/FILE")
    return found


def _visible(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
    except OSError as error:
        raise Refused("bad_folder", f"cannot read the folder {folder}: {error.strerror}") from error
