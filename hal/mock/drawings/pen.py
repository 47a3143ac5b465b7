"""Flat, outlined shapes on a clear sheet that is 100 units square."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ...camera import Pixels
from ..sprites import Colour, colour_of, trimmed

SCALE = 5  # pixels to the unit
MARGIN = 10
OUTLINE = 1.1

INK = colour_of("#2b2d3a")
STEEL = colour_of("#98a3b0")
GLASS = colour_of("#8fd0ee")
SKIN = colour_of("#e5a673")
WOOD = colour_of("#c98f4e")
GOLD = colour_of("#f6c02d")


def shade(colour: Colour, amount: float) -> Colour:
    """Towards white for an amount above 0, and towards black below."""
    blue, green, red = (round(part + abs(amount) * ((255 if amount > 0 else 0) - part)) for part in colour)
    return blue, green, red


class Pen:
    """Points are text, as in `"0,0 10,5"`. `smooth` rounds the corners off; give a point twice to keep it sharp."""

    def __init__(self) -> None:
        side = (100 + 2 * MARGIN) * SCALE
        self._sheet = np.full((side, side, 4), (*INK, 0), np.uint8)

    def picture(self) -> Pixels:
        return trimmed(self._sheet).copy()

    def shape(self, points: str, colour: Colour, smooth: bool = False, outline: bool = True) -> None:
        self._fill(_path(points, smooth, closed=True), colour, outline)

    def box(self, x: float, y: float, width: float, height: float, colour: Colour, radius: float = 1) -> None:
        turn = np.linspace(0, 2 * np.pi, 32, endpoint=False) + np.pi / 32
        round_ = np.column_stack([np.cos(turn), np.sin(turn)])
        half = np.array([width, height]) / 2
        self._fill((x, y) + half + np.sign(round_) * (half - radius) + round_ * radius, colour, True)

    def disc(self, x: float, y: float, radius: float, colour: Colour, outline: bool = True) -> None:
        self._fill(_circle(x, y, radius), colour, outline)

    def ring(self, x: float, y: float, radius: float, width: float, colour: Colour) -> None:
        self._stroke(_circle(x, y, radius), width, colour, True)

    def line(self, points: str, width: float, colour: Colour, smooth: bool = False, outline: bool = False) -> None:
        self._stroke(_path(points, smooth, closed=False), width, colour, outline)

    def _fill(self, path: NDArray[np.float64], colour: Colour, outline: bool) -> None:
        cv2.fillPoly(self._sheet, [_pixels(path)], (*colour, 255))
        if outline:
            cv2.polylines(self._sheet, [_pixels(path)], True, (*INK, 255), round(OUTLINE * SCALE))

    def _stroke(self, path: NDArray[np.float64], width: float, colour: Colour, outline: bool) -> None:
        if outline:
            self._stroke(path, width + 2 * OUTLINE, INK, False)
        cv2.polylines(self._sheet, [_pixels(path)], False, (*colour, 255), round(width * SCALE))


def _circle(x: float, y: float, radius: float) -> NDArray[np.float64]:
    turn = np.linspace(0, 2 * np.pi, 65)
    return np.column_stack([x + radius * np.cos(turn), y + radius * np.sin(turn)])


def _path(points: str, smooth: bool, closed: bool) -> NDArray[np.float64]:
    path = np.array([point.split(",") for point in points.split()], float)
    for _ in range(3 if smooth else 0):  # Chaikin's corner cutting
        following = np.roll(path, -1, axis=0)
        cut = np.stack([0.75 * path + 0.25 * following, 0.25 * path + 0.75 * following], axis=1).reshape(-1, 2)
        path = cut if closed else np.vstack([path[:1], cut[:-2], path[-1:]])
    return path


def _pixels(path: NDArray[np.float64]) -> NDArray[np.int32]:
    return np.rint((path + MARGIN) * SCALE).astype(np.int32)
