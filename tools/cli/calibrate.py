"""Map the camera's picture to the arm's table.

The first time, you rest an SO-101's fingertips on the table in six poses, which measures its joints' zeros. Then the
arm hovers over nine spots in turn. At each, you slide a flat marker, such as a coin, under its fingertips.
The mock arm needs no help. A poor fit is refused, and the earlier calibration stays.

With no arm, `--sheet page.pdf` writes a page to print. Lay it on the table, and run `--sheet` alone.
"""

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
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--joints", action="store_true", help="measure the joints' zeros anew first")
    way.add_argument(
        "--sheet", nargs="?", const="", metavar="FILE.pdf", help="find the printed sheet; with a file, write the sheet"
    )
    way.add_argument(
        "--points", metavar="FILE", help='fit your own points, with no move: JSON, [{"at": [X, Y], "mm": [X, Y]}, ...]'
    )
    parser.add_argument("--ruler", type=float, metavar="MM", help="with --sheet: its line's length, if not 200 mm")


def run(args: argparse.Namespace) -> int:
    if args.ruler is not None and args.sheet != "":
        args.parser.error("--ruler goes with --sheet alone")
    if args.sheet:
        return _write_sheet(args)

    def request(robot: Client) -> Reply:
        if args.sheet is not None:
            return robot.post("/v1/calibrate/sheet", ruler_mm=args.ruler)
        if args.points is not None:
            return robot.post("/v1/calibrate", points=_read(args.points))
        status = robot.status()
        if (driver := status["devices"]["arm"]["driver"]) in ("mock", "none"):
            return robot.post("/v1/calibrate")
        if args.joints or (driver == "feetech" and status["arm"]["zeros_deg"] is None):
            _measure_joints(robot)
        return _guide(robot)

    return common.call(args, request, "Calibrated on {points} points, to within {error_mm:.1f} mm.".format_map)


def _write_sheet(args: argparse.Namespace) -> int:
    from ...daemon.arm.sheet import pdf

    if not args.sheet.lower().endswith(".pdf"):
        args.parser.error("the sheet is a PDF, so give a name that ends in .pdf")
    with open(args.sheet, "wb") as file:
        file.write(pdf())
    advice = "Print it at actual size, lay it flat on the table, and run `showtell calibrate --sheet`."
    print(json.dumps({"file": args.sheet}) if args.json else f"Wrote {args.sheet}. {advice}")
    return 0


def _read(path: str) -> object:
    with open(path, "rb") as file:
        try:
            return json.load(file) or []
        except ValueError as error:
            raise ShowtellError("bad_file", f"{path} is not JSON ({error}); see `showtell calibrate --help`") from None


def _measure_joints(robot: Client) -> None:
    poses = robot.get("/v1/calibrate/poses")["poses"]
    _ask("First the joints are measured. The arm will go limp, so hold it, and press Enter.")
    robot.post("/v1/arm/release")
    for number, pose in enumerate(poses):
        _ask(f"Pose {number + 1} of {len(poses)}: {pose}. Hold it there, and press Enter.")
        robot.post("/v1/calibrate/pose", pose=number)
    found = robot.post("/v1/calibrate/joints")
    zeros = ", ".join(f"{joint} {angle:+.1f}" for joint, angle in found["zeros_deg"].items())
    print(f"Corrections in degrees: {zeros}. The poses agree to {found['error_mm']:.1f} mm.", file=sys.stderr)
    _ask("Fold the arm up, let go of it, and press Enter.")
    robot.post("/v1/arm/resume")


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
