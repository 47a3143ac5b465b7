"""Where two fingers should take hold of a thing, judged from its mask."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from .errors import Refused
from .percepts import Mask

DIRECTIONS = 18
PER_DIRECTION = 6
WEDGE = math.radians(50)  # sides that meet at a blunter angle would squirt out from between the fingers
# What a grasp's cost is made of.
OFF_CENTRE = 1.0  # for each radius of gyration between the grasp and the centre of the mask
SLANT = 1.0  # for each radian by which the sides lean away from the fingers
WIDTH = 1.0  # for a grasp as wide as the widest that the thing offers
HOLLOW = 1.0  # for a grasp that has nothing between the fingers


@dataclass(frozen=True)
class Jaws:
    """In the mask's pixels."""

    widest: float  # the widest thing that they can close on
    room: float  # what a finger needs beside the thing, along the line on which the jaws close
    breadth: float  # of a finger, across that line


@dataclass(frozen=True)
class PixelGrasp:
    centre: tuple[float, float]
    angle: float  # of the line on which the jaws close: radians from the mask's x axis towards its y axis, below pi
    width: float  # of the thing there
    cost: float


def grasps(mask: Mask, jaws: Jaws, neighbours: Mask | None = None) -> list[PixelGrasp]:
    """Best first, and never empty. In none of them does a finger come down on the thing or a neighbour."""
    rows, columns = np.nonzero(mask)
    if not rows.size:
        raise Refused("too_small", "it is too small to grip")
    centre = np.array([columns.mean(), rows.mean()])
    distances = np.hypot(columns - centre[0], rows - centre[1])
    gyration = max(1.0, float(np.sqrt(np.mean(distances**2))))
    radius = math.ceil(distances.max() + jaws.room + jaws.breadth) + 2
    layers = np.dstack([mask, np.zeros_like(mask) if neighbours is None else neighbours]).astype(np.uint8) * 255

    found, narrow_enough = [], False
    for angle in np.arange(DIRECTIONS) * math.pi / DIRECTIONS:
        # Turned so that the jaws close along the rows.
        turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        back = np.column_stack([turn, centre - turn @ (radius, radius)])
        turned = cv2.warpAffine(layers, back, (2 * radius + 1,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        row, left, right, slant, hollow, free = _spans(turned[..., 0] > 100, turned[..., 1] > 0, jaws)
        width, middle = right - left, (left + right - 1) / 2
        cost = OFF_CENTRE * np.hypot(middle - radius, row - radius) / gyration
        cost += SLANT * slant + WIDTH * width / (2 * distances.max() + 1) + HOLLOW * hollow
        narrow_enough |= bool((width <= jaws.widest).any())
        cost[(width > jaws.widest) | ~free] = np.inf
        for best in _best_apart(cost, middle + 1j * row, jaws.breadth / 2):
            x, y = back @ (middle[best], row[best], 1)
            found.append(PixelGrasp((float(x), float(y)), float(angle), float(width[best]), float(cost[best])))
    if found:
        return sorted(found, key=lambda grasp: grasp.cost)
    if narrow_enough:
        raise Refused("crowded", "there is no room for the fingers beside it; move its neighbours away")
    raise Refused("too_wide", "it is too wide for the gripper, whichever way the jaws turn")


def _spans(thing: Mask, neighbours: Mask, jaws: Jaws) -> tuple[np.ndarray, ...]:
    """Each stretch of a row that has room for a finger at both ends, and is a firm part of the thing."""
    half, room = max(1, round(jaws.breadth / 2)), max(1, round(jaws.room))
    finger = np.ones((2 * half + 1, 1), np.uint8)
    swept = cv2.dilate(thing.view(np.uint8), finger)
    # A notch that is too small for a finger is no way in.
    solid = cv2.morphologyEx(swept, cv2.MORPH_CLOSE, np.ones((1, room | 1), np.uint8))
    edges = np.diff(solid.astype(np.int8), axis=1, prepend=0, append=0)
    (row, left), (_, right) = np.nonzero(edges > 0), np.nonzero(edges < 0)

    def count(layer: np.ndarray, rows: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        totals = np.pad(np.cumsum(layer, axis=1, dtype=np.int32), ((0, 0), (1, 0)))
        return totals[rows, stop.clip(0, layer.shape[1])] - totals[rows, start.clip(0, layer.shape[1])]

    # The thing has to lie across the middle of the fingers, or they would only pinch its edge.
    core = np.array([-1, 0, 1])[:, None] * (half // 2)
    across = count(thing, (row + core).clip(0, len(thing) - 1), left, right).all(axis=0)
    row, left, right = row[across], left[across], right[across]
    free = count(cv2.dilate(neighbours.view(np.uint8), finger), row, left - room, right + room) == 0
    hollow = 1 - count(thing, row, left, right) / (right - left)

    # How far in from each finger the thing's side lies, at the finger's two edges.
    columns = np.arange(thing.shape[1])
    next_in = np.minimum.accumulate(np.where(thing, columns, thing.shape[1])[:, ::-1], axis=1)[:, ::-1]
    last_in = np.maximum.accumulate(np.where(thing, columns, -1), axis=1)
    edge_rows = (row + np.array([[-half], [half]])).clip(0, len(thing) - 1)
    sides = (next_in[edge_rows, left] - left, right - 1 - last_in[edge_rows, right - 1])
    leans = [np.arctan(np.minimum(side, 4 * half).max(axis=0) / (2 * half)) for side in sides]
    wedge = sum(np.arctan((side[0] - side[1]) / (2 * half)) for side in np.minimum(sides, 4 * half))
    return tuple(each[np.abs(wedge) < WEDGE] for each in (row, left, right, np.maximum(*leans), hollow, free))


def _best_apart(cost: np.ndarray, places: np.ndarray, distance: float) -> Iterator[int]:
    left = cost.copy()
    for _ in range(PER_DIRECTION):
        if not np.isfinite(left).any():
            return
        best = int(left.argmin())
        yield best
        left[np.abs(places - places[best]) <= distance] = np.inf
