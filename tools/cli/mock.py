"""Drive the simulated table of `showtell serve --mock`.

showtell mock place cup --at 200,240
showtell mock say cup --voice 1         it waits until the robot listens
showtell teach
"""

import argparse
import os

from . import common

DEVICES = ("camera", "microphone", "speaker", "arm")


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    point, colour = common.numbers("X,Y"), common.numbers("R,G,B")

    place = actions.add_parser("place", help="put a thing on the table")
    place.add_argument("thing", nargs="?", metavar="THING", help="a drawn thing (see `mock list`), or a picture file")
    place.add_argument("--image", metavar="FILE", help="a picture of a thing on a plain background")
    place.add_argument("--at", type=point, metavar="X,Y", help="where; by default a free spot")
    place.add_argument("--angle", type=float, metavar="DEGREES", help="by default a random one")
    place.add_argument("--size", type=int, metavar="PIXELS", help="its length")
    place.add_argument("--colour", type=colour, metavar="R,G,B", help="of a drawn thing")
    place.add_argument("--variant", type=int, metavar="N", help="another drawn thing of the same kind")

    clear = actions.add_parser("clear", help="take everything, or one thing, off the table")
    clear.add_argument("--at", type=point, metavar="X,Y", help="only the thing here")

    say = actions.add_parser("say", help="speak into the room")
    say.add_argument("text", nargs="?", metavar="TEXT", help="the words, or a sound file")
    say.add_argument("--audio", metavar="FILE", help="a recording")
    say.add_argument("--voice", type=int, metavar="N", help="which synthetic voice")
    say.add_argument("--delay", type=float, metavar="SECONDS", help="wait this long first")

    actions.add_parser("unplug", help="pull a device's cable").add_argument("device", choices=DEVICES)
    actions.add_parser("plug", help="put it back").add_argument("device", choices=DEVICES)

    table = actions.add_parser("table", help="change the table's colour or the light")
    table.add_argument("--colour", type=colour, metavar="R,G,B")
    table.add_argument("--light", type=float, metavar="FACTOR", help="1 is normal")

    actions.add_parser("hand", help="sweep a hand over the table").add_argument("--seconds", type=float)
    actions.add_parser("list", help="list the drawn things")


def run(args: argparse.Namespace) -> int:
    if args.action == "list":
        return common.call(args, lambda robot: robot.get("/v1/mock"), lambda reply: " ".join(reply["drawings"]))
    known = ("thing", "image", "at", "angle", "size", "colour", "variant", "text", "audio", "voice", "delay")
    given = {key: getattr(args, key, None) for key in (*known, "device", "light", "seconds")}
    for word, file in (("thing", "image"), ("text", "audio")):
        if os.path.splitext(given[word] or "")[1][1:].isalnum():  # it ends as a file's name does
            given[word], given[file] = None, given[word]
    if args.action == "place":
        return common.call(
            args, lambda r: r.mock("place", **given), lambda reply: "Placed at {},{}.".format(*reply["at"])
        )
    return common.call(args, lambda robot: robot.mock(args.action, **given), lambda reply: "Done.")
