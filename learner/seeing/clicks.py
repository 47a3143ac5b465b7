"""The thing under a click, from a small network that we fitted. It works on any background, and parts touching things."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..encoders.models import open_graph
from ..percepts import Mask, Picture, Point
from .backdrop import Array

SIDE = 96  # of the network's input
CHANNELS = 6
NETWORK = Path(__file__).with_name("clicks.onnx")
FIRST_WINDOWS = (0.6, 0.25)  # as shares of the frame's longer side; the second is for a thing too small for the first
ZOOMS = (1.7, 1.45)  # each later window's side over that of the thing as last found

_ROWS, _COLUMNS = np.mgrid[:SIDE, :SIDE].astype(np.float32)


class Window(NamedTuple):
    """A square of the frame. It may stick out of it."""

    x: int
    y: int
    side: int

    @classmethod
    def about(cls, x: float, y: float, side: float) -> "Window":
        return cls(round(x - side / 2), round(y - side / 2), max(SIDE // 3, round(side)))

    def of(self, frame: Picture) -> Picture:
        shift = np.array([[1, 0, -self.x], [0, 1, -self.y]], np.float32)
        return cv2.warpAffine(frame, shift, (self.side,) * 2, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)

    def inside(self, point: Point) -> tuple[float, float]:
        """A point of the frame, in the network's pixels."""
        return (point[0] - self.x + 0.5) * SIDE / self.side - 0.5, (point[1] - self.y + 0.5) * SIDE / self.side - 0.5


def layers(picture: Picture, click: tuple[float, float]) -> Array:
    """What the network is given: the colours, how far each is from the clicked one, and where the click is."""
    colours = picture.astype(np.float32)
    colours = (colours - colours.mean()) / (colours.std() + 12)
    x, y = (min(max(round(along), 0), SIDE - 1) for along in click)
    unlike = cv2.absdiff(colours, (*colours[y, x].tolist(), 0)) @ np.full(3, 1 / 3, np.float32)
    distance = np.hypot(_COLUMNS - float(click[0]), _ROWS - float(click[1]))
    return cv2.merge([*cv2.split(colours), np.sqrt(unlike), 3 * np.exp(-distance / 4), distance / 30 - 1])


def clicked(frame: Picture, point: Point) -> Mask | None:
    """The mask of the thing at a point, over the whole frame; None for bare table."""
    for share in FIRST_WINDOWS:
        window = Window.about(*point, share * max(frame.shape))
        if (found := _part_at(_odds(frame, window, point) > 0, window.inside(point))) is not None:
            break
    else:
        return None
    for zoom in ZOOMS:
        x, y, width, height = np.multiply(cv2.boundingRect(found.view(np.uint8)), window.side / SIDE)
        window = Window.about(window.x + x + width / 2, window.y + y + height / 2, zoom * max(width, height))
        odds = _odds(frame, window, point, mirrored=zoom == ZOOMS[-1])
        if (found := _part_at(odds > 0, window.inside(point))) is None:
            return None
    kept = np.where(cv2.dilate(found.view(np.uint8), None), odds, np.minimum(odds, -1))  # type: ignore[arg-type]
    scale = window.side / SIDE
    back = np.array([[scale, 0, window.x + (scale - 1) / 2], [0, scale, window.y + (scale - 1) / 2]])
    mask = cv2.warpAffine(kept, back, frame.shape[1::-1], borderValue=(-9,)) > 0
    return mask if mask.any() else None


@cache
def open_network() -> Any:
    return open_graph(NETWORK.read_bytes(), threads=1)


def _odds(frame: Picture, window: Window, point: Point, mirrored: bool = False) -> Array:
    """For each of the window's pixels, the log odds that it is part of the thing."""
    picture = cv2.resize(window.of(frame), (2 * SIDE,) * 2)
    given = layers(cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA), window.inside(point))
    batch = np.array([given, given[:, ::-1]] if mirrored else [given]).transpose(0, 3, 1, 2)
    odds = open_network().run(None, {"layers": np.ascontiguousarray(batch)})[0][:, 0]
    return (odds[0] + odds[1, :, ::-1]) / 2 if mirrored else odds[0]


def _part_at(mask: Mask, click: tuple[float, float]) -> Mask | None:
    """The connected part nearest the click, with any other that is large enough to be the rest of a half-hidden thing."""
    count, parts = cv2.connectedComponents(mask.view(np.uint8))
    distance = np.where(mask, np.hypot(_COLUMNS - click[0], _ROWS - click[1]), np.inf)
    if distance.min() > 4:
        return None
    areas = np.bincount(parts.ravel(), minlength=count)
    return mask & (areas >= 0.3 * areas[parts.flat[distance.argmin()]]).take(parts)
