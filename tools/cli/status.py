"""Show the daemon's state, what it knows, and each device with the cure for any trouble."""

import argparse

from ..client import ShowtellError
from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    try:
        return common.call(args, lambda robot: robot.status(), _sentences)
    except ShowtellError as error:
        if "devices" in error.reply and not args.json:  # not ready, which is no reason to hide the rest
            print(_sentences(error.reply), flush=True)
        raise


def _sentences(status: Reply) -> str:
    known = f"{common.count(status['words'], 'word')} from {common.count(status['lessons'], 'lesson')}"
    lines = [f"{status['state'].capitalize()}: {known}, engine {status['engine']}."]
    for kind, device in status["devices"].items():
        trouble = f": {device['cause']}; {device['cure']}" if device["cause"] else ""
        lines.append(f"  {kind:11} {device['state']} ({device['driver']}){trouble}")
    if status["devices"]["arm"]["state"] != "off":
        if status["arm"].get("halted"):
            lines.append("The arm is halted until `showtell arm resume`.")
        if not status["arm"].get("calibrated"):
            lines.append("The arm will not move until `showtell calibrate`.")
    if status["hands_free"]:
        lines.append("Hands-free mode is on, so the microphone is open.")
    return "\n".join(lines + [f"Notice: {notice}" for notice in status["notices"]])
