"""Keep a verified copy of all lessons. The daemon also takes them by itself."""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--list", action="store_true", help="list the snapshots, newest first, instead")


def run(args: argparse.Namespace) -> int:
    if args.list:
        return common.call(args, lambda robot: robot.snapshots(), _listing)
    return common.call(args, lambda robot: robot.snapshot(), lambda reply: f"Took the snapshot {reply['name']}.")


def _listing(reply: Reply) -> str:
    lines = [f"{snapshot['name']:44}{snapshot['bytes'] / 1e6:8.1f} MB" for snapshot in reply["snapshots"]]
    return "\n".join(lines) or "There is no snapshot yet."
