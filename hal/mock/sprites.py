"""Things as BGRA pictures: cutting one from its background, and scaling, turning and laying it down."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from ..camera import Pixels

Colour = tuple[int, int, int]  # BGR
LONGEST_SIDE = 640  # a larger picture could not be shown whole on the table


def colour_of(colour: str | Colour) -> Colour:
    """From a CSS name, `#rrggbb`, or blue, green and red."""
    if isinstance(colour, str):
        try:
            red, green, blue = ImageColor.getrgb(colour)[:3]
        except ValueError:
            raise ValueError(f"{colour!r} is not a colour; give a name such as red, or #rrggbb") from None
        colour = blue, green, red
    if len(colour) != 3 or not all(0 <= part <= 255 for part in colour):
        raise ValueError("a colour is three numbers from 0 to 255")
    return int(colour[0]), int(colour[1]), int(colour[2])


def cut_out(picture: Pixels) -> Pixels:
    """The thing without its background. A picture with no plain background is laid down whole, like a photograph."""
    if picture.dtype != np.uint8 or picture.ndim != 3 or picture.shape[2] not in (3, 4) or not picture.size:
        raise ValueError("a thing's picture must be BGR or BGRA, with 8 bits each")
    if max(picture.shape[:2]) > LONGEST_SIDE:
        picture = scaled(picture, LONGEST_SIDE)
    if picture.shape[2] == 3:
        picture = np.dstack([picture, _foreground(picture)])
    if not (picture[..., 3] > 127).any():
        raise ValueError("the picture shows nothing but background")
    return trimmed(picture)


def _foreground(picture: Pixels) -> Pixels:
    rim = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]]).astype(np.int16)
    background = np.median(rim, axis=0).astype(np.int16)
    spread = float(np.quantile(np.abs(rim - background).max(axis=1), 0.6))
    if spread > 20:
        return np.full(picture.shape[:2], 255, np.uint8)
    differs = (np.abs(picture - background).max(axis=2) > 8 + 3 * spread).astype(np.uint8)
    differs = cv2.morphologyEx(differs, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines = cv2.findContours(differs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    largest = max(map(cv2.contourArea, outlines), default=0)
    mask = np.zeros(differs.shape, np.uint8)
    # Holes are filled: a white patch of the thing is likelier than a view through it.
    cv2.drawContours(mask, [each for each in outlines if cv2.contourArea(each) >= 0.01 * largest], -1, (255,), -1)
    return mask


def trimmed(sprite: Pixels) -> Pixels:
    x, y, width, height = cv2.boundingRect(np.ascontiguousarray(sprite[..., 3]))
    return sprite[y : y + height, x : x + width]


def scaled(sprite: Pixels, side: float) -> Pixels:
    height, width = sprite.shape[:2]
    factor = side / max(height, width)
    size = max(1, round(width * factor)), max(1, round(height * factor))
    return cast(Pixels, cv2.resize(sprite, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC))


def turned(sprite: Pixels, angle: float) -> Pixels:
    """Turned anticlockwise about its middle, which stays the middle."""
    height, width = sprite.shape[:2]
    turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), angle, 1)
    size = np.ceil(np.abs(turn[:, :2]) @ (width, height) - 1e-6).astype(int)
    turn[:, 2] += (size - (width, height)) / 2
    # The colours run on past the edge, so that no dark fringe is blended in.
    colours = cv2.warpAffine(sprite[..., :3], turn, size.tolist(), borderMode=cv2.BORDER_REPLICATE)
    return np.dstack([colours, cv2.warpAffine(sprite[..., 3], turn, size.tolist())])


def overlap(
    canvas: NDArray[np.generic], sprite: Pixels, at: tuple[float, float]
) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """Where a sprite whose middle is `at` meets the canvas, as an index into each."""

    def span(middle: float, length: int, limit: int) -> tuple[slice, slice]:
        start = round(middle) - length // 2
        first, last = min(max(start, 0), limit), min(max(start + length, 0), limit)
        return slice(first, last), slice(max(first - start, 0), max(last - start, 0))

    rows, columns = span(at[1], sprite.shape[0], canvas.shape[0]), span(at[0], sprite.shape[1], canvas.shape[1])
    return (rows[0], columns[0]), (rows[1], columns[1])


def lay(canvas: Pixels, sprite: Pixels, at: tuple[float, float]) -> None:
    there, part = overlap(canvas, sprite, at)
    alpha = sprite[part][..., 3:] / np.float32(255)
    canvas[there] = sprite[part][..., :3] * alpha + canvas[there] * (1 - alpha) + 0.5
