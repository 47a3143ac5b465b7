"""Closing the loop on the measured joints.

A hobby servo is a spring: it rests short of its goal under a load, and trails behind a goal that moves. The first is
made up for, by pushing the goal further. The second must not be, or the hand would overshoot into the table. So while
the arm moves, only its distance from the path counts as an error, and not how far along the path it is.

Near the table a hand that is too high is left so. It may rest on something, and would plunge when that gave way.
"""

import math
from collections import deque

import numpy as np

from . import tolerances as tol
from .base import GRIPPER, LIFT, NAMES, WRIST, Joints

ARM = slice(GRIPPER)  # the gripper is meant to be held from its goal


class Feedback:
    def __init__(self, start: Joints, sent: Joints, tick_s: float, speed_rad_s: float) -> None:
        """`sent` is what the servos were last given, which holds the arm at `start`."""
        self._tick_s = tick_s
        self._lag = max(2, round(tol.LAG_S / tick_s))  # in ticks
        self._lost = tol.LOST + tol.STALL + speed_rad_s * tol.LAG_S
        self._least, self._most = np.zeros((2, len(NAMES)))
        self._least[ARM], self._most[ARM] = -tol.MOST_PUSH, tol.MOST_PUSH
        self._least[LIFT : WRIST + 1] = -tol.MOST_SAG
        held = np.where(np.abs(sent - start) > tol.STILL, sent - start, 0)
        self.push = np.clip(held, self._least, self._most)  # to add to each goal
        self.bearing = self.push  # the same when the arm was last on its path, and so pushed against nothing
        self.lagging = False  # whether the next goal should wait
        self._path = deque([start[ARM]] * 2, maxlen=3 * self._lag)  # a row for each new goal
        self._goals = deque([start[ARM]], maxlen=self._lag)  # a row for each tick
        self._seen: deque[Joints] = deque(maxlen=max(4, round(tol.GAINING_S / tick_s) + 1))
        self._resting = 0
        self._error = np.zeros(GRIPPER)

    def aim(self, goal: Joints) -> None:
        self._path.append(goal[ARM])

    def observe(self, joints: Joints, resting: bool, rise: Joints | None = None) -> None:
        """Once a tick. `resting` is true at a pause in a path. Near the table, `rise` is `Geometry.rise`."""
        self._seen.append(joints)
        self._goals.append(self._path[-1])
        self._resting = self._resting + 1 if resting else 0
        left, moving = self._left, self._moving[ARM]
        if resting:
            error, rate, self.lagging = left, np.where(moving, 0, 2), False
        else:
            (error, behind), rate = self._from_path(joints[ARM]), np.ones(GRIPPER)
            self.lagging = behind > self._lag and bool(moving[np.abs(left).argmax()])
        self._error = _not_down(error, rise)
        step = np.where(np.abs(self._error) > tol.STILL, self._error, 0) * rate * tol.CORRECTION_PER_S * self._tick_s
        step = _not_down(step, rise)
        self.push = np.clip(self.push + np.append(step, 0), self._least, self._most)
        if np.abs(error).max() < 4 * tol.ARRIVED:
            self.bearing = self.push

    @property
    def settled(self) -> bool:
        return self._resting > 1 and not self._moving.any() and bool(np.abs(self._error).max() < tol.ARRIVED)

    def stall(self) -> str | None:
        """A joint that is far from its goals and gains nothing on them is blocked. One that gains is only slow."""
        left = self._left
        if np.abs(left).max() < tol.STALL:
            return None
        behind = np.abs(np.array(self._goals) - self._seen[-1][ARM]).min(axis=0)
        gained = (self._seen[-1] - self._seen[0])[ARM] * np.sign(left)
        return _stalled(np.where((gained < tol.GAINING) | (np.abs(left) > self._lost), behind, 0), tol.STALL)

    def short(self) -> str | None:
        """Once the joints have had their time to arrive."""
        return _stalled(np.abs(self._left), tol.SHORT) if self._seen else None

    @property
    def _left(self) -> Joints:
        return self._path[-1] - self._seen[-1][ARM]

    @property
    def _moving(self) -> np.ndarray:
        return np.abs(self._seen[-1] - self._seen[-min(4, len(self._seen))]) > tol.STILL

    def _from_path(self, joints: Joints) -> tuple[Joints, int]:
        """The way to the nearest point of the recent path, and how many goals ago that was."""
        path = np.array(self._path)[::-1] - joints
        steps = path[1:] - path[:-1]
        along = -(path[:-1] * steps).sum(axis=1) / ((steps * steps).sum(axis=1) + 1e-18)
        ways = path[:-1] + along.clip(0, 1)[:, None] * steps
        nearest = int((ways * ways).sum(axis=1).argmin())
        return ways[nearest], nearest


def _not_down(turn: Joints, rise: Joints | None) -> Joints:
    """Without the part of it that lowers the hand."""
    return turn if rise is None else turn - rise * min(0, rise @ turn) / (rise @ rise)


def _stalled(short: Joints, most: float) -> str | None:
    if short.max() <= most:
        return None
    return f"{NAMES[short.argmax()]} has stalled, {math.degrees(short.max()):.0f} degrees short"
