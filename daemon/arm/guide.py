"""A guided calibration: the arm shows a spot, a person puts a marker there, and the camera finds the marker."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ...hal.arm.base import Joints
from ...learner.errors import Refused
from ...learner.percepts import Point
from ..eyes import View
from . import landmarks
from .calibration import AGAIN, Calibration, Pair, landmarks_of
from .errand import Errand
from .overhead import cut_off, middle
from .plans import POINT_TILT
from .stillness import still_views
from .targets import sightings

if TYPE_CHECKING:
    from .control import ArmControl

SPOTS = 9
HOVER_MM = 15
IDLE_S = 600


@dataclass
class _Session:
    camera: str
    view: View
    landmarks: list[Point]
    shown: int | None = None
    pairs: dict[int, Pair] = field(default_factory=dict)
    used_at: float = field(default_factory=time.monotonic)


class Guide:
    def __init__(self, control: ArmControl) -> None:
        self._control = control
        self._session: _Session | None = None

    @property
    def active(self) -> bool:
        session = self._session
        return session is not None and time.monotonic() - session.used_at < IDLE_S

    def start(self, errand: Errand) -> None:
        robot = self._control.robot
        self.cancel()
        errand.require_empty_jaws()
        for spot in range(SPOTS):
            self._over(errand, spot)
        views = errand.still_views()
        if not errand.parked:
            errand.park()
            views = errand.still_views()
        # The arm cannot know yet where things are, and so could not avoid them.
        if things := sightings(robot, views[1]):
            raise Refused(
                "table_not_empty",
                f"calibration needs an empty table, and the camera sees {len(things)} thing(s) on it; take them "
                "away, and record any that are fixed there with `showtell table`",
            )
        self._session = _Session(robot.devices.camera.identity, views[1], landmarks_of(views, []))
        self._control.announce()

    def show(self, errand: Errand, spot: int) -> tuple[float, float]:
        session = self._current()
        path = errand.paths.travel(errand.mover.at, self._over(errand, spot))
        errand.still_views()
        errand.go(path)
        session.shown = spot
        return self._spot(spot)

    def mark(self, errand: Errand, at: tuple[float, float] | None) -> tuple[float, float]:
        """Park, and pair the spot last shown with the marker, or with the pixel that a person names."""
        session = self._current()
        if session.shown is None:
            raise Refused("no_spot", "the arm has not shown a spot yet; ask it to show one first")
        errand.still_views()
        errand.park()
        at = at or self._marker(errand.still_views()[1])
        session.pairs[session.shown] = Pair(at=at, mm=self._spot(session.shown))
        return at

    def finish(self, points: list[Pair] | None) -> Calibration:
        """Points measured by other means need no session, and no move."""
        control, robot = self._control, self._control.robot
        if control.link.device is None:
            control.link.require()
        session = self._current() if points is None else None
        self.cancel()
        views, camera = still_views(robot.eyes.view), robot.devices.camera.identity
        if session:
            view, marks = session.view, session.landmarks
            same = session.camera == camera and view.size == views[1].size
            if not same or landmarks.has_moved(landmarks.reference(view.picture), marks, views[1].picture):
                raise Refused("camera_moved", f"the camera moved during the calibration; fix it firmly, and {AGAIN}")
            points = [pair for _, pair in sorted(session.pairs.items())]
        else:
            view, marks = views[1], landmarks_of(views, [thing.box for thing in sightings(robot, views[1])])
        limit = control.settings.max_calibration_error_mm
        calibration = Calibration.fit(points or [], control.settings.identity, camera, view, marks, limit)
        control.adopt(calibration)
        control.announce()
        return calibration

    def cancel(self) -> None:
        self._session = None

    def _current(self) -> _Session:
        session = self._session
        if session is None or not self.active:
            raise Refused("not_calibrating", "no calibration is under way; run `showtell calibrate`")
        session.used_at = time.monotonic()
        return session

    def _spot(self, spot: int) -> tuple[float, float]:
        """Three rows of three, from the near right."""
        settings = self._control.settings
        xs, ys = np.linspace(*settings.calibration_x_mm, 3), np.linspace(*settings.calibration_y_mm, 3)
        return float(xs[spot // 3]), float(ys[spot % 3])

    def _over(self, errand: Errand, spot: int) -> Joints:
        return errand.paths.pose(*self._spot(spot), HOVER_MM, 0, None, POINT_TILT)

    def _marker(self, view: View) -> tuple[float, float]:
        things = sightings(self._control.robot, view)
        if len(things) != 1:
            raise Refused("no_marker", f"the camera sees {len(things)} things; leave the marker alone on the table")
        if cut_off(things[0], view.size):
            raise Refused("no_marker", "the marker is partly outside the picture; skip this spot, or raise the camera")
        return middle(things[0])
