"""Sightings as the arm meets them: seen from straight above, in millimetres."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ...learner.percepts import Mask, Sighting
from .calibration import Calibration

RADIUS_MM = 200
SLIVER_MM = 5  # by which two outlines of one thing may differ


def middle(sighting: Sighting) -> tuple[float, float]:
    """Its centre of area in the frame, or a point well inside it where that centre is in a hole."""
    rows, columns = np.nonzero(sighting.mask)
    x, y = (np.array([columns.mean(), rows.mean()]) + sighting.origin) * sighting.scale
    return (float(x), float(y)) if sighting.covers((round(x), round(y))) else sighting.centre


@dataclass(frozen=True, eq=False)
class Overhead:
    """A square of the table around a spot, at one pixel a millimetre. Columns run along the arm's x, rows along y."""

    calibration: Calibration
    around: NDArray[np.float64]

    def mask(self, sightings: Iterable[Sighting]) -> Mask:
        size = 2 * RADIUS_MM + 1
        shift = np.eye(3)
        shift[:2, 2] = RADIUS_MM - self.around
        covered = np.zeros((size, size), bool)
        for sighting in sightings:
            to_frame = np.diag([sighting.scale, sighting.scale, 1])
            to_frame[:2, 2] = np.multiply(sighting.origin, sighting.scale)
            matrix = shift @ self.calibration.matrix @ to_frame
            covered |= cv2.warpPerspective(sighting.mask.view(np.uint8) * 255, matrix, (size, size)) > 127
        return covered

    def neighbours(self, thing: Mask, others: Iterable[Sighting]) -> Mask:
        """All that is not the thing. Another sighting may be of the thing too, or of it and what it touches."""
        rest = (self.mask(others) & ~thing).view(np.uint8)
        thick = cv2.morphologyEx(rest, cv2.MORPH_OPEN, np.ones((SLIVER_MM, SLIVER_MM), np.uint8))
        near = cv2.dilate(thing.view(np.uint8), np.ones((2 * SLIVER_MM + 1,) * 2, np.uint8))
        return np.asarray(np.where(near, thick, rest) > 0)

    def to_mm(self, point: tuple[float, float]) -> NDArray[np.float64]:
        return self.around + point - RADIUS_MM
