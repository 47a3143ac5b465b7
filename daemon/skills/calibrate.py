"""A guided calibration: the arm shows a spot, a person puts a marker there, and the camera finds the marker."""

import math
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...hal.arm.base import Joints
from ...hal.arm.limits import OutOfReach
from ...hal.arm.mock import MockArm
from ...hal.arm.tolerances import POINT_TILT
from ...learner.errors import Refused
from ...learner.percepts import Box, Point, Table
from ...learner.vision.segmenter import Segmenter
from ..arm import foreign, landmarks, sheet
from ..arm.calibration import AGAIN, Calibration, CalibrationRun, Pair, landmarks_of
from ..arm.control import ArmControl
from ..arm.overhead import middle, thickness
from ..arm.session import ArmSession
from ..arm.stillness import still_views
from ..arm.viewpoint import Silhouette
from ..perception.views import View, Views, cut_off
from .look import Looking

SPOTS = 9
HOVER_MM = 15
TWIST = math.radians(50)  # of the wrist, to and fro: a wrong zero then spoils the fit, as the tips are off its axis
SILHOUETTE_POINTS = 80
THINNEST_MARKER = 9  # pixels


class Calibrating:
    def __init__(self, control: ArmControl, views: Views, looking: Looking) -> None:
        self._control, self._views, self._looking = control, views, looking

    def start(self, session: ArmSession) -> None:
        self.cancel()
        session.require_empty_jaws()
        settings = self._control.settings
        if settings.driver == "feetech" and not settings.trim_deg and not session.mover.zeros.any():
            cause = "LeRobot's zeros can be off by enough to drive the hand into the table"
            raise Refused("joints_unmeasured", f"{cause}; run `showtell calibrate`, which measures them first")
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
        hovering, pose = session.still_views()[1], session.mover.measured
        session.park()
        parked = session.still_views()[1]
        at = at or _marker(run.view, parked)
        cells = np.argwhere(foreign.foreign(foreign.small(parked.picture), foreign.small(hovering.picture)))
        if len(cells) >= SILHOUETTE_POINTS:
            pixels = (cells[:: len(cells) // SILHOUETTE_POINTS, ::-1] + 0.5) * parked.size[0] / foreign.WIDTH
            settings = self._control.settings
            skeletons = np.array([settings.geometry.skeleton(joints) for joints in (pose, session.mover.measured)])
            run.silhouettes[run.shown] = Silhouette(pixels, skeletons - (0, 0, settings.table_mm))
        run.pairs[run.shown] = Pair(at=at, mm=self._spot(run.shown))
        return at

    def finish(self, points: list[Pair] | None) -> Calibration:
        """Points measured by other means need no run, and no move."""
        control = self._control
        arm = control.link.device or control.link.require()
        movable: list[Box] = []
        run = self._current() if points is None else None
        views, camera = still_views(self._views.take), self._views.camera  # if refused, it can be asked again
        self.cancel()
        if run:
            view, marks = run.view, run.landmarks
            same = run.camera == camera and view.size == views[1].size
            if not same or landmarks.has_moved(landmarks.reference(view.picture), marks, views[1].picture):
                raise Refused("camera_moved", f"the camera moved during the calibration; fix it firmly, and {AGAIN}")
            points = [pair for _, pair in sorted(run.pairs.items())]
        else:
            movable = [thing.box for thing in self._looking.sightings(views[1])]
            view, marks = views[1], landmarks_of(views, movable)
        limit = control.settings.max_calibration_error_mm
        calibration = Calibration.fit(points or [], control.settings.identity, camera, view, marks, limit, movable)
        if calibration.is_mirrored and not run:  # the arm's own points are right even if the camera mirrors
            cure = "give x ahead of the base and y to its left, and count pixels from the top left"
            raise Refused("mirrored", f"the points' axes are mirrored, so the arm would go to the wrong side; {cure}")
        calibration.zeros = control.calibrations.zeros(arm)
        calibration.locate_camera(list(run.silhouettes.values()) if run else [])
        control.calibrations.adopt(calibration)
        control.announce()
        return calibration

    def from_sheet(self, ruler_mm: float) -> Calibration:
        views, limit = still_views(self._views.take), self._control.settings.max_calibration_error_mm
        points, page = sheet.find(views[1], ruler_mm)
        # The box round a sheet that lies askew would take in the corners of the picture.
        beside = [thing for thing in self._looking.sightings(views[1]) if not _is_on(page, thing.centre)]
        marks = landmarks_of(views, page + [thing.box for thing in beside])
        calibration = Calibration.fit(points, "", self._views.camera, views[1], marks, limit)
        calibration.locate_camera()
        self._control.calibrations.adopt(calibration)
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
        x, y = self._spot(spot)
        if session.mover.zeros.any():
            with suppress(OutOfReach):
                return session.paths.pose(x, y, HOVER_MM, 0, math.atan2(y, x) + TWIST * (-1) ** spot, POINT_TILT)
        return session.paths.pose(x, y, HOVER_MM, 0, None, POINT_TILT)


def _is_on(boxes: list[Box], point: Point) -> bool:
    return any(0 <= point[0] - x < width and 0 <= point[1] - y < height for x, y, width, height in boxes)


def _marker(empty: View, view: View) -> tuple[float, float]:
    """It is what has come since the table was empty. The parked arm may have shifted by a sliver."""
    if view.size != empty.size:
        raise Refused("camera_changed", f"the picture's size changed during the calibration; {AGAIN}")
    height, width = view.picture.shape[:2]
    things = Segmenter().objects(view.picture, Table((0, 0, width, height), empty.picture))
    things = [replace(thing, scale=view.scale) for thing in things if thickness(thing.mask) > THINNEST_MARKER]
    if len(things) != 1:
        raise Refused("no_marker", f"the camera sees {len(things)} things; leave the marker alone on the table")
    if cut_off(things[0], view.size):
        raise Refused("no_marker", "the marker is partly outside the picture; skip this spot, or raise the camera")
    return middle(things[0])
