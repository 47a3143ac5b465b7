"""Writing files so that a power cut leaves either the old one or the new one."""

import os
from pathlib import Path

SCRATCH = ".part"  # the suffix of every unfinished file; any that a crash left are removed at the next start


def write_durably(path: Path, data: bytes) -> None:
    scratch = scratch_for(path)
    try:
        scratch.write_bytes(data)
        publish(scratch, path)
    finally:
        if scratch.exists():
            scratch.unlink()


def scratch_for(path: Path) -> Path:
    return path.with_name(path.name + SCRATCH)


def publish(scratch: Path, path: Path) -> None:
    """Give a finished file its name."""
    sync(scratch)
    scratch.replace(path)
    sync(path.parent)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode=0o700)
        sync(folder.parent)


def sync(path: Path) -> None:
    """Not for a file that SQLite has open, whose locks would go with the descriptor."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
