"""Calibrate, teach three things, and point at and fetch them from seeded places. MuJoCo's own positions judge."""

import argparse
import os
import signal
import sys
import tempfile
import threading
import traceback
from dataclasses import dataclass, field
from pathlib import Path

os.environ.setdefault("MUJOCO_GL", "osmesa")

import numpy as np

from showtell.daemon.app import App
from showtell.daemon.runtime.config import Config
from showtell.daemon.service import serve
from showtell.hal.camera import CameraLink
from showtell.tools.client import Client, ShowtellError
from support import DATA

from .cameras import RenderedCamera
from .physics import AWAY, THINGS, SimulatedArm

LOW, HIGH = np.array([0.185, -0.095]), np.array([0.285, 0.095])  # where things are put, in metres
APART = 0.08
POINTING_MM, LIFTED_MM, ARRIVED_MM, LEAST_FETCHED = 10, 20, 25, 0.8


@dataclass
class Score:
    pointing_mm: list = field(default_factory=list)
    fetched: list = field(default_factory=list)
    misreported: int = 0
    shots: list = field(default_factory=list)


def spots(rng, count):
    while True:
        found = rng.uniform(LOW, HIGH, (count, 2))
        if min(np.linalg.norm(a - b) for i, a in enumerate(found) for b in found[:i]) > APART:
            return found


def calibrate(robot, arm):
    for spot in range(robot.post("/v1/calibrate/start")["spots"]):
        robot.post("/v1/calibrate/show", spot=spot)
        arm.lay_marker(arm.tip[:2])  # as the person would
        robot.post("/v1/calibrate/mark")
    arm.lay_marker(AWAY)
    return robot.post("/v1/calibrate/finish")["error_mm"]


def teach(robot, arm, rng):
    for name in [*THINGS] * 3:
        arm.lay({name: (*rng.uniform(LOW, HIGH), rng.uniform(0, np.pi))})
        robot.teach(name)


def attempt(robot, request):
    try:
        return request()["done"]
    except ShowtellError as error:
        print(f"  refused: {error}")
        if robot.status()["arm"]["halted"]:
            robot.post("/v1/arm/resume")
            if robot.status()["arm"]["carrying"]:
                robot.post("/v1/arm/open")
            robot.post("/v1/arm/park")
        return False


def placement(robot, arm, camera, rng, name, score):
    *places, goal = spots(rng, len(THINGS) + 1)
    layout = {thing: (*place, rng.uniform(0, np.pi)) for thing, place in zip(THINGS, places, strict=True)}
    arm.lay(layout)
    start = arm.things[name]
    pointed = attempt(robot, lambda: robot.point(name))
    # Where the tip was while the goals stood still the longest.
    held = np.convolve(~np.diff(arm.trace.goals, axis=0).any(axis=1), np.ones(40), "valid") if pointed else None
    off = np.linalg.norm(arm.trace.tips[held.argmax() + 39][:2] - start[:2]) if pointed else np.inf
    score.pointing_mm.append(1000 * off)

    arm.lay(layout)
    said = attempt(robot, lambda: robot.pick(name, to=camera.pixel(goal)))
    lifted = 1000 * max((things[name][2] - start[2] for things in arm.trace.things), default=0)
    short = 1000 * np.linalg.norm(arm.things[name][:2] - goal)
    score.fetched.append(lifted > LIFTED_MM and short < ARRIVED_MM)
    score.misreported += said != (short < ARRIVED_MM)
    if len(score.fetched) <= 2:
        score.shots += [(pose, f"showtell pick {name}") for pose in arm.trace.poses[::20]]
    print(f"{len(score.fetched):3} {name:7} pointed {1000 * off:4.1f} mm off, lifted {lifted:3.0f}, {short:3.0f} short")


def trial(robot, arm, camera, args):
    rng, score = np.random.default_rng(args.seed), Score()
    robot.wait()
    robot.table()
    error_mm = calibrate(robot, arm)
    teach(robot, arm, rng)
    for index in range(args.placements):
        placement(robot, arm, camera, rng, list(THINGS)[index % len(THINGS)], score)
    camera.animate(score.shots, args.animation, 100)
    worst, fetched = max(score.pointing_mm), np.mean(score.fetched)
    print(f"\nThe animation is in {args.animation}.\nCalibration error: {error_mm:.1f} mm")
    print(f"Pointing: median {np.median(score.pointing_mm):.1f} mm, worst {worst:.1f} mm (at most {POINTING_MM})")
    print(f"Lifted and moved: {sum(score.fetched)} of {args.placements} (at least {LEAST_FETCHED:.0%})")
    print(f"Outcomes that the robot reported wrongly: {score.misreported}")
    print(f"Strikes of the table: {arm.strikes}; nearest approach {1000 * arm.nearest_m:.1f} mm")
    return worst <= POINTING_MM and fetched >= LEAST_FETCHED and not arm.strikes


def main(args):
    passed = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        arm = SimulatedArm(folder, DATA / "so101")
        camera, off = RenderedCamera(arm), {"driver": "none"}
        devices = {"arm": arm.settings(), "camera": off, "microphone": off, "speaker": off}
        config = Config(state=folder / "state", socket=folder / "socket", log_level="warning", threads=1, **devices)

        def make_app(config, state):
            app = App(config, state)
            app.devices.camera = CameraLink("rendered", camera)
            app.arm.link.device.wait_s = 0  # simulated time passes with the goals
            return app

        def drive():
            try:
                passed.append(trial(Client(config.socket), arm, camera, args))
            except Exception:
                traceback.print_exc()
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=drive, daemon=True).start()
        serve(lambda: config, make_app)
        camera.finish()
        arm.unplug()
    return 0 if passed == [True] else 1


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--placements", type=int, default=50)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--animation", default="sim.gif")
sys.exit(main(parser.parse_args()))
