"""Drop a word with all its lessons, or one lesson. `showtell undo` brings it back, unless it was purged."""

import argparse
import sys

from ...learner.errors import Refused
from ..client import Client
from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_word(parser)
    parser.add_argument("--lesson", type=int, metavar="ID", help="one lesson, instead of a word")
    parser.add_argument("--purge", action="store_true", help="erase it from the disk and every snapshot, for good")
    parser.add_argument("--preview", action="store_true", help="with --purge: list what it would erase, and stop")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask first")


def run(args: argparse.Namespace) -> int:
    if args.lesson is not None and (args.name, args.word) != (None, None):
        args.parser.error("give a word or --lesson, not both")
    word = common.one_word(args, args.name, args.word) if args.lesson is None else None
    if args.preview:
        if not args.purge:
            args.parser.error("--preview goes with --purge")
        return common.call(
            args, lambda robot: robot.forget(word, lesson=args.lesson, purge=True, preview=True), _listed
        )
    if args.purge and not args.yes:
        print(_listed(Client(args.socket).forget(word, lesson=args.lesson, purge=True, preview=True)), file=sys.stderr)
        _confirm("Erase that for good? This cannot be undone.")
    elif not args.yes:
        what = f'"{word}"' if isinstance(word, str) else f"word {word}"
        _confirm(f"Forget lesson {args.lesson}?" if word is None else f"Forget {what} and all its lessons?")
    return common.call(args, lambda robot: robot.forget(word, lesson=args.lesson, purge=args.purge), common.changed)


def _listed(reply: Reply) -> str:
    parts = {
        "Words": map(common.label, reply["words"]),
        "Lessons": sorted(set(reply["lessons"]) - set(reply["forgotten"])),
        "Lessons that were forgotten already": reply["forgotten"],
        "Names, wherever they are stored": (f'"{name}"' for name in reply["names"]),
        "Snapshots to rewrite": reply["snapshots"],
        "Damaged databases to delete whole": reply["damaged"],
    }
    lines = [f"  {title}: {text}" for title, items in parts.items() if (text := ", ".join(map(str, items)))]
    return "\n".join([f"A purge {reply['summary']}.", *lines])


def _confirm(question: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refused("not_confirmed", "nothing was forgotten; answer y, or add --yes")
