"""Edge-based extraction (the spoken-words paper's section 3.1): an object is what a closed run of edges encloses."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike

from ..errors import Refused
from ..percepts import Mask, Picture, Point, Sighting, Table
from ..vision.segmenter import Segmenter
from .base import Engine
from .shape import find_edges

GAP = 7  # edges this many pixels apart are joined
REACH = 10  # how far off an object a click may be, in pixels
SMALLEST = 1 / 1500  # of the frame: anything smaller is a speck
BOARD_SIZE, BOARD_EDGES = 1 / 8, 0.06  # a board covers more of the frame than this, and has fewer edge pixels
UNCLOSED = 2.5  # a run that holds fewer pixels than this for each of its own has not closed
CHANGED = 20  # grey levels between the empty table and something on it

_BRIDGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (GAP, GAP))


class EdgeSegmenter(Segmenter):
    """Like the paper's, it takes the table to be plain and the objects not to touch."""

    def objects(self, frame: Picture, table: Table | None = None) -> list[Sighting]:
        enclosed = _enclosed(_edges(frame, table))
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(enclosed.view(np.uint8))
        return [Sighting.cut(frame, labels == i) for i in range(1, count) if boxes[i, 4] > SMALLEST * enclosed.size]

    def _at(self, frame: Picture, point: Point, table: Table | None) -> Mask:
        """The outermost run of edges round the point, unless that is a board on which the next one lies."""
        edges = _edges(frame, table)
        masks = sorted(_round_about(edges, point), key=np.count_nonzero, reverse=True)
        if not masks:
            raise Refused("nothing_there", "no edges enclose that point; choose a point on an object on a plain table")
        things = (mask for mask in masks if mask.mean() < BOARD_SIZE or edges[mask].mean() > BOARD_EDGES)
        return next(things, masks[-1])

    def portrait(self, picture: Picture) -> Sighting:
        mask = _enclosed(_edges(picture))
        return Sighting.cut(picture, mask) if mask.any() else super().portrait(picture)


class EdgeEngine(Engine):
    """Both papers' engines extract objects alike, so they differ only in how they learn."""

    @cached_property
    def segmenter(self) -> EdgeSegmenter:
        return EdgeSegmenter()


def _edges(frame: Picture, table: Table | None = None) -> Mask:
    """A margin of the table's colour closes the outline of an object that runs out of the frame."""
    rim = np.concatenate([frame[0], frame[-1], frame[:, 0], frame[:, -1]])
    padded = cv2.copyMakeBorder(frame, GAP, GAP, GAP, GAP, cv2.BORDER_CONSTANT, value=np.median(rim, axis=0).tolist())
    edges = find_edges(padded)
    for side in (edges, edges[::-1], edges.T, edges.T[::-1]):
        side[GAP] |= side[GAP - 1]  # Canny marks one side of a step, which may be the margin's
    edges = edges[GAP:-GAP, GAP:-GAP].copy()
    return edges if table is None else edges & _changes(frame, table)


def _round_about(edges: Mask, point: Point) -> Iterator[Mask]:
    """What each run of edges round the point encloses. A faint outline has gaps, so its hull stands in for it."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(_bridged(edges))
    corners, sizes = boxes[:, :2], boxes[:, 2:4]
    near = ((corners - REACH <= point) & (corners + sizes + REACH > point)).all(axis=1)
    for run in np.flatnonzero(near[1:]) + 1:
        own = edges & (labels == run)
        mask = _enclosed(own)
        if mask.sum() < UNCLOSED * own.sum():
            hull = cv2.convexHull(cv2.findNonZero(own.view(np.uint8)))
            mask = cv2.fillConvexPoly(np.zeros(own.shape, np.uint8), hull, 1) > 0
        x, y = point
        clicked = mask[max(0, y - REACH) : y + REACH + 1, max(0, x - REACH) : x + REACH + 1].any()
        if clicked and mask.mean() > SMALLEST:
            yield mask


def _changes(frame: Picture, table: Table) -> Mask:
    x, y, width, height = table.region
    changed = _bridged(cv2.absdiff(frame, table.empty).max(axis=2) > CHANGED)
    watched = np.zeros(frame.shape[:2], bool)
    watched[y : y + height, x : x + width] = changed[y : y + height, x : x + width]
    return watched


def _bridged(edges: Mask) -> MatLike:
    return cv2.dilate(edges.view(np.uint8), _BRIDGE)


def _enclosed(edges: Mask) -> Mask:
    filled = _bridged(np.pad(edges, GAP))
    outlines: Sequence[MatLike] = cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(filled, outlines, -1, 1, cv2.FILLED)
    return np.asarray(cv2.erode(filled, _BRIDGE)[GAP:-GAP, GAP:-GAP] > 0)
