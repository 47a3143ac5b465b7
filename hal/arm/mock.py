"""A mock SO-101 that moves the things on the mock table. It stands below the bottom edge of the picture."""

import cmath
import math
import threading
from dataclasses import dataclass

import numpy as np

from ..mock import HEIGHT, WIDTH, Placed, World
from .base import GRIPPER, Joints, Reading
from .kinematics import SO101, Geometry
from .settings import ArmSettings

MM_PER_PIXEL = 0.4
MIDDLE_MM = 230  # how far ahead of the base the middle of the picture is
THINGS_MM = 25  # how tall
MARKER_PIXELS = 44


def pixel(spot: complex) -> tuple[float, float]:
    """Where a spot of the arm's table, x + iy, is on the mock table."""
    return WIDTH / 2 - spot.imag / MM_PER_PIXEL, HEIGHT / 2 - (spot.real - MIDDLE_MM) / MM_PER_PIXEL


def spot(x: float, y: float) -> complex:
    return complex(MIDDLE_MM + (HEIGHT / 2 - y) * MM_PER_PIXEL, (WIDTH / 2 - x) * MM_PER_PIXEL)


@dataclass(frozen=True)
class _Grip:
    thing: Placed
    angle: float  # of the gripper when it touches
    offset: complex  # of the thing from the tip, in the jaws' frame
    yaw: float


class MockArm:
    tick_s = 0.02
    feels = located = True

    def __init__(self, settings: ArmSettings, world: World) -> None:
        self.wait_s = self.tick_s / settings.mock_speedup
        self.travel = (settings.limits.low, settings.limits.high)
        self._geometry = settings.geometry
        self._table_mm = settings.table_mm
        self._world = world
        self._lock = threading.RLock()
        self._goals = settings.park
        self._between: _Grip | None = None  # what the jaws are closing on
        self._closing = False
        self._held: _Grip | None = None
        self._set_aside: list[Placed] = []
        self._marker: Placed | None = None

    @staticmethod
    def geometry(settings: ArmSettings) -> Geometry:
        return SO101

    def open(self) -> None:
        self.check()

    def check(self) -> None:
        self._world.require_plugged("arm")

    def close(self) -> None:
        """There is no port."""

    confirm_parked = engage = hold = open

    def read(self) -> Reading:
        self.check()
        with self._lock:
            joints = self._goals.copy()
            if self._held:
                joints[GRIPPER] = self._held.angle
            return Reading(joints, self._goals.copy())

    def send(self, goals: Joints) -> None:
        self.check()
        with self._lock:
            change = round(goals[GRIPPER] - self._goals[GRIPPER], 9)  # a path that holds the jaws still jitters by less
            if change < 0 and not self._closing:
                self._between = self._thing_between_jaws()
            self._closing = change < 0 or (change == 0 and self._closing)
            self._goals = np.clip(goals, *self.travel)
            if self._held and goals[GRIPPER] > self._held.angle:
                self._let_go()
            elif self._between and self._closing and goals[GRIPPER] <= self._between.angle:
                if self._between.thing in self._world.things():
                    self._world.remove(self._between.thing.id)
                    self._held = self._between
                self._between = None

    def release(self) -> None:
        self.check()
        with self._lock:
            self._let_go()

    def clear_table(self) -> None:
        """This and the next two are what a person does during a calibration."""
        with self._lock:
            self._remove_marker()
            self._set_aside += [self._world.remove(thing.id) for thing in self._world.things()]

    def put_marker_under_tip(self) -> None:
        with self._lock:
            self._remove_marker()
            self._marker = self._world.place("ball", self._on_table(self._tip()), size=MARKER_PIXELS)

    def restore_table(self) -> None:
        with self._lock:
            self._remove_marker()
            for thing in self._set_aside:
                self._world.put_back(thing, thing.at)
            self._set_aside = []

    def _remove_marker(self) -> None:
        if self._marker and self._marker.id in [thing.id for thing in self._world.things()]:
            self._world.remove(self._marker.id)
        self._marker = None

    def _tip(self) -> complex:
        return complex(*self._geometry.tip(self._goals)[:2])

    def _thing_between_jaws(self) -> _Grip | None:
        """None too if a finger has come down on the thing, or the jaws are above it."""
        faces = self._geometry.faces(self._goals)
        if faces[:, 2].min() > self._table_mm + THINGS_MM:
            return None
        yaw, gap = self._geometry.yaw(self._goals), self._geometry.gap(self._goals[GRIPPER])
        breadth = self._geometry.finger[1]
        for thing in reversed(self._world.things()):
            rows, columns = np.nonzero(thing.mask()[::2, ::2])
            spots = np.array([spot(2 * x, 2 * y) for x, y in zip(columns.tolist(), rows.tolist(), strict=True)])
            seen = (spots - self._tip()) * cmath.rect(1, -yaw)
            along = seen.real[(abs(seen.imag) < breadth / 2) & (seen.real > -2) & (seen.real < gap + 2)]
            if along.size and along.min() > 0 and along.max() < gap:
                offset = (spot(*thing.at) - self._tip()) * cmath.rect(1, -yaw) - along.min()
                return _Grip(thing, self._geometry.gripper_angle(np.ptp(along)), offset, yaw)
        return None

    def _let_go(self) -> None:
        if grip := self._held:
            yaw = self._geometry.yaw(self._goals)
            at = self._on_table(self._tip() + grip.offset * cmath.rect(1, yaw))
            self._world.put_back(grip.thing, at, grip.thing.angle + math.degrees(yaw - grip.yaw))
        self._held = None

    @staticmethod
    def _on_table(where: complex) -> tuple[float, float]:
        """The mock table has a rim, so nothing falls off."""
        x, y = pixel(where)
        return min(max(x, 0), WIDTH - 1), min(max(y, 0), HEIGHT - 1)
