"""Take back the last teach, correct, rename, merge, move, forget or import, whoever made it. Repeat to go further."""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--past-purge", action="store_true", help="go on to the changes that came before a purge")


def run(args: argparse.Namespace) -> int:
    return common.call(
        args, lambda robot: robot.undo(past_purge=args.past_purge), lambda reply: f"Undone: {reply['summary']}."
    )
