"""Taking an arm along paths, a tick at a time. Every goal that a servo is sent passes the limits here."""

import math
import threading
import time
from collections import deque

import numpy as np

from .base import GRIPPER, NAMES, ROLL, Arm, Joints, Reading
from .feedback import Feedback
from .limits import Limits, OutOfReach
from .tolerances import (
    ABOVE_TABLE_MM,
    BLIND_SQUEEZE_MM,
    HOLDING,
    LANDING_MM,
    LEAST_ROLL,
    MOST_OUTSIDE,
    SAGGED_MM,
    SETTLE_S,
    SQUEEZE,
    WRAP_MARGIN,
)

TRAIL_S = 5


class Interrupted(Exception):
    """Someone asked for a stop. The arm holds."""


class Stalled(Exception):
    """The arm is in trouble, and holds. Says what kind."""


class Mover:
    """For one request. Making one does not power the arm."""

    def __init__(
        self, arm: Arm, limits: Limits, stop: threading.Event, streaming: threading.Lock, zeros: Joints | None = None
    ) -> None:
        """`streaming` is held for as long as the arm may be in motion. `zeros` are added to the driver's angles."""
        self.zeros = np.zeros(len(NAMES)) if zeros is None else zeros.copy()
        self.tick_s, self.wait_s = arm.tick_s, arm.wait_s
        self._arm = arm
        # Which way the wrist can turn depends on the side of the encoder's wrap that it is on.
        self.zeros[ROLL] -= math.tau * round(self._read().joints[ROLL] / math.tau)
        self._travel = arm.travel[0] + self.zeros, arm.travel[1] + self.zeros
        self.limits = limits.within(*_clear_of_wrap(*self._travel, limits))
        self._stop = stop
        self._streaming = streaming
        self._engaged = self._risen = False
        self._due = 0.0
        reading = self._read()
        self.at = self._start(reading)  # where it is meant to be
        self.measured = reading.joints
        self._feedback = Feedback(self.at, reading.goals, arm.tick_s, limits.speed_rad_s)
        # For other threads to read: where it has been, a row for each tick, and the rest of the path in hand.
        self.trail = deque([self.measured], maxlen=round(TRAIL_S / arm.tick_s))
        self.ticks = 0
        self.ahead = self.at[None]

    def follow(self, path: Joints) -> None:
        self._stream(path, squeezing=False)

    def wait(self, seconds: float) -> None:
        self.follow(np.tile(self.at, (max(1, round(seconds / self._arm.tick_s)), 1)))

    def grip(self, closing: Joints, width_mm: float) -> None:
        """Follow a path that shuts the jaws, as far as a firm hold on a thing of about this width."""
        if not self._arm.feels:
            enough = self.limits.geometry.gripper_angle(width_mm - BLIND_SQUEEZE_MM)
            closing = closing[: max(1, np.count_nonzero(closing[:, GRIPPER] >= enough))]
        self._stream(closing, squeezing=self._arm.feels)

    def holds_something(self) -> bool | None:
        """None where the arm cannot feel."""
        return self._resistance() > HOLDING if self._arm.feels else None

    def _stream(self, path: Joints, squeezing: bool) -> None:
        self.limits.check(np.vstack([self.at, path]), self._arm.tick_s)
        with self._streaming:
            if self._stop.is_set():
                raise Interrupted
            if not self._engaged:
                self._arm.engage()
                self._engaged = True
            try:
                for row, goal in enumerate(path):
                    self.ahead = path[row:]
                    if row and self._is_landing(path[row - 1], goal, path[-1]):
                        self._settle()
                    self._step(goal)
                    while self._feedback.lagging:
                        self._step(None)
                    if squeezing and self._resistance() > SQUEEZE and self._settle() > SQUEEZE:
                        break
                self._settle()
            except Interrupted, Stalled:
                self._hold()
                raise

    def _is_landing(self, last: Joints, goal: Joints, end: Joints) -> bool:
        """Whether the path pauses here before its last descent, in which sag could not be told from lag."""
        return np.allclose(last, goal, 0, 1e-9) and self._height(end) + 1 < self._height(goal) < LANDING_MM + 1

    def _height(self, joints: Joints) -> float:
        return self.limits.geometry.lowest(joints) - self.limits.table_mm

    def _step(self, goal: Joints | None, resting: bool = False) -> None:
        """With no goal, the last one stands."""
        if self._stop.wait(max(0, self._due - time.monotonic())):
            raise Interrupted
        # Lost time is not made up, so a busy computer slows the arm and never makes it leap.
        self._due = time.monotonic() + self._arm.wait_s
        self._measure(resting)
        if self._stop.is_set():
            raise Interrupted
        if goal is not None:
            self.at = goal
            self._feedback.aim(goal)
        self._send(self.at, self._feedback.push)

    def _settle(self) -> float:
        """Wait for the joints to arrive and rest. Returns how far the gripper is then held from its goal."""
        for _ in range(round(SETTLE_S / self._arm.tick_s)):
            self._step(None, resting=True)
            if self._feedback.settled or not self._arm.feels:
                break
        if trouble := self._feedback.short():
            raise Stalled(trouble)
        return self._resistance()

    def _hold(self) -> None:
        """A soft servo that is told to stay where it is sinks, so it is also given what bore the arm's weight."""
        self._arm.hold()
        for _ in range(2 if self._feedback.bearing.any() else 0):  # twice, as a packet may be lost
            self._send(np.r_[self.measured[:GRIPPER], self.at[GRIPPER]], self._feedback.bearing)

    def _send(self, goal: Joints, push: Joints) -> None:
        self._arm.send(self.limits.including(goal).clip(goal + push) - self.zeros)

    def _read(self) -> Reading:
        reading = self._arm.read()
        if reading.fault:
            raise Stalled(reading.fault)
        return Reading(reading.joints + self.zeros, reading.goals + self.zeros)

    def _resistance(self) -> float:
        return float(self.measured[GRIPPER] - self.at[GRIPPER])

    def _measure(self, resting: bool) -> None:
        self.measured = self._read().joints
        self.trail.append(self.measured)
        self.ticks += 1
        if self._arm.feels:
            rise = self.limits.geometry.rise(self.at) if self._height(self.at) < LANDING_MM - 1 else None
            self._feedback.observe(self.measured, resting, rise)
            if trouble := self._feedback.stall():
                raise Stalled(trouble)
        height = self._height(self.measured)
        if self._risen and height < SAGGED_MM:
            raise Stalled("the hand has sagged to the table")
        self._risen |= height > ABOVE_TABLE_MM

    def _start(self, reading: Reading) -> Joints:
        """Going on from the gripper's last goal keeps it from letting go."""
        start = np.r_[reading.joints[:GRIPPER], self.limits.clip(reading.goals)[GRIPPER]]
        outside = np.abs(self.limits.clip(start) - start)
        if outside.max() > MOST_OUTSIDE:
            raise OutOfReach(f"{NAMES[outside.argmax()]} is outside its limits; release the arm and turn it by hand")
        return np.clip(start, *self._travel)


def _clear_of_wrap(low: Joints, high: Joints, limits: Limits) -> tuple[Joints, Joints]:
    if high[ROLL] - low[ROLL] < math.tau - WRAP_MARGIN:
        return low, high
    least, most = np.radians(limits.geometry.range_deg[ROLL])
    if min(high[ROLL], most) - max(low[ROLL], least) < LEAST_ROLL:
        cure = "release the arm, and turn the wrist by hand to the middle of its travel"
        raise OutOfReach(f"wrist_roll is beyond where its encoder wraps; {cure}")
    margin = WRAP_MARGIN * (np.arange(len(NAMES)) == ROLL)
    return low + margin, high - margin
