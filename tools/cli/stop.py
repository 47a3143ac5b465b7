"""Halt the arm and drop the moves that wait. It holds its pose, across restarts too, until `showtell arm resume`."""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    return common.call(args, lambda robot: robot.stop(), lambda _: "The arm is halted until `showtell arm resume`.")
