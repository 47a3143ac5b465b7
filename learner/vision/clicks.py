"""The thing under a click, from a small fitted network. It works on any background, and parts touching things."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..encoders.models import open_graph
from ..percepts import Mask, Picture, Point
from .backdrop import Array
from .boards import without_board
from .shapes import grown, rim_of, without_pinholes

SIDE = 96  # of the network's input
CHANNELS = 6
NETWORK = Path(__file__).with_name("clicks.onnx")
FIRST_WINDOWS = (0.3, 0.7)  # as shares of the frame's longer side
ZOOM = 1.45  # a later window's side over that of the thing as last found
MOST_ZOOMS = 4
LARGER = 0.05  # how much a whole is preferred to its part
FINE = 2 * SIDE  # the side at which the edges are sharpened
COLOUR = 1.4  # what a pixel's colour counts for, beside the network
STRICTNESS = 0.4  # the log odds that a pixel needs

_ROWS, _COLUMNS = np.mgrid[:SIDE, :SIDE].astype(np.float32)


class Window(NamedTuple):
    """A square of the frame. It may stick out of it."""

    x: int
    y: int
    side: int

    @classmethod
    def about(cls, x: float, y: float, side: float) -> "Window":
        return cls(round(x - side / 2), round(y - side / 2), max(SIDE // 3, round(side)))

    def around(self, mask: Mask, zoom: float) -> "Window":
        """The window about a mask of this one."""
        x, y, width, height = np.multiply(cv2.boundingRect(mask.view(np.uint8)), self.side / len(mask))
        return self.about(self.x + x + width / 2, self.y + y + height / 2, zoom * max(width, height))

    def to_frame(self, size: int) -> Array:
        """The affine map from this window, at `size` pixels across, into the frame."""
        step = self.side / size
        return np.array([[step, 0, self.x + (step - 1) / 2], [0, step, self.y + (step - 1) / 2]])

    def of(self, frame: Picture, size: int) -> Picture:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(frame, self.to_frame(size), (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def inside(self, point: Point, size: int = SIDE) -> tuple[float, float]:
        """A point of the frame, in this window's pixels."""
        return (point[0] - self.x + 0.5) * size / self.side - 0.5, (point[1] - self.y + 0.5) * size / self.side - 0.5


def layers(picture: Picture, click: tuple[float, float]) -> Array:
    """What the network is given: the colours, how far each is from the clicked one, and where the click is."""
    colours = picture.astype(np.float32)
    colours = (colours - colours.mean()) / (colours.std() + 12)
    x, y = (min(max(round(along), 0), SIDE - 1) for along in click)
    unlike = cv2.absdiff(colours, (*colours[y, x].tolist(), 0)) @ np.full(3, 1 / 3, np.float32)
    distance = np.hypot(_COLUMNS - float(click[0]), _ROWS - float(click[1]))
    return cv2.merge([*cv2.split(colours), np.sqrt(unlike), 3 * np.exp(-distance / 4), distance / 30 - 1])


def clicked(frame: Picture, point: Point, boards: int = 2) -> list[Mask]:
    """Masks, over the whole frame, of what the thing at a point may be. The best is first; bare table gives none."""
    starts = (Window.about(*point, share * max(frame.shape)) for share in FIRST_WINDOWS)
    guesses = [guess for start in starts if (guess := _closing_in(frame, point, start))]
    # A window that was too tight finds a part, and one too wide a heap. The network is less sure of either.
    guesses.sort(key=lambda guess: -_certainty(guess[1]) - LARGER * np.log(guess[0].side))
    masks = [mask for guess in guesses if (mask := _sharpened(frame, point, *guess)).any()]
    for mask in masks if boards else ():
        if (bare := without_board(frame, point, mask)) is not None:
            return clicked(bare, point, boards - 1) or masks
    return masks


def _sharpened(frame: Picture, point: Point, window: Window, odds: Array) -> Mask:
    odds = cv2.resize((odds + _odds(frame, window, point, mirrored=True)) / 2, (FINE, FINE))
    odds = odds + COLOUR * _by_colour(window.of(frame, FINE), odds) - STRICTNESS
    if (found := _part_at(odds > 0, window.inside(point, FINE))) is None:
        return np.zeros(frame.shape[:2], bool)
    kept = np.where(without_pinholes(found, found.sum() / 60), odds.clip(0.1), odds.clip(max=-0.1))
    return cv2.warpAffine(kept, window.to_frame(FINE), frame.shape[1::-1], borderValue=(-9,)) > 0


@cache
def open_network() -> Any:
    return open_graph(NETWORK, threads=1)


def _closing_in(frame: Picture, point: Point, window: Window) -> tuple[Window, Array] | None:
    """Fit the window to the thing, which may mean widening it."""
    for step in range(MOST_ZOOMS + 1):
        odds = _odds(frame, window, point)
        if (found := _part_at(odds > 0, window.inside(point))) is None:
            return None
        if step == MOST_ZOOMS or (step >= 2 and not rim_of(grown(found, 9)).any()):
            break
        window = window.around(found, ZOOM)
    return window, odds


def _certainty(odds: Array) -> float:
    return np.count_nonzero(odds > 2) / np.count_nonzero(odds > -2)


def _odds(frame: Picture, window: Window, point: Point, mirrored: bool = False) -> Array:
    """For each of the window's pixels, the log odds that it is part of the thing."""
    picture = cv2.resize(window.of(frame, FINE), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    way = np.s_[:, ::-1] if mirrored else np.s_[:, :]
    given = layers(picture, window.inside(point))[way].transpose(2, 0, 1)
    return open_network().run(None, {"layers": np.ascontiguousarray(given[None])})[0][0, 0][way]


def _by_colour(picture: Picture, odds: Array) -> Array:
    """What each pixel's colour says, judged by the pixels that the network is sure of. It sharpens the edges."""
    bins = (picture >> 4).astype(np.intp) @ (256, 16, 1)
    inside, outside = (np.bincount(bins[sure], minlength=4096) / (1 + sure.sum()) for sure in (odds > 1, odds < -1))
    return cv2.blur(np.log((inside + 2e-4) / (outside + 2e-4)).clip(-3, 3).astype(np.float32)[bins], (3, 3))


def _part_at(mask: Mask, click: tuple[float, float]) -> Mask | None:
    """The connected part nearest the click, and any other that is large and near enough to be more of the thing."""
    rows, columns = np.nonzero(mask)
    distance = np.hypot(columns - click[0], rows - click[1])
    if distance.min(initial=np.inf) > len(mask) / 24:
        return None
    parts = cv2.connectedComponents(mask.view(np.uint8))[1]
    areas, own = np.bincount(parts.ravel()), parts[rows[distance.argmin()], columns[distance.argmin()]]
    near = np.bincount(parts[grown(parts == own, len(mask) // 4)], minlength=len(areas)) > 0
    return mask & (near & (areas >= 0.3 * areas[own])).take(parts)
