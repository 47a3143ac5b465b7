"""Add the lessons of an export. Words with one name, or clearly one sound, are joined; nothing is added twice."""

import argparse
import sys
import threading
from contextlib import suppress

from ..client import Client, ShowtellError
from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a zip that `showtell export` wrote")


def run(args: argparse.Namespace) -> int:
    if sys.stderr.isatty():
        threading.Thread(target=_show_progress, args=(Client(args.socket),), daemon=True).start()
    return common.call(args, lambda robot: robot.import_(args.file), _sentences)


def _show_progress(robot: Client) -> None:
    with suppress(ShowtellError):
        for event in robot.watch():
            if event["event"] == "importing":
                print(f"Importing lesson {event['done'] + 1} of {event['total']}", end="\r", file=sys.stderr)


def _sentences(reply: Reply) -> str:
    added = f"{common.count(reply['lessons'], 'lesson')} and {common.count(reply['new_words'], 'new word')}"
    return f"Imported {added}; {reply['already_here']} of its lessons were here already."
