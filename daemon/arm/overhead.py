"""Sightings as the arm meets them: seen from straight above, in millimetres."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ...hal.arm.tolerances import TALL_MM
from ...learner.percepts import Box, Mask, Picture, Sighting
from .calibration import Calibration

RADIUS_MM = 200
SIDE_MM = 2 * RADIUS_MM + 1
CRUMB_MM, CRUMB = 9, 0.04  # the thickest, and the largest as a share of the outline: more is a part of the thing
SLIVER_MM = 5  # by which two outlines of one thing may differ


def middle(sighting: Sighting) -> tuple[float, float]:
    """Its centre of area in the frame, or a point well inside it where that centre is in a hole."""
    rows, columns = np.nonzero(sighting.mask)
    x, y = (np.array([columns.mean(), rows.mean()]) + sighting.origin) * sighting.scale
    return (float(x), float(y)) if sighting.covers((round(x), round(y))) else sighting.centre


def thickness(mask: Mask) -> float:
    """The diameter of the largest disc that fits in it."""
    return 2 * float(cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3).max())


def moved(mask: Mask, affine: NDArray[np.floating]) -> Mask:
    return np.asarray(cv2.warpAffine(mask.view(np.uint8) * 255, affine, mask.shape) > 127)


def rotation(angle: float) -> NDArray[np.float64]:
    """About the middle of an `Overhead`: what lay at this angle then lies along the rows."""
    return np.asarray(cv2.getRotationMatrix2D((RADIUS_MM, RADIUS_MM), math.degrees(angle), 1), np.float64)


def _height(thing: Mask) -> float:
    return min(TALL_MM, 0.6 * thickness(thing))


def _larger(mask: Mask, least: float) -> Mask:
    """Its pieces of more than this area."""
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    return mask & (stats[:, cv2.CC_STAT_AREA] > least)[pieces]


@dataclass(frozen=True, eq=False)
class Overhead:
    """A square of the table around a spot, at one pixel a millimetre. Columns run along the arm's x, rows along y."""

    calibration: Calibration
    around: NDArray[np.float64]

    def mask(self, sightings: Iterable[Sighting]) -> Mask:
        covered = np.zeros((SIDE_MM, SIDE_MM), bool)
        for sighting in sightings:
            covered |= self._warped(sighting, sighting.mask.view(np.uint8) * 255) > 127
        return covered

    def picture(self, sighting: Sighting) -> Picture:
        return self._warped(sighting, sighting.picture)

    def outline(self, sighting: Sighting) -> Mask:
        """Without the whiskers and crumbs that a JPEG's smeared colours leave round a thing."""
        whole = self.mask([sighting])
        side = min(CRUMB_MM, round(thickness(whole) / 3)) | 1
        body = cv2.morphologyEx(
            whole.view(np.uint8), cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
        )
        least = CRUMB * np.count_nonzero(whole)
        body = whole & (cv2.dilate(_larger(body > 0, least).view(np.uint8), np.ones((3, 3), np.uint8)) > 0)
        kept = body | _larger(whole & ~body, least)
        return kept if kept.any() else whole

    def footprint(self, thing: Mask) -> Mask:
        """What it stands on. A slanted camera sees its top further away than its foot, so the far side is trimmed."""
        under = thing & self._lowered(thing, _height(thing))
        return under if under.sum() > 0.4 * thing.sum() else thing

    def footprints(self, thing: Mask, neighbours: Mask, neighbours_mm: float) -> tuple[Mask, Mask]:
        """What a thing stands on, and what neighbours of this height do. Either's top may hide the other's foot."""
        own = self.footprint(thing)
        theirs = self._lowered(neighbours, neighbours_mm) & (neighbours | thing) & ~own
        return own | (self._lowered(thing, _height(thing)) & neighbours & ~theirs), theirs

    def middle(self, thing: Mask) -> NDArray[np.float64]:
        """The spot of it that is nearest its centre of area."""
        spots = np.argwhere(thing)[:, ::-1]
        return self.to_mm(spots[np.hypot(*(spots - spots.mean(axis=0)).T).argmin()]) if spots.size else self.around

    def unseen(self, region: Box) -> Mask:
        """Whatever lies outside this part of the picture."""
        x, y, width, height = region
        return ~self.mask([Sighting(np.empty(0), np.ones((height, width), bool), (x, y))])

    def neighbours(self, thing: Mask, others: Iterable[Sighting]) -> Mask:
        """All that is not the thing. Another sighting may be of the thing too, or of it and what it touches."""
        rest = (self.mask(others) & ~thing).view(np.uint8)
        thick = cv2.morphologyEx(rest, cv2.MORPH_OPEN, np.ones((SLIVER_MM, SLIVER_MM), np.uint8))
        near = cv2.dilate(thing.view(np.uint8), np.ones((2 * SLIVER_MM + 1,) * 2, np.uint8))
        return np.asarray(np.where(near, thick, rest) > 0)

    def _warped(self, sighting: Sighting, layer: Picture) -> Picture:
        shift, to_frame = np.eye(3), np.diag([sighting.scale, sighting.scale, 1])
        shift[:2, 2] = RADIUS_MM - self.around
        to_frame[:2, 2] = np.add(sighting.origin, 0.5) * sighting.scale - 0.5
        return cv2.warpPerspective(layer, shift @ self.calibration.matrix @ to_frame, (SIDE_MM, SIDE_MM))

    def _lowered(self, top: Mask, height_mm: float) -> Mask:
        """The table beneath what is seen at this height."""
        return moved(top, np.c_[np.eye(2), -self.calibration.viewpoint.parallax(self.around, height_mm)])

    def to_mm(self, point: tuple[float, float]) -> NDArray[np.float64]:
        return self.around + point - RADIUS_MM
