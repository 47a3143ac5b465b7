"""One request's use of the arm: looking at a still table, and moving."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ...hal.arm.base import GRIPPER, ROLL, Joints
from ...hal.arm.mover import Interrupted, Mover
from ...hal.arm.paths import Paths
from ...hal.arm.tolerances import HANDED_MM, PARKED
from ...learner.errors import Refused
from ..perception.views import View, Views
from .calibration import Calibration
from .control import ArmControl
from .path_watch import PathWatch
from .stillness import NOT_STILL, STILL_S, differ, still_views


class ArmSession:
    def __init__(self, control: ArmControl, views: Views, mover: Mover, stop: threading.Event) -> None:
        self.control, self.mover = control, mover
        self.paths = Paths(mover.limits, control.settings.clearance_mm, mover.tick_s)
        self.still_s = STILL_S
        self._views, self._stop = views, stop
        self._park = mover.limits.clip(control.settings.park)

    @property
    def parked(self) -> bool:
        return bool(np.abs(self.mover.at - self._park)[:ROLL].max() < PARKED)

    def still_views(self) -> tuple[View, View]:
        return still_views(self._views.take, self._pause, self.still_s)

    def require_unchanged(self, view: View) -> None:
        """Recognising and planning take time, in which a hand may have come."""
        if differ(view, self._views.take()):
            raise Refused("scene_changing", NOT_STILL)

    def require_empty_jaws(self) -> None:
        if self.control.latch.carrying:
            raise Refused("carrying", "a halt left a thing in the jaws; hold it, and run `showtell arm open`")

    @contextmanager
    def moving(self) -> Iterator[Mover]:
        """Noted on disk first, so that the arm is found halted if the daemon dies in here. Any failure halts it."""
        control, latch = self.control, self.control.latch
        latch.moving = True
        try:
            if not latch.save():
                raise Refused(
                    "cannot_write", "a halt could not be recorded, so the arm stays put; free some disk space"
                )
            control.announce()
            try:
                with control.link.use():
                    yield self.mover
            except Interrupted:
                raise
            except Exception as error:
                control.halt(str(error))
                raise
        finally:
            latch.moving = False
            latch.save()
            control.announce()

    def watch(self, still: View, calibration: Calibration) -> PathWatch:
        """Inside this context, whatever comes into the way halts the arm."""
        watch = PathWatch(self._views, still, calibration, self.mover, self.control.halt)
        if self.control.latch.carrying:
            watch.load_mm = HANDED_MM
            watch.excuse(self.paths.limits.geometry.tip(self.mover.measured)[:2], HANDED_MM)
        return watch

    def way_to_park(self) -> Joints:
        park = self._park.copy()
        if self.control.latch.carrying:
            park[GRIPPER] = self.mover.at[GRIPPER]
        return self.paths.travel(self.mover.at, park)

    def park(self) -> None:
        if not self.parked:
            self.go(self.way_to_park())

    def go(self, path: Joints) -> None:
        self.paths.limits.check(path, self.paths.tick_s)
        with self.moving() as mover:
            mover.follow(path)

    def _pause(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Interrupted
