"""Fetch a thing to the drop place, and check with the camera that it arrived. Ctrl-C halts the arm."""

import argparse

from . import common, point

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    point.arguments(parser)
    parser.add_argument("--to", type=common.numbers("X,Y"), metavar="X,Y", help="put it at this pixel instead")


def run(args: argparse.Namespace) -> int:
    return point.move(args, lambda robot, which: robot.pick(to=args.to, **which), _sentence)


def _sentence(reply: Reply) -> str:
    if reply["done"]:
        return "Moved {} to {},{}.".format(point.thing(reply), *reply["to"])
    return f"I missed {point.thing(reply)}: {reply['miss']}."
