"""Map the camera's picture to the arm's table.

The arm hovers over nine spots in turn. At each, you slide a flat marker, such as a coin, under its fingertips.
The mock arm needs no help. A poor fit is refused, and the earlier calibration stays.
"""

from __future__ import annotations

import argparse
import json
import sys
from contextlib import suppress

from ..client import Client, ShowtellError
from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply

TRY_AGAIN = ("no_marker", "scene_changing")


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--points", metavar="FILE", help='fit your own points, with no move: JSON, [{"at": [X, Y], "mm": [X, Y]}, ...]'
    )


def run(args: argparse.Namespace) -> int:
    def request(robot: Client) -> Reply:
        if args.points is not None:
            return robot.post("/v1/calibrate", points=_read(args.points))
        if robot.status()["devices"]["arm"]["driver"] in ("mock", "none"):
            return robot.post("/v1/calibrate")
        return _guide(robot)

    return common.call(args, request, "Calibrated on {points} points, to within {error_mm:.1f} mm.".format_map)


def _read(path: str) -> object:
    with open(path, "rb") as file:
        try:
            return json.load(file) or []
        except ValueError as error:
            raise ShowtellError("bad_file", f"{path} is not JSON ({error}); see `showtell calibrate --help`") from None


def _guide(robot: Client) -> Reply:
    _ask("Clear the table, and have a coin ready. The arm will move; Ctrl-C halts it. Press Enter to begin.")
    spots = robot.post("/v1/calibrate/start")["spots"]
    try:
        for spot in range(spots):
            while not _mark(robot, spot, spots):
                if _ask("Press Enter to try this spot again, or type s to skip it.") == "s":
                    break
        return robot.post("/v1/calibrate/finish")
    finally:
        with suppress(ShowtellError):
            robot.post("/v1/calibrate/cancel")


def _mark(robot: Client, spot: int, spots: int) -> bool:
    try:
        robot.post("/v1/calibrate/show", spot=spot)
        _ask(f"Spot {spot + 1} of {spots}: centre the coin under the fingertips, take your hand away, and press Enter.")
        robot.post("/v1/calibrate/mark")
    except ShowtellError as error:
        if error.code not in TRY_AGAIN:
            raise
        print(error.message, file=sys.stderr)
        return False
    return True


def _ask(prompt: str) -> str:
    print(prompt, end=" ", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise ShowtellError("no_person", "calibration needs a person at the keyboard; run it in a terminal")
    return line.strip().lower()
