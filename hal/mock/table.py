"""The simulated table, seen from straight above."""

import itertools
import math
import threading
import time
from dataclasses import dataclass, field, replace
from functools import cache
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from ..camera import Pixels
from .drawings import draw, draw_hand
from .sprites import Colour, colour_of, cut_out, lay, overlap, scaled, turned

WIDTH, HEIGHT = 640, 480
SIZE = 112  # a thing's longer side in pixels, unless another is given
SMALLEST, LARGEST = 16, 460
CLEARANCE = 14  # pixels around a thing whose spot the table chooses
MOST_THINGS = 64
GRAIN = 1.5  # of the sensor, in grey levels
TEXTURE = 1.5  # of the table, likewise
HAND_SIZE = 620

Point = tuple[float, float]


@dataclass(frozen=True)
class Placed:
    id: int
    at: tuple[int, int]  # the middle of its picture, which need not be a pixel of the thing itself
    angle: float  # degrees anticlockwise
    name: str | None  # of the drawing
    upright: Pixels = field(repr=False, compare=False)  # BGRA
    sprite: Pixels = field(repr=False, compare=False)  # the same, turned

    def mask(self) -> Pixels:
        """255 where the thing lies, in a picture of the whole table."""
        mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        there, part = overlap(mask, self.sprite, self.at)
        mask[there][self.sprite[part][..., 3] > 127] = 255
        return mask


class MockTable:
    def __init__(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)
        self._grain_random = self._random.spawn(1)[0]  # apart, so that looking does not change where things land
        self._lock = threading.RLock()
        self._ids = itertools.count(1)
        self._things: dict[int, Placed] = {}
        self._colour: Colour = (214, 226, 232)
        self._light = 1.0
        self._hand = (0.0, 0.0)  # when it comes and when it has gone
        self._still: Pixels | None = None
        self._grain: NDArray[np.int8] | None = None

    def place(
        self,
        thing: str | Pixels,
        at: Point | None = None,
        angle: float | None = None,
        size: float | None = None,
        colour: str | Colour | None = None,
        variant: int = 0,
    ) -> Placed:
        """Put down a drawing by its name, or a picture: on a free spot and at a random angle, unless they are given."""
        size = SIZE if size is None else size
        if not SMALLEST <= size <= LARGEST:
            raise ValueError(f"a thing's size must be from {SMALLEST} to {LARGEST} pixels")
        if isinstance(thing, str):
            name, picture = thing, draw(thing, variant, None if colour is None else colour_of(colour))
        elif colour is not None or variant:
            raise ValueError("only a drawing can be given a colour or a variant")
        else:
            name, picture = None, cut_out(thing)
        upright = scaled(picture, size)
        with self._lock:
            if len(self._things) >= MOST_THINGS:
                raise ValueError(f"the table is full, with {MOST_THINGS} things; clear it")
            angle = float(self._random.uniform(0, 360)) if angle is None else _checked_angle(angle)
            sprite = turned(upright, angle)
            spot = self._free_spot(sprite) if at is None else _on_table(at)
            return self._put(Placed(next(self._ids), spot, angle, name, upright, sprite))

    def move(self, id: int, at: Point, angle: float | None = None) -> Placed:
        with self._lock:
            return self.put_back(self._thing(id), at, angle)

    def remove(self, id: int) -> Placed:
        with self._lock:
            self._still = None
            return self._things.pop(self._thing(id).id)

    def put_back(self, thing: Placed, at: Point, angle: float | None = None) -> Placed:
        """Put down a thing that was removed. It keeps its id."""
        angle = thing.angle if angle is None else _checked_angle(angle)
        with self._lock:
            return self._put(replace(thing, at=_on_table(at), angle=angle, sprite=turned(thing.upright, angle)))

    def clear(self) -> None:
        with self._lock:
            self._things.clear()
            self._still = None

    def things(self) -> list[Placed]:
        """The lowest first."""
        with self._lock:
            return list(self._things.values())

    def thing_at(self, point: Point, within: int = 0) -> Placed | None:
        """The topmost thing with a pixel at the point, or no farther from it than `within` either way."""
        spot = np.empty((2 * within + 1, 2 * within + 1), np.uint8)
        for thing in reversed(self.things()):
            mask = thing.mask()
            if mask[overlap(mask, spot, point)[0]].any():
                return thing
        return None

    def set_table(self, colour: str | Colour | None = None, light: float | None = None) -> None:
        """`light` scales the brightness of everything; 1 is normal."""
        if light is not None and not 0 <= light <= 4:
            raise ValueError("the light must be from 0 to 4, where 1 is normal")
        with self._lock:
            self._colour = self._colour if colour is None else colour_of(colour)
            self._light = self._light if light is None else light
            self._still = None

    def hand(self, seconds: float) -> None:
        """A hand sweeps over the table, from now on. Returns at once."""
        if not 0 < seconds <= 600:
            raise ValueError("the hand can stay for more than 0 and up to 600 s")
        self._hand = (time.monotonic(), time.monotonic() + seconds)

    def render(self) -> Pixels:
        """What the camera sees now."""
        with self._lock:
            if self._still is None:
                self._still = np.clip(_texture() + np.array(self._colour, np.int16), 0, 255).astype(np.uint8)
                for thing in self._things.values():
                    lay(self._still, thing.sprite, thing.at)
            if self._grain is None:
                noise = self._grain_random.standard_normal((HEIGHT + 64, WIDTH + 64, 3), np.float32)
                self._grain = np.rint(noise * GRAIN).astype(np.int8)
            x, y = self._grain_random.integers(64, size=2)
            picture, light, grain = self._still, self._light, self._grain[y : y + HEIGHT, x : x + WIDTH]
        (came, gone), now = self._hand, time.monotonic()
        if now < gone:
            picture = picture.copy()
            sweep = 0.5 - 0.3 * math.cos(2.5 * (now - came))
            lay(picture, scaled(draw_hand(), HAND_SIZE), (WIDTH * sweep, HEIGHT - 50))
        return cast(Pixels, cv2.addWeighted(picture, light, grain, 1, 0, dtype=cv2.CV_8U))

    def _thing(self, id: int) -> Placed:
        if id not in self._things:
            raise ValueError(f"there is no thing {id} on the table")
        return self._things[id]

    def _put(self, thing: Placed) -> Placed:
        self._things.pop(thing.id, None)  # so that it goes on top
        self._things[thing.id] = thing
        self._still = None
        return thing

    def _free_spot(self, sprite: Pixels) -> tuple[int, int]:
        taken = np.zeros((HEIGHT, WIDTH), np.uint8)
        for thing in self._things.values():
            if (pixels := cv2.findNonZero(thing.mask())) is not None:
                cv2.fillConvexPoly(taken, cv2.convexHull(pixels), (255,))
        taken[[0, -1]] = taken[:, [0, -1]] = 255
        cv2.dilate(taken, np.ones((2 * CLEARANCE + 1,) * 2, np.uint8), taken)
        shape = sprite[..., 3] > 0
        for x, y in self._random.integers((WIDTH, HEIGHT), size=(4000, 2)).tolist():
            there, part = overlap(taken, sprite, (x, y))
            if not taken[y, x] and shape[part].shape == shape.shape and not taken[there][shape].any():
                return x, y
        raise ValueError("the table has no free spot for a thing of that size; clear it, or give a smaller size")


@cache
def _texture() -> NDArray[np.int8]:
    """A faint speckle, as in a laminate. The arm's calibration needs some, to notice that the camera has moved."""
    speckle = cv2.GaussianBlur(np.random.default_rng(0).standard_normal((HEIGHT, WIDTH), np.float32), (0, 0), 1.5)
    return np.rint(speckle[..., None] * (TEXTURE / speckle.std())).astype(np.int8)


def _on_table(at: Point) -> tuple[int, int]:
    if not (0 <= at[0] <= WIDTH - 1 and 0 <= at[1] <= HEIGHT - 1):
        raise ValueError(f"{at[0]:g},{at[1]:g} is off the table, which is {WIDTH} by {HEIGHT} pixels")
    return round(at[0]), round(at[1])


def _checked_angle(angle: float) -> float:
    if not math.isfinite(angle):
        raise ValueError("the angle must be a number of degrees")
    return angle % 360
