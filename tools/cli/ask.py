"""Ask what a thing is called. The robot also says the name aloud.

The thing is the one that --at, --box or --object picks, else the only one on the table, else the one just put down.
"""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_target(parser)
    common.add_pointing(parser)


def run(args: argparse.Namespace) -> int:
    return common.call(args, lambda robot: robot.ask(**common.fields(args, *common.POINTING, "object")), common.verdict)
