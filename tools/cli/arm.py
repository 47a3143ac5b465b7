"""Look after the arm.

resume   allow moves again after a halt; this itself moves nothing
park     move out of the camera's view
open     open the jaws, to hand over a thing that a halt left in them
release  switch the servos off. The arm falls, so hold it first
"""

import argparse

from . import common

DONE = {
    "resume": "The arm may move again.",
    "park": "The arm is parked.",
    "open": "The jaws are open.",
    "release": "The arm is limp, and halted until `showtell arm resume`.",
}


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=DONE)
    parser.add_argument(
        "--parked", action="store_true", help="with resume: confirm that an SSC-32 arm rests in its park pose"
    )


def run(args: argparse.Namespace) -> int:
    if args.parked and args.action != "resume":
        args.parser.error("--parked goes with resume")
    path = f"/v1/arm/{args.action}"
    return common.call(args, lambda robot: robot.post(path, parked=args.parked or None), lambda _: DONE[args.action])
