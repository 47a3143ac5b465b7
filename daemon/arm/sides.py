"""What a thing stands on, judged by its sides. Masks and pictures are an `Overhead`'s.

A slanted camera sees a box or a cylinder as its foot, drawn out away from the camera as far as its top. Its near sides
are shaded unlike its top, so an edge runs all across it, at that distance from its near outline.
"""

import cv2
import numpy as np

from ...learner.percepts import Array, Mask, Picture
from ...learner.vision.shapes import grown, shrunk, solidity
from .overhead import RADIUS_MM, Overhead, moved, rotation, thickness

CONVEX = 0.92  # the least share of its hull that a box or a cylinder fills
TALLEST = 2  # times its thickness, so that under a camera that looks straight down no pattern passes for sides
LEAST_FOOT = 0.25  # of the outline; an edge that leaves less is the far side of a flat thing
SLACK_MM = 3  # by which an outline may lie outside the thing's edge
UNLIKE = 60  # levels of colour; a pixel that is further from the table's is always part of the thing
EDGE = 0.015  # the least step in the log of the brightness, over 2 mm, by which an edge stands out
PLAINLY = 3  # times the usual step of the thing's own pattern, which it must also exceed
ACROSS = 0.6  # the share of the thing's breadth that the edge must cross
TAPER = 0.1  # the share of its breadth that may be shorter than its sides, as outlines round corners off


def foot(here: Overhead, outline: Mask, picture: Picture) -> Mask:
    """A thing that shows no such sides is taken to be flat."""
    if solidity(outline) < CONVEX:
        return outline
    thing, viewpoint = _snapped(outline, picture), here.calibration.viewpoint
    away = here.around - viewpoint.position[:2]
    turn = rotation(np.arctan2(away[1], away[0]))
    inside, most = moved(thing, turn), np.linalg.norm(viewpoint.parallax(here.around, TALLEST * thickness(thing)))
    rows = inside.any(axis=1)
    if not rows.any() or not (depth := _sides(inside[rows], cv2.warpAffine(picture, turn, thing.shape)[rows], most)):
        return thing
    # The top is nearer the camera, and so appears enlarged about the spot beneath that.
    scale = 1 - depth / np.linalg.norm(away)
    under = thing & moved(thing, np.c_[scale * np.eye(2), (1 - scale) * (RADIUS_MM - away)])
    return under if under.sum() > LEAST_FOOT * thing.sum() else thing


def _snapped(outline: Mask, picture: Picture) -> Mask:
    """Without those pixels of its rim that have the colour of the table beside them."""
    x, y, width, height = cv2.boundingRect((beside := grown(outline, 5)).view(np.uint8))
    around, side = np.s_[y : y + height, x : x + width], 2 * min(SLACK_MM, int(thickness(outline) / 4)) + 1
    colours, core = picture[around].astype(np.float32), shrunk(outline, side)

    def nearby(sure: Mask) -> Array:
        weights = sure[around][..., None].astype(np.float32)
        total = cv2.GaussianBlur(np.dstack([colours * weights, weights]), (0, 0), side / 3)
        return total[..., :3] / (total[..., 3:] + 1e-12)

    own, table, kept = nearby(core), nearby(beside & ~outline), core.copy()
    kept[around] |= np.linalg.norm(colours - table, axis=2) > (np.linalg.norm(own - table, axis=2) / 2).clip(max=UNLIKE)
    return kept & outline


def _sides(inside: Mask, picture: Picture, most: np.floating) -> int:
    """How far the sides reach along the rows, which lead away from the camera."""
    starts, lengths = inside.argmax(axis=1), inside.sum(axis=1)
    depths = np.arange(int(np.minimum(most, np.quantile(lengths, TAPER))) + 3)
    places = (starts[:, None] + np.arange(-1, len(depths) + 1)).clip(0, inside.shape[1] - 1)
    brightness = np.take_along_axis(np.log(picture.sum(axis=2, dtype=np.float32) + 30), places, axis=1)
    steps = np.abs(cv2.blur(brightness[:, 2:] - brightness[:, :-2], (1, 5))) * (
        depths < lengths[:, None] - SLACK_MM - 1
    )
    least = max(EDGE, PLAINLY * np.median(np.abs(np.diff(brightness[:, 3:]))))
    edges = np.quantile(steps, 1 - ACROSS, axis=0)
    prominences = edges - np.maximum(np.minimum.accumulate(edges), np.minimum.accumulate(edges[::-1])[::-1])
    return int(prominences.argmax()) if prominences.max() > least else 0
