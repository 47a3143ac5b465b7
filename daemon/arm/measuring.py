"""A sighting's place, size and grasp on the table, for other programs to act on."""

import math
import threading
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from ...hal.device import DeviceError
from ...learner.errors import Refused
from ...learner.grasp import Jaws, grasps
from ...learner.percepts import Sighting
from ...learner.vision.shapes import rim_of
from ..perception.tracker import TrackedSighting
from ..perception.views import View, Views, cut_off
from ..runtime import replies
from .calibration import Calibration
from .calibrations import Calibrations
from .overhead import Overhead, middle
from .sides import foot

NUBS = 0.01  # of an outline, along each long side, which may be noise and so does not set its width
ANY_JAWS = Jaws(widest=150, room=20, breadth=14)  # the reader knows its own gripper, and is told the width


class Measurer:
    def __init__(self, calibrations: Calibrations, views: Views) -> None:
        self._calibrations, self._views = calibrations, views
        self._lock = threading.Lock()
        self._known: WeakKeyDictionary[TrackedSighting, tuple[object, replies.OnTable | None]] = WeakKeyDictionary()
        self._verified: tuple[float, float] | None = None

    def measure(self, seen: TrackedSighting, latest: View, scene: Sequence[TrackedSighting]) -> replies.OnTable | None:
        """None wherever the answer could be wrong."""
        calibration = self._calibrations.newest
        if calibration is None or seen.time is None or seen.time < calibration.made_at:
            return None
        others = [other for other in scene if other.id != seen.id]
        key = calibration.made_at, seen.sighting.box, [other.sighting.box for other in others]
        with self._lock, suppress(Refused, DeviceError):
            if seen not in self._known or self._known[seen][0] != key:
                if self._verified != (calibration.made_at, latest.taken_at):
                    calibration.verify(self._views.camera, latest)
                    self._verified = calibration.made_at, latest.taken_at
                self._known[seen] = key, on_table(calibration, seen.sighting, [other.sighting for other in others])
            return self._known[seen][1]
        return None


def on_table(calibration: Calibration, sighting: Sighting, others: Sequence[Sighting]) -> replies.OnTable | None:
    """Of what it stands on."""
    here = Overhead(calibration, calibration.to_mm(middle(sighting)))
    if cut_off(sighting, calibration.size) or not calibration.covers(here.around):
        return None
    outline = here.outline(sighting)
    if not outline.any() or rim_of(outline).any():
        return None
    thing = foot(here, outline, here.picture(sighting))
    spots = np.argwhere(thing)[:, ::-1].astype(np.float32)
    angle = cv2.minAreaRect(spots)[2]
    turned = spots @ (1, 1j) * np.exp(-1j * math.radians(angle))
    if np.ptp(turned.imag) > np.ptp(turned.real):
        angle, turned = angle + 90, turned * 1j
    length, width = np.ptp(turned.real), np.ptp(np.quantile(turned.imag, (NUBS, 1 - NUBS))) / (1 - 2 * NUBS)
    across, down = spots.mean(axis=0).tolist()
    x, y = here.to_mm((across, down)).round(1)
    grasp = None
    with suppress(Refused):
        best = grasps(thing, ANY_JAWS, here.neighbours(outline, others))[0]
        at = here.to_mm(best.centre).round(1)
        grasp = replies.Grasp(x_mm=at[0], y_mm=at[1], width_mm=best.width, angle_deg=_folded(math.degrees(best.angle)))
    return replies.OnTable(
        frame="arm" if calibration.arm else "sheet",
        x_mm=x,
        y_mm=y,
        length_mm=round(float(length), 1),
        width_mm=round(float(width), 1),
        angle_deg=_folded(angle),
        grasp=grasp,
    )


def _folded(degrees: float) -> float:
    return round((round(degrees, 1) + 90) % 180 - 90, 1)
