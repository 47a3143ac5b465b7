"""Go back to a snapshot. What is there now is kept as a snapshot first."""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("snapshot", nargs="?", metavar="SNAPSHOT", help="its name or number; by default the newest")


def run(args: argparse.Namespace) -> int:
    return common.call(args, lambda robot: robot.restore(args.snapshot), _sentences)


def _sentences(reply: Reply) -> str:
    known = f"{common.count(reply['words'], 'word')} from {common.count(reply['lessons'], 'lesson')}"
    return f"Restored {reply['restored']}: {known}.\nTo go back: showtell restore {reply['previous']}"
