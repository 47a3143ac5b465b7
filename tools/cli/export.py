"""Write every lesson to a zip of ordinary pictures, sounds and JSON, which `showtell import` reads."""

import argparse
import os

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Client, Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the zip to write")


def run(args: argparse.Namespace) -> int:
    def export(robot: Client) -> Reply:
        robot.export(args.file)
        return {"file": args.file, "bytes": os.path.getsize(args.file)}

    return common.call(args, export, lambda reply: f"Wrote {reply['file']} ({reply['bytes'] / 1e6:.1f} MB).")
