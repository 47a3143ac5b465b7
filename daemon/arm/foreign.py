"""Where a picture shows something that another does not. Shadows and changes of light are not things."""

from dataclasses import replace

import cv2
import numpy as np

from ...learner.percepts import Mask, Picture, Sighting
from ...learner.vision.shapes import without_pinholes

WIDTH = 160  # pictures are compared at this width
LEVELS = 9  # by which a colour must lie outside those of the cell and its neighbours before
DEEPEST_SHADOW = 0.8  # as a logarithm: it leaves 45% of the light
TINT = 0.07, 0.2  # by which the colours' logarithms may part with no shadow, and for each unit of a shadow's depth
PATTERN = 0.015  # the least detail, as a logarithm, whose loss can be told from noise
LEAST_SOLID = 0.3  # of an outline; if less is left without its shadow, the thing itself looks like one
BLACK = 8  # added to each level, as the darkest ones are mostly noise


def small(picture: Picture) -> Picture:
    size = WIDTH, round(picture.shape[0] * WIDTH / picture.shape[1])
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def foreign(before: Picture, after: Picture, ignored: Mask | None = None) -> Mask:
    """Of two `small` pictures. A shadow darkens each colour alike, and leaves the table's pattern."""
    judged = np.ones(before.shape[:2], bool) if ignored is None else ~ignored
    if not judged[::3, ::3].any():
        return np.zeros_like(judged)
    old, new = before.astype(np.float32) + BLACK, after.astype(np.float32) + BLACK
    new /= np.median((new[::3, ::3] / old[::3, ::3])[judged[::3, ::3]], axis=0)
    around = np.ones((3, 3), np.uint8)
    beyond = cv2.split(cv2.max(cv2.erode(old, around) - new, new - cv2.dilate(old, around)))
    differs = judged & (np.maximum.reduce(beyond) > LEVELS)
    if not differs.any():
        return np.asarray(differs)
    old, new = np.log(old), np.log(new)
    ratios = cv2.split(new - old)
    depth, tint = np.abs(sum(ratios)) / 3, np.maximum.reduce(ratios) - np.minimum.reduce(ratios)
    found = differs & ((depth > DEEPEST_SHADOW) | (tint > TINT[0] + TINT[1] * depth) | _hidden(old, new))
    return np.asarray(cv2.morphologyEx(found.view(np.uint8), cv2.MORPH_OPEN, around) > 0)


def without_shadow(sighting: Sighting, not_table: Sighting | None) -> Sighting:
    """A sharp shadow may have been outlined with its thing. `not_table` is what is `foreign` in the whole frame."""
    if not_table is None:
        return sighting
    zoom = not_table.scale / sighting.scale
    to_crop = np.c_[zoom * np.eye(2), (zoom - 1) / 2 - np.array(sighting.origin)]
    cells = cv2.warpAffine(not_table.mask.view(np.uint8) * 255, to_crop, sighting.mask.shape[::-1])
    solid = sighting.mask & without_pinholes(cells > 64, cells.size)
    return replace(sighting, mask=solid) if solid.sum() > LEAST_SOLID * sighting.mask.sum() else sighting


def _hidden(old: np.ndarray, new: np.ndarray) -> Mask:
    """Where a pattern has gone, and no edge, which might be a shadow's, has drowned it."""
    was, now = (grey - cv2.blur(grey, (3, 3)) for grey in (cv2.cvtColor(one, cv2.COLOR_BGR2GRAY) for one in (old, new)))
    had, has, kept = (cv2.blur(product, (7, 7)) for product in (was * was, now * now, was * now))
    return np.asarray((had > PATTERN**2) & (kept < 0.25 * had) & (has < had))
