"""A guided calibration: the arm shows a spot, a person puts a marker there, and the camera finds the marker."""

from __future__ import annotations

import time

import numpy as np

from ...hal.arm.base import Joints
from ...hal.arm.mock import MockArm
from ...hal.arm.tolerances import POINT_TILT
from ...learner.errors import Refused
from ..arm import landmarks
from ..arm.calibration import AGAIN, Calibration, CalibrationRun, Pair, landmarks_of
from ..arm.control import ArmControl
from ..arm.overhead import middle
from ..arm.session import ArmSession
from ..arm.stillness import still_views
from ..perception.views import View, Views, cut_off
from .look import Looking

SPOTS = 9
HOVER_MM = 15


class Calibrating:
    def __init__(self, control: ArmControl, views: Views, looking: Looking) -> None:
        self._control, self._views, self._looking = control, views, looking

    def start(self, session: ArmSession) -> None:
        self.cancel()
        session.require_empty_jaws()
        for spot in range(SPOTS):
            self._over(session, spot)
        views = session.still_views()
        if not session.parked:
            session.park()
            views = session.still_views()
        # The arm cannot know yet where things are, and so could not avoid them.
        if things := self._looking.sightings(views[1]):
            raise Refused(
                "table_not_empty",
                f"calibration needs an empty table, and the camera sees {len(things)} thing(s) on it; take them "
                "away, and record any that are fixed there with `showtell table`",
            )
        self._control.calibration_run = CalibrationRun(self._views.camera, views[1], landmarks_of(views, []))
        self._control.announce()

    def show(self, session: ArmSession, spot: int) -> tuple[float, float]:
        run = self._current()
        path = session.paths.travel(session.mover.at, self._over(session, spot))
        session.still_views()
        session.go(path)
        run.shown = spot
        return self._spot(spot)

    def mark(self, session: ArmSession, at: tuple[float, float] | None) -> tuple[float, float]:
        """Park, and pair the spot last shown with the marker, or with the pixel that a person names."""
        run = self._current()
        if run.shown is None:
            raise Refused("no_spot", "the arm has not shown a spot yet; ask it to show one first")
        session.still_views()
        session.park()
        at = at or self._marker(session.still_views()[1])
        run.pairs[run.shown] = Pair(at=at, mm=self._spot(run.shown))
        return at

    def finish(self, points: list[Pair] | None) -> Calibration:
        """Points measured by other means need no run, and no move."""
        control = self._control
        if control.link.device is None:
            control.link.require()
        run = self._current() if points is None else None
        self.cancel()
        views, camera = still_views(self._views.take), self._views.camera
        if run:
            view, marks = run.view, run.landmarks
            same = run.camera == camera and view.size == views[1].size
            if not same or landmarks.has_moved(landmarks.reference(view.picture), marks, views[1].picture):
                raise Refused("camera_moved", f"the camera moved during the calibration; fix it firmly, and {AGAIN}")
            points = [pair for _, pair in sorted(run.pairs.items())]
        else:
            view, marks = views[1], landmarks_of(views, [thing.box for thing in self._looking.sightings(views[1])])
        limit = control.settings.max_calibration_error_mm
        calibration = Calibration.fit(points or [], control.settings.identity, camera, view, marks, limit)
        control.adopt(calibration)
        control.announce()
        return calibration

    def rehearse(self, session: ArmSession) -> Calibration:
        """Calibrate the mock arm, with the person's part played for them."""
        arm = self._control.link.require()
        if not isinstance(arm, MockArm):
            raise Refused("not_mock", "a real arm needs a person to place the marker; run `showtell calibrate`")
        session.still_views()
        session.still_s = 0  # the marker is laid by no hand
        arm.clear_table()
        try:
            self.start(session)
            for spot in range(SPOTS):
                self.show(session, spot)
                arm.put_marker_under_tip()
                self.mark(session, None)
            return self.finish(None)
        finally:
            self.cancel()
            arm.restore_table()

    def cancel(self) -> None:
        self._control.calibration_run = None

    def _current(self) -> CalibrationRun:
        run = self._control.calibration_run
        if run is None or not self._control.calibrating:
            raise Refused("not_calibrating", "no calibration is under way; run `showtell calibrate`")
        run.used_at = time.monotonic()
        return run

    def _spot(self, spot: int) -> tuple[float, float]:
        """Three rows of three, from the near right."""
        settings = self._control.settings
        xs, ys = np.linspace(*settings.calibration_x_mm, 3), np.linspace(*settings.calibration_y_mm, 3)
        return float(xs[spot // 3]), float(ys[spot % 3])

    def _over(self, session: ArmSession, spot: int) -> Joints:
        return session.paths.pose(*self._spot(spot), HOVER_MM, 0, None, POINT_TILT)

    def _marker(self, view: View) -> tuple[float, float]:
        things = self._looking.sightings(view)
        if len(things) != 1:
            raise Refused("no_marker", f"the camera sees {len(things)} things; leave the marker alone on the table")
        if cut_off(things[0], view.size):
            raise Refused("no_marker", "the marker is partly outside the picture; skip this spot, or raise the camera")
        return middle(things[0])
