"""Take back the last teach, correct, rename, merge, move, forget or import, whoever made it. Repeat to go further."""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    return common.call(args, lambda robot: robot.undo(), lambda reply: f"Undone: {reply['summary']}.")
