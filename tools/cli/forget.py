"""Drop a word with all its lessons, or one lesson. `showtell undo` brings it back, unless it was purged."""

import argparse
import sys

from ...learner.errors import Refused
from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_word(parser)
    parser.add_argument("--lesson", type=int, metavar="ID", help="one lesson, instead of a word")
    parser.add_argument("--purge", action="store_true", help="erase it from the disk and every snapshot, for good")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask first")


def run(args: argparse.Namespace) -> int:
    if args.lesson is not None and (args.name, args.word) != (None, None):
        args.parser.error("give a word or --lesson, not both")
    word = common.one_word(args, args.name, args.word) if args.lesson is None else None
    if not args.yes:
        what = f'"{word}"' if isinstance(word, str) else f"word {word}"
        what = f"lesson {args.lesson}" if word is None else f"{what} and all its lessons"
        _confirm(f"Erase {what} for good? This cannot be undone." if args.purge else f"Forget {what}?")
    return common.call(args, lambda robot: robot.forget(word, lesson=args.lesson, purge=args.purge), common.changed)


def _confirm(question: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refused("not_confirmed", "nothing was forgotten; answer y, or add --yes")
