"""Taking an arm along paths, a tick at a time. Every goal that a servo is sent passes the limits here."""

import math
import threading
import time
from collections import deque

import numpy as np

from .base import GRIPPER, NAMES, Arm, Joints, Reading
from .limits import Limits, OutOfReach

LAG_S = 0.25  # a healthy joint is near some goal that it was given within this time
STALL = math.radians(7)
SETTLED = math.radians(0.5)
SETTLE_S = 0.6
NUDGE = math.radians(6)  # a limp arm sags against its end stops, a little past the limits
SQUEEZE = math.radians(9)  # how far past the touch the gripper is sent
BLIND_SQUEEZE_MM = 5


class Interrupted(Exception):
    """Someone asked for a stop. The arm holds."""


class Stalled(Exception):
    """The arm is in trouble, and holds. Says what kind."""


class Mover:
    """For one request. Making one does not power the arm."""

    def __init__(self, arm: Arm, limits: Limits, stop: threading.Event, streaming: threading.Lock) -> None:
        """`streaming` is held for as long as the arm may be in motion."""
        self.limits = limits.within(*arm.travel)
        self._arm = arm
        self._stop = stop
        self._streaming = streaming
        self._engaged = False
        self._recent: deque[Joints] = deque(maxlen=max(2, round(LAG_S / arm.tick_s)))
        self._due = 0.0
        self._reading = arm.read()
        self.at = self._start(self._reading)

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
        return self._resistance() > SQUEEZE / 3 if self._arm.feels else None

    def _stream(self, path: Joints, squeezing: bool) -> None:
        self.limits.check(np.vstack([self.at, path]), self._arm.tick_s)
        with self._streaming:
            if self._stop.is_set():
                raise Interrupted
            if not self._engaged:
                self._arm.engage()
                self._engaged = True
            try:
                for goals in path:
                    self._step(goals)
                    if squeezing and self._resistance() > SQUEEZE and self._settle() > SQUEEZE:
                        break
                self._settle()
            except (Interrupted, Stalled):
                self._arm.hold()
                raise

    def _step(self, goals: Joints) -> None:
        if self._stop.wait(max(0, self._due - time.monotonic())):
            raise Interrupted
        # Lost time is not made up, so a busy computer slows the arm and never makes it leap.
        self._due = time.monotonic() + self._arm.wait_s
        self._watch(self._arm.read())
        if self._stop.is_set():
            raise Interrupted
        self._arm.send(goals)
        self.at = goals
        self._recent.append(goals)

    def _settle(self) -> float:
        """Wait for the joints to come to rest. Returns how far the gripper is then held from its goal."""
        seen: deque[Joints] = deque(maxlen=4)
        for _ in range(round(SETTLE_S / self._arm.tick_s) if self._arm.feels else 1):
            self._step(self.at)
            seen.append(self._reading.joints)
            if len(seen) == seen.maxlen and np.ptp(seen, axis=0).max() < SETTLED:
                break
        return self._resistance()

    def _resistance(self) -> float:
        return float(self._reading.joints[GRIPPER] - self.at[GRIPPER])

    def _watch(self, reading: Reading) -> None:
        before, self._reading = self._reading, reading
        if reading.fault:
            raise Stalled(reading.fault)
        if self._recent:
            behind = np.abs(np.array(self._recent) - reading.joints).min(axis=0)[:GRIPPER]
            if behind.max() > STALL:
                raise Stalled(f"{NAMES[behind.argmax()]} has stalled, {math.degrees(behind.max()):.0f} degrees short")
        lowest = self.limits.geometry.lowest
        if lowest(reading.joints) < self.limits.table_mm + 1 < lowest(before.joints):
            raise Stalled("the hand has sagged to the table")

    def _start(self, reading: Reading) -> Joints:
        """Going on from the last goals keeps a loaded joint from sagging and the gripper from letting go."""
        if reading.fault:
            raise Stalled(reading.fault)
        start = np.where(np.abs(reading.goals - reading.joints) < STALL / 2, reading.goals, reading.joints)
        start[GRIPPER] = reading.goals[GRIPPER]
        inside = self.limits.clip(start)
        outside = np.abs(inside - start)[:GRIPPER]
        if outside.max() > NUDGE:
            raise OutOfReach(f"{NAMES[outside.argmax()]} is outside its limits; release the arm and turn it by hand")
        return inside
