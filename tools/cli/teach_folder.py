"""`teach --from`: a folder for each name."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from ..client import Client, NoDaemon, ShowtellError
from ..folders import PICTURES, SOUNDS, by_name, files_in, left_out
from . import common

if TYPE_CHECKING:
    from ..client import Reply


def teach_folder(args: argparse.Namespace) -> int:
    """A file that is refused is named and passed over, and makes the exit code 1. What is no lesson is only named."""
    lessons: list[tuple[str, Path, Path | None]] = []
    for name, pictures in by_name(Path(args.folder), PICTURES).items():
        sounds = files_in(pictures[0].parent, SOUNDS)
        # Each lesson has one picture, so spare recordings go round the pictures again.
        for index in range(max(len(pictures), len(sounds))):
            lessons.append((name, pictures[index % len(pictures)], sounds[index] if index < len(sounds) else None))
    used = {path for _, *paths in lessons for path in paths if path}
    ignored = [{"file": str(path), "message": why} for path, why in left_out(Path(args.folder), used)]
    for each in ignored:
        print(common.printable(f"Ignored {each['file']!r}: {each['message']}"), file=sys.stderr)
    skipped: list[Reply] = []

    def attempt(robot: Client, name: str, picture: Path, sound: Path | None) -> Reply | None:
        try:
            return robot.teach(name, image=picture, audio=sound)
        except (ShowtellError, OSError) as error:
            if isinstance(error, NoDaemon) or getattr(error, "status", 0) == 503:
                raise
            # The picture may be sound though its recording is not.
            reply = attempt(robot, name, picture, None) if sound else None
            if reply or not sound:
                skipped.append({"file": str(sound or picture), "message": str(error)})
                tqdm.write(f"Skipped {str(sound or picture)!r}: {error}", sys.stderr)
            return reply

    def teach_all(robot: Client) -> Reply:
        replies = [attempt(robot, *lesson) for lesson in tqdm(lessons, "Teaching", unit="lesson", disable=None)]
        taught = [reply for reply in replies if reply]
        words = sorted({reply["word"]["id"] for reply in taught})
        numbers = [reply["lesson"] for reply in taught]
        return {"lessons": numbers, "words": words, "skipped": skipped, "ignored": ignored}

    def summary(reply: Reply) -> str:
        text = f"Taught {common.count(len(reply['lessons']), 'lesson')} of {common.count(len(reply['words']), 'word')}."
        text += f" Skipped {common.count(len(skipped), 'file')}." if skipped else ""
        return text + (f" Ignored {common.count(len(ignored), 'other item')}." if ignored else "")

    common.call(args, teach_all, summary)
    return 1 if skipped else 0
