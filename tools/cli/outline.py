"""Show what `teach` would learn, and learn nothing. `teach NAME --object ID` then learns just that.

showtell outline --at 320,240 --save outline.png
showtell outline --at 320,240 --exclude 350,180 --include 300,330
"""

import argparse

from . import common, look

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Client, Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--at", type=common.numbers("X,Y"), metavar="X,Y", help="the thing at this pixel")
    common.add_pointing(parser)
    parser.add_argument("--save", metavar="FILE", help="write the frame with the outline drawn on it (.jpg or .png)")


def run(args: argparse.Namespace) -> int:
    look.check_picture_name(args)

    def outline(robot: Client) -> Reply:
        reply = robot.outline(**common.fields(args, *common.POINTING), draw=args.save is not None)
        if args.save is not None:
            look.save_picture(reply.pop("picture"), args.save)
        return reply

    return common.call(args, outline, _sentence)


def _sentence(reply: Reply) -> str:
    return "That is {}, in the box {},{},{},{}.".format(common.place(reply["sighting"]), *reply["sighting"]["box"])
