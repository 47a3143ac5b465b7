"""Start a daemon on a simulated table, teach it by voice, and have it find and fetch things. It needs no hardware."""

import argparse
import json
import sys


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--save", metavar="FILE", default="showtell-demo.png", help="the picture that it leaves")


def run(args: argparse.Namespace) -> int:
    from ..launch import PrivateDaemon
    from ..models import fetch_models
    from .demo_story import Demo
    from .look import check_picture_name

    check_picture_name(args)
    fetch_models()
    with PrivateDaemon() as daemon:
        demo = Demo(daemon.client, lambda line: print(line, file=sys.stderr if args.json else sys.stdout, flush=True))
        outcome = demo.run(args.save)
    if args.json:
        print(json.dumps(outcome))
    return 0
