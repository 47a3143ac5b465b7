"""Small operations on masks."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..percepts import Mask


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


def overlap(one: Mask, other: Mask) -> float:
    """Intersection over union."""
    return int(np.count_nonzero(one & other)) / max(1, int(np.count_nonzero(one | other)))
