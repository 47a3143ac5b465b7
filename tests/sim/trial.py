"""One rig from its first start: calibrate, teach, point and fetch. MuJoCo's own positions judge."""

import os
import signal
import tempfile
import threading
import traceback
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from showtell.daemon.app import App
from showtell.daemon.arm.path_watch import INTRUDER
from showtell.daemon.runtime.config import Config
from showtell.daemon.service import serve
from showtell.tools.client import Client, ShowtellError
from support import DATA

from .animation import animate
from .camera import SimulatedCamera
from .model import TAUGHT, THINGS, build
from .owner import Owner
from .physics import TICK_S, LossyWire, SimulatedArm, Trace
from .rigs import Rig
from .sheet import SheetErrors, SheetTrial

LIFTED_MM, ARRIVED_MM, RAISED_MM = 20, 25, 10  # the last is for a thing that should have stayed down


@dataclass
class Score:
    rig: Rig
    finished: bool = False
    zeros_off_deg: float = np.nan
    error_mm: float = np.nan
    pointing_mm: list = field(default_factory=list)
    fetched: list = field(default_factory=list)
    touching: list = field(default_factory=list)  # those of `fetched` that had a neighbour
    wrong: int = 0
    misreported: int = 0
    moves: int = 0  # that nothing disturbed
    false_halts: int = 0
    delays_s: list = field(default_factory=list)  # from a hand's coming to the halt
    strikes: int = 0
    nearest_mm: float = np.nan
    sheet: SheetErrors = field(default_factory=SheetErrors)


class Trial:
    def __init__(self, robot, arm, camera, score, args):
        self._robot, self._arm, self._camera, self._score, self._args = robot, arm, camera, score, args
        self._rig, self._shots = score.rig, []
        self.owner = Owner(robot, arm, camera, score.rig)

    def run(self):
        owner, score = self.owner, self._score
        self._robot.wait(600)
        off = owner.measure_joints() - self._rig.zeros[:5]
        score.zeros_off_deg = np.degrees(np.abs(np.angle(np.exp(1j * off))).max())
        score.error_mm = owner.calibrate()
        owner.teach()
        owner.begin_trials()
        while len(score.fetched) < self._args.picks:
            names = owner.rng.permutation(TAUGHT).tolist()[: self._args.picks - len(score.fetched)]
            owner.lay(touching=names[0])
            self._point(names[-1])
            for name in names:
                self._pick(name)
            score.touching.append(score.fetched[-len(names)])
        self._intrude(names[0], carrying=False)
        self._intrude(names[0], carrying=True)
        self._try_sheet()
        if self._args.animation:
            animate(self._arm.model, self._shots, self._args.animation)
        score.finished = True

    def _point(self, name):
        start, off = self._arm.things[name][:2], np.inf
        if self._attempt("point", name):
            tips = np.array(self._arm.trace.tips)
            held = np.linalg.norm(tips[40:] - tips[:-40], axis=1).argmin() + 40  # the end of its longest rest
            off = np.linalg.norm(tips[held, :2] - start)
        self._score.pointing_mm.append(1000 * off)

    def _pick(self, name):
        arm, score, goal = self._arm, self._score, self.owner.free_spot()
        start = np.array(list(arm.things.values()))
        reply = self._attempt("pick", name, to=self._rig.pixel(goal))
        lifts = 1000 * (np.array([start, *self._trace.things]) - start)[..., 2].max(axis=0)
        lifts, short = dict(zip(THINGS, lifts, strict=True)), 1000 * np.linalg.norm(arm.things[name][:2] - goal)
        lifted = lifts.pop(name)
        score.fetched.append(bool(lifted > LIFTED_MM and short < ARRIVED_MM))
        score.wrong += (wrong := max(lifts.values()) > RAISED_MM)
        score.misreported += (misreported := bool(reply and reply["done"]) != (short < ARRIVED_MM))
        if reply and (wrong or misreported or not score.fetched[-1]):
            told = f"lifted {lifted:.0f} mm and others {max(lifts.values()):.0f}, {short:.0f} mm short"
            self._tell(f"pick {name}", f"{told}; it said: {reply['miss'] or 'done'}")
        if len(score.fetched) <= 2:
            self._shots += [(pose, f"showtell pick {name}") for pose in self._trace.poses[::20]]

    def _intrude(self, name, carrying):
        """A hand comes to where the arm is going: as the arm enters the picture, or once it has lifted the thing."""
        arm, came = self._arm, []
        start, goal = arm.things[name], self.owner.free_spot()

        def tick():
            due = arm.things[name][2] > start[2] + 0.02 if carrying else arm.tip[0] > 0.1
            if due and not came:
                came.append(len(arm.trace.tips))
                self.owner.reach_for(goal if carrying else start)
            self._camera.tick()

        arm.on_tick, arm.trace, outcome = tick, Trace(), "it did not halt"
        self._before = self._camera.fresh().pixels
        try:
            self._robot.pick(at=self._rig.pixel(start), to=self._rig.pixel(goal))
        except ShowtellError as error:
            outcome = error.message
        if not (halted := INTRUDER in outcome):
            self._tell(f"a hand, {'carrying' if carrying else 'reaching'}", outcome)
        if came:
            self._score.delays_s.append((len(arm.trace.tips) - came[0]) * TICK_S if halted else np.inf)
        arm.on_tick = self._camera.tick
        self.owner.recover()

    def _try_sheet(self):
        trial = SheetTrial(self._robot, self._arm, self._camera, self._rig)
        trial.calibrate()
        trial.measure_cards(self._score.sheet)
        self.owner.lay()
        trial.measure_solids(self._score.sheet)

    def _attempt(self, verb, name, **how):
        self._camera.settle()
        self._trace = self._arm.trace = Trace()
        self._before = self._camera.fresh().pixels
        try:
            return getattr(self._robot, verb)(name, **how)
        except ShowtellError as error:
            self._tell(f"{verb} {name}", error.message)
            self._score.false_halts += INTRUDER in error.message
            if error.code == "halted":
                self._arm.trace = Trace()
                self.owner.recover()
        finally:
            self._score.moves += bool(self._trace.tips)

    def _tell(self, what, outcome):
        number = f"{self._rig.seed}-{len(self._score.fetched)}"
        print(f"  {number} {what}: {outcome}", flush=True)
        if self._args.frames:
            for when, picture in (("before", self._before), ("after", self._camera.fresh().pixels)):
                cv2.imwrite(f"{self._args.frames}/{number} {what} {when}.png", picture)


def try_rig(seed, args):
    """It takes over the process's signals, as the daemon does."""
    score = Score(rig := Rig.draw(seed))
    with tempfile.TemporaryDirectory() as scratch:
        folder, off = Path(scratch), {"driver": "none"}
        arm = SimulatedArm(folder, build(DATA / "so101", rig), rig)
        camera = SimulatedCamera(arm, rig)
        devices = {"arm": arm.settings(), "camera": off, "microphone": off, "speaker": off}
        config = Config(state=folder / "state", socket=folder / "socket", log_level="error", threads=1, **devices)
        trial = Trial(Client(config.socket), arm, camera, score, args)
        trial.owner.fold()

        def make_app(config, state):
            app = App(config, state)
            app.devices.camera, driver = camera, app.arm.link.device
            driver.wait_s, driver._wire = 0, LossyWire(arm, rig)
            arm.on_tick, camera.is_moving = camera.tick, lambda: app.arm.latch.moving
            return app

        def drive():
            try:
                trial.run()
            except Exception:
                traceback.print_exc()
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=drive, daemon=True).start()
        serve(lambda: config, make_app)
    score.strikes, score.nearest_mm = arm.strikes, 1000 * arm.nearest_m
    return score
