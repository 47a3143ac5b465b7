"""Telling a board, a mat or a sheet of paper from the thing that lies on it."""

import cv2
import numpy as np

from ..percepts import Mask, Picture, Point
from .shapes import square

STEP = 4  # pixels between those that are looked at
SMALLEST = 0.05  # of the frame
EVEN = 14  # levels by which a plain surface varies


def without_board(frame: Picture, point: Point, mask: Mask) -> Picture | None:
    """If the mask is of something large and plain with the click on something else, the frame as if that filled it."""
    small, inside = np.ascontiguousarray(frame[::STEP, ::STEP]), mask[::STEP, ::STEP]
    if inside.mean() < SMALLEST:
        return None
    colour = np.median(small[inside], axis=0)
    plain = np.abs(small - colour).max(axis=2) < EVEN
    parts = cv2.connectedComponents(plain.view(np.uint8), connectivity=4)[1]
    board = plain & (parts == np.bincount(parts[inside & plain], minlength=1).argmax())
    x, y = point[0] // STEP, point[1] // STEP
    if (board & inside).sum() < 0.35 * inside.sum() or board[y, x]:
        return None
    hull = cv2.fillConvexPoly(
        np.zeros(board.shape, np.uint8), cv2.convexHull(cv2.findNonZero(board.view(np.uint8))), (1,)
    )
    hull = cv2.erode(hull, square(3))
    if not hull[y, x]:
        return None
    covered = cv2.resize(hull, frame.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return cv2.copyTo(frame, covered, np.full_like(frame, colour))
