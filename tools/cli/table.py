"""Record the table while it is empty, so that the arm's base, cables or a pattern are not taken for things.

A plain table works without this. Run it again after moving the camera. A record made with --image also
serves `look`, `find` and clicks on other files of the same size.
"""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    shape = "X,Y,WIDTH,HEIGHT"
    choice.add_argument("--region", type=common.numbers(shape), metavar=shape, help="watch only this part of the frame")
    choice.add_argument("--clear", action="store_true", help="forget the record, and watch the whole frame")
    common.add_image(parser)


def run(args: argparse.Namespace) -> int:
    return common.call(args, lambda robot: robot.table(args.region, clear=args.clear, image=args.image), _sentences)


def _sentences(reply: Reply) -> str:
    if reply["region"] is None:
        return "Forgot the empty table."
    return "Recorded the empty table, watching {2}x{3} pixels from {0},{1}.".format(*reply["region"])
