"""Watching a move with the camera, for anything that comes into the arm's way. It is no safety device."""

import threading
from collections.abc import Callable
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from ...hal.arm.base import Joints
from ...hal.arm.mover import Mover
from ...hal.arm.tolerances import BESIDE_PATH_MM, CAMERA_LAG_S, INTRUDER_MM2, LIMB_MM2, LOOK_EVERY_S
from ...hal.device import DeviceError
from ...learner.percepts import Mask, Picture
from ...learner.vision.shapes import grown
from ..perception.views import View, Views
from .calibration import Calibration
from .foreign import WIDTH, foreign, small

INTRUDER = "something came into its path"


class PathWatch:
    """A context for one move. `still` is the view from which the move was planned."""

    def __init__(
        self, views: Views, still: View, calibration: Calibration, mover: Mover, halt: Callable[[str], object]
    ) -> None:
        self.load_mm = 0.0  # how far from the fingertips a thing in the jaws may reach
        self._views, self._calibration, self._mover, self._halt = views, calibration, mover, halt
        self._viewpoint, self._shrink = calibration.viewpoint, WIDTH / calibration.size[0]
        self._before = small(still.picture)
        self._excused = np.zeros(self._before.shape[:2], np.uint8)
        self._draw_arm(self._excused, mover.measured)
        self._over = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, name="path watch", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()

    def excuse(self, spot: NDArray[np.float64], radius_mm: float) -> None:
        """The move itself changes this part of the table."""
        ring = spot + radius_mm * np.array([(np.cos(a), np.sin(a)) for a in np.arange(12) * np.pi / 6])
        corners = self._calibration.to_pixels(ring) * self._shrink
        cv2.fillConvexPoly(self._excused, np.rint(corners).astype(np.int32), (1,))

    def _watch(self) -> None:
        """It takes two frames in a row, as one may be torn."""
        mover, doubt = self._mover, False
        why = "the watch on its path failed"
        try:
            while not self._over.wait(0 if doubt else LOOK_EVERY_S * mover.wait_s / mover.tick_s):
                asked_at = mover.ticks
                doubt, doubted = self._intruded(self._views.take().picture, asked_at), doubt
                if doubt and doubted:
                    why = INTRUDER
                    return
        except DeviceError as error:
            why = f"the camera was lost during a move ({error.cause})"
        finally:
            if not self._over.is_set():
                self._halt(why)

    def _intruded(self, picture: Picture, asked_at: int) -> bool:
        mover, own = self._mover, self._excused.copy()
        trail = list(mover.trail)[asked_at - mover.ticks - round(CAMERA_LAG_S / mover.tick_s) :]
        for joints in trail[:: -round(LOOK_EVERY_S / mover.tick_s)]:
            self._draw_arm(own, joints)
        found = foreign(self._before, small(picture), own > 0)
        if not found.any():
            return False
        scale = float(self._viewpoint.project(np.r_[self._calibration.points[0].mm, 0])[1]) * self._shrink
        _, pieces, stats, _ = cv2.connectedComponentsWithStats(found.view(np.uint8))
        areas = stats[:, cv2.CC_STAT_AREA] / scale**2
        # The rest of a short path may lie wholly where the watch is blind, so a limb that reaches in there counts too.
        in_the_way, reaching_in = pieces[found & self._way(scale)], pieces[found & grown(own > 0, 5)]
        return bool((areas[in_the_way] > INTRUDER_MM2).any() or (areas[reaching_in] > LIMB_MM2).any())

    def _way(self, scale: float) -> Mask:
        """All that the rest of the path sweeps, the table beneath that, and a margin."""
        mover = self._mover
        ahead = mover.ahead
        points = np.vstack([mover.limits.geometry.skeleton(joints) for joints in (*ahead[::10], ahead[-1])])
        hull = cv2.convexHull(self._cells(np.vstack([points, points * (1, 1, 0)]))[0])
        way = cv2.fillConvexPoly(np.zeros_like(self._excused), hull, (1,))
        return np.asarray(cv2.polylines(way, [hull], True, (1,), max(1, round(2 * BESIDE_PATH_MM * scale))) > 0)

    def _draw_arm(self, mask: Picture, joints: Joints) -> None:
        geometry, bulk = self._mover.limits.geometry, self._viewpoint.bulk_mm
        cells, scales = self._cells(np.vstack([geometry.skeleton(joints), geometry.faces(joints)[1]]))
        for joint, next_one, scale in zip(cells, cells[1:], np.maximum(scales, np.roll(scales, -1)), strict=False):
            cv2.line(mask, joint.tolist(), next_one.tolist(), (1,), max(1, round(2 * bulk * scale)))
        cv2.circle(mask, cells[-1].tolist(), round(self.load_mm * scales[-1]), (1,), cv2.FILLED)
        cv2.circle(mask, cells[-2].tolist(), round(self.load_mm * scales[-2]), (1,), cv2.FILLED)

    def _cells(self, points: NDArray[np.float64]) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        pixels, scales = self._viewpoint.project(points - (0, 0, self._mover.limits.table_mm))
        return np.rint(pixels * self._shrink).astype(np.int32), scales * self._shrink
