"""Check that the config's driver for a device keeps every promise of its kind. Stop the daemon first.

The microphone listens for a few seconds, and the speaker plays two notes. Nothing is kept.
"""

import argparse
import json
import sys

from ...learner.errors import Refused


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("camera", "microphone", "speaker", "arm"))
    parser.add_argument("--config", metavar="FILE", required=True, help="the YAML config that names the driver")
    parser.add_argument("--unplug", action="store_true", help="also ask you to pull the cable, and put it back")
    parser.add_argument("--move", action="store_true", help="turn the parked arm by 10 degrees and back, and let it go")


def run(args: argparse.Namespace) -> int:
    from pathlib import Path

    from ...daemon.runtime.config import load_config
    from ...hal.contracts import Cable, Rig, check_driver
    from ...hal.drivers import BadDriver
    from ...hal.links import make_device
    from ...hal.mock import World

    settings = getattr(load_config(Path(args.config)), args.kind)
    try:
        device = make_device(settings, World())
    except BadDriver as error:
        raise Refused("bad_config", str(error)) from error
    if device is None:
        raise Refused("bad_config", f"{args.config} has no {args.kind}; set {args.kind}.driver")
    cable = Cable(lambda: _ask(f"Unplug the {args.kind}"), lambda: _ask("Plug it in again")) if args.unplug else None
    outcomes = []
    for outcome in check_driver(Rig(device, settings, cable, args.move)):
        outcomes.append({"promise": outcome.promise, "result": outcome.result, "detail": outcome.detail})
        if not args.json:
            print(f"{outcome.result:8} {outcome.promise}{': ' * bool(outcome.detail)}{outcome.detail}", flush=True)
    if args.json:
        print(json.dumps({"checks": outcomes}))
    return int(any(outcome["result"] == "failed" for outcome in outcomes))


def _ask(deed: str) -> None:
    print(f"{deed}, then press Enter.", file=sys.stderr)
    sys.stdin.readline()
