"""Small operations on masks."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..percepts import Array, Box, Mask, Sighting

SAME_BOX = 0.6  # the overlap at which two boxes are probably of one thing


@cache
def square(side: int) -> NDArray[np.uint8]:
    return np.ones((side, side), np.uint8)


def grown(mask: Mask, side: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), square(side)).view(np.bool_)


def shrunk(mask: Mask, side: int) -> Mask:
    return cv2.erode(mask.view(np.uint8), square(side)).view(np.bool_)


def rim_of(layer: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([layer[0], layer[-1], layer[:, 0], layer[:, -1]])


def without_pinholes(mask: Mask, largest: float) -> Mask:
    """Fill the holes of up to `largest` pixels."""
    filled = mask.astype(np.uint8)
    outlines = cv2.findContours(filled, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    holes = [outline for outline in outlines if 0 < cv2.contourArea(outline, oriented=True) <= largest]
    return cv2.fillPoly(filled, holes, (1,)).view(np.bool_)


def solidity(mask: Mask) -> float:
    """The share of its convex hull that a mask fills."""
    return float(mask.sum() / max(1, cv2.contourArea(cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))))))


def hull(mask: Mask) -> Mask:
    filled = mask.astype(np.uint8)
    return cv2.fillConvexPoly(filled, cv2.convexHull(cv2.findNonZero(filled)), (1,)).view(np.bool_)


def overlap(one: Mask, other: Mask) -> float:
    """Intersection over union."""
    return int(np.count_nonzero(one & other)) / max(1, int(np.count_nonzero(one | other)))


def box_overlaps(some: Array, others: Array) -> Array:
    """Intersection over union of every pair of boxes, each given as left, top, right and bottom."""
    shared = _intersections(some, others)
    return shared / (_areas(some)[:, None] + _areas(others) - shared + 1e-6)


def share_inside(box: Array, other: Array) -> float:
    """How much of one box lies in another."""
    return (_intersections(box[None], other[None]) / (_areas(box) + 1e-6)).item()


def _intersections(some: Array, others: Array) -> Array:
    (left, top, right, bottom), (left2, top2, right2, bottom2) = some.T[..., None], others.T
    widths = (np.minimum(right, right2) - np.maximum(left, left2)).clip(0)
    return widths * (np.minimum(bottom, bottom2) - np.maximum(top, top2)).clip(0)


def _areas(boxes: Array) -> Array:
    return (boxes[..., 2:] - boxes[..., :2]).clip(0).prod(axis=-1)


def boxes_meet(box: Array, other: Array) -> bool:
    return bool(box_overlaps(box[None], other[None]) > 0)


def is_among(box: Array, others: Array, least: float = SAME_BOX) -> bool:
    return bool(box_overlaps(box[None], others).max(initial=0) > least)


def corners(box: Box) -> Array:
    """From x, y, width and height to left, top, right and bottom."""
    return np.array([*box[:2], box[0] + box[2], box[1] + box[3]], np.float32)


def shared_area(one: Sighting, other: Sighting) -> float:
    """The share of the smaller of two sightings in one frame that the other covers."""
    start = np.maximum(one.origin, other.origin)
    end = np.minimum(*(np.add(each.origin, each.mask.shape[::-1]) for each in (one, other)))
    if (end <= start).any():
        return 0.0
    spans = ((each.mask, start - each.origin, end - each.origin) for each in (one, other))
    first, second = (mask[top:bottom, left:right] for mask, (left, top), (right, bottom) in spans)
    return np.count_nonzero(first & second) / min(np.count_nonzero(one.mask), np.count_nonzero(other.mask))
