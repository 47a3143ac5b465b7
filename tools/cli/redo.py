"""Make again the change that `undo` last took back. It works until the next change."""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    return common.call(args, lambda robot: robot.redo(), lambda reply: f"Redone: {reply['summary']}.")
