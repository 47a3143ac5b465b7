"""Show a thing and tell its name.

The thing is the one that --at, --box or --object picks, else the only one on the table, else the one just put down.

  showtell teach                                    the robot listens for the name
  showtell teach cup --at 320,240
  showtell teach cup --image desk.jpg --box 280,190,90,110
  showtell teach --image cup.jpg --audio cup.wav
  showtell teach cup --seconds 5                    turn it meanwhile, and it learns several sides
  showtell teach "my mug" --no                      this one is not my mug
  showtell teach --from photos                      photos/cup/*.jpg, photos/fork/*.jpg, ...
"""

import argparse
import sys

from . import common

FIELDS = ("name", "word", "audio", "listen", *common.POINTING, "object", "no", "seconds")


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_naming(parser, listen=True)
    common.add_target(parser)
    common.add_pointing(parser)
    parser.add_argument("--no", action="store_true", help="the thing is not that word: keep it as a counter-example")
    parser.add_argument("--seconds", type=float, metavar="N", help="learn several views while you turn it (1 to 60)")
    parser.add_argument(
        "--from", dest="folder", metavar="DIR", help="teach each subfolder's pictures, and recordings, under its name"
    )


def run(args: argparse.Namespace) -> int:
    given = common.fields(args, *FIELDS)
    if args.folder is not None:
        if any(value not in (None, False) for value in given.values()):
            args.parser.error("--from takes the names and pictures from the folder; give nothing else")
        from .teach_folder import teach_folder

        return teach_folder(args)
    if args.seconds is None:
        common.prompt_if_listening(args)
    elif not args.json:
        print("Turn it slowly.", file=sys.stderr)
    return common.call(args, lambda robot: robot.teach(**given), common.taught)
