"""Follow what happens on the robot, until Ctrl-C. With --json, each event is a line of JSON."""

import argparse
import json
import time

from ..client import Client
from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..client import Reply

TOLD: dict[str, Callable[[Reply], str]] = {
    "asked": lambda event: f"Looking at {common.place(event['sighting'])}. {common.verdict(event)}",
    "heard": lambda event: f"Heard {common.label(event['answer']) if event['answer'] else 'an unknown word'}.",
    "taught": common.taught,
    "corrected": common.taught,
    "denied": common.taught,
    "found": common.found,
    "appeared": lambda event: _thing(event, "appeared at"),
    "moved": lambda event: _thing(event, "moved to"),
    "named": lambda event: _thing(event, "has a new answer, at"),
    "gone": lambda event: _thing(event, "has gone from"),
    "ignored": lambda event: f"Ignored{_quoted(event)}: {event['why']}.",
    "understood": lambda event: f"Understood{_quoted(event)}: {event['intent']}.",
    "changed": lambda event: "" if event["action"] in ("teach", "correct") else _change(event),
    "device": lambda event: f"The {event['device']} is {event['state']}" + _trouble(event),
    "state": lambda event: f"{event.get('message') or 'showtell is ready'}.",
    "hands_free": lambda event: f"Hands-free mode is {'on' if event['on'] else 'off'}.",
    "arm": lambda event: f"The arm is halted: {event['why']}." if event["halted"] else "",
    "pointed": lambda event: f"Pointed at {common.place(event['sighting'])}.",
    "picked": lambda event: f"{'Fetched' if event['done'] else 'Missed'} {common.place(event['sighting'])}.",
}


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scene", action="store_true", help="add the things that appear, move and go")
    parser.add_argument("--levels", action="store_true", help="with --json: add the microphone's level")


def run(args: argparse.Namespace) -> int:
    for event in Client(args.socket).watch(args.levels, scene=args.scene):
        if args.json:
            print(json.dumps(event), flush=True)
        elif event["event"] in TOLD and (text := TOLD[event["event"]](event)):
            print(time.strftime("%H:%M:%S", time.localtime(event["time"])), text.replace("\n", " "), flush=True)
    return 0


def _thing(event: Reply, did: str) -> str:
    sighting = event["sighting"]
    name = common.label(sighting["answer"]) if sighting["answer"] else "unknown"
    return "Thing {} ({}) {} {},{}.".format(event["thing"], name, did, *sighting["centre"])


def _quoted(event: Reply) -> str:
    return common.printable(f' "{event["heard"]}"') if event.get("heard") else ""


def _change(event: Reply) -> str:
    return f"{event['action'].capitalize()}: {event['summary'] or 'done'}."


def _trouble(event: Reply) -> str:
    return f": {event['cause']}; {event['cure']}." if event["cause"] else "."
