"""Teach with no commands. While it is on, the microphone is open.

Put a thing down, and the robot says its name or signals that it does not know.
Say a word twice just after, to teach or correct it. Say a known word at another time, and it finds the thing.
"""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("mode", choices=("on", "off"))


def run(args: argparse.Namespace) -> int:
    on = args.mode == "on"
    told = "Hands-free mode is on; `showtell watch` shows what it does." if on else "Hands-free mode is off."
    return common.call(args, lambda robot: robot.hands_free(on), lambda _: told)
