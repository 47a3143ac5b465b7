"""What the robot sees and hears."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from .errors import Refused

type Array = NDArray[Any]
type Picture = NDArray[Any]  # uint8, height x width x 3, in OpenCV's blue-green-red order
type Mask = NDArray[np.bool_]
type Sound = NDArray[np.float32]  # mono at RATE, within -1..1
type Point = tuple[int, int]  # x, y from the top left
type Size = tuple[int, int]  # width, height
type Box = tuple[int, int, int, int]  # x, y, width, height

RATE = 16_000
SMALLEST_BOX = 4
MARGIN = 0.12  # the table kept around an object, as a share of its longer side


class Shrunk(NamedTuple):
    """A picture that may have been made smaller."""

    picture: Picture
    size: Size  # that it had

    @property
    def scale(self) -> float:
        return max(self.size) / max(self.picture.shape[:2])


@dataclass(frozen=True, eq=False)
class Sighting:
    """One object in one frame. `box`, `centre` and `outline` are in the frame's pixels."""

    picture: Picture  # the object with a margin of its surroundings
    mask: Mask  # which pixels of `picture` are the object; never empty
    origin: Point = (0, 0)  # the top left of `picture` in the frame as it was segmented
    scale: float = 1.0  # pixels of the original frame per pixel here; above 1 where a large frame was shrunk

    @classmethod
    def cut(cls, frame: Picture, mask: Mask, corner: Point = (0, 0)) -> Sighting:
        """Cut an object out of a frame. `mask` may cover just a part of the frame, starting at `corner`."""
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(mask).view(np.uint8))
        inside = mask[y : y + height, x : x + width]
        x, y = x + corner[0], y + corner[1]
        margin = max(4, round(MARGIN * max(width, height)))
        left, top = max(0, x - margin), max(0, y - margin)
        picture = frame[top : y + height + margin, left : x + width + margin].copy()
        own = np.zeros(picture.shape[:2], bool)
        own[y - top : y - top + height, x - left : x - left + width] = inside
        return cls(picture, own, (left, top))

    @classmethod
    def whole(cls, picture: Picture) -> Sighting:
        return cls(picture, np.ones(picture.shape[:2], bool))

    @cached_property
    def box(self) -> Box:
        x, y, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        return *self._in_frame(x, y), round(width * self.scale), round(height * self.scale)

    @cached_property
    def centre(self) -> Point:
        """The point deepest inside the object, so that it is on a ring or a horseshoe too."""
        depth = cv2.distanceTransform(np.pad(self.mask, 1).view(np.uint8), cv2.DIST_L2, 3)
        x, y = cv2.minMaxLoc(depth)[3]
        return self._in_frame(x - 1, y - 1)

    @cached_property
    def outline(self) -> list[Point]:
        contours, _ = cv2.findContours(self.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 1.0, True)
        return [self._in_frame(x, y) for x, y in corners[:, 0].tolist()]

    def covers(self, point: Point) -> bool:
        x, y = int(point[0] / self.scale) - self.origin[0], int(point[1] / self.scale) - self.origin[1]
        return 0 <= y < self.mask.shape[0] and 0 <= x < self.mask.shape[1] and bool(self.mask[y, x])

    def over(self, frame: Picture) -> Mask:
        """Its mask, over the whole of the frame that it was cut from."""
        mask, (x, y), (height, width) = np.zeros(frame.shape[:2], bool), self.origin, self.mask.shape
        mask[y : y + height, x : x + width] = self.mask
        return mask

    def shrunk(self, side: int) -> Sighting:
        """The same sighting, with a picture at most `side` pixels long."""
        factor = side / max(self.mask.shape)
        if factor >= 1:
            return self
        size = [max(1, round(length * factor)) for length in self.mask.shape[::-1]]
        share = cv2.resize(self.mask.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        picture = cv2.resize(self.picture, size, interpolation=cv2.INTER_AREA)
        origin = round(self.origin[0] * factor), round(self.origin[1] * factor)
        return Sighting(picture, share >= share.max() / 2, origin, self.scale / factor)

    def _in_frame(self, x: int, y: int) -> Point:
        return round((x + self.origin[0]) * self.scale), round((y + self.origin[1]) * self.scale)


@dataclass(frozen=True)
class Prompt:
    """How a person points at a thing: by a click or a box, and perhaps by further clicks on parts to add or drop."""

    at: Point | None = None
    box: Box | None = None
    include: tuple[Point, ...] = ()
    exclude: tuple[Point, ...] = ()

    def __bool__(self) -> bool:
        return self != Prompt()

    def within(self, picture: Picture, size: Size | None = None) -> Prompt:
        """Checked against a picture, and in its pixels. `size` is what it had before it was shrunk."""
        width, height = size or picture.shape[1::-1]
        if self.at is None and self.box is None:
            raise Refused(
                "bad_request", "points to include or exclude need a thing; give --at X,Y or --box X,Y,W,H too"
            )
        last, scale = (picture.shape[1] - 1, picture.shape[0] - 1), Shrunk(picture, (width, height)).scale

        def shrunk(x: int, y: int) -> Point:
            if not (0 <= x < width and 0 <= y < height):
                where = f"{x},{y} is outside the {width}x{height} picture"
                raise Refused("outside_picture", f"{where}; count pixels from its top left")
            return min(int(x / scale), last[0]), min(int(y / scale), last[1])

        box = None
        if self.box is not None:
            x, y, across, down = self.box
            if min(across, down) < SMALLEST_BOX:
                raise Refused("bad_box", f"a box is X,Y,WIDTH,HEIGHT, and at least {SMALLEST_BOX} pixels each way")
            if x >= width or y >= height or x + across <= 0 or y + down <= 0:
                where = f"the box is outside the {width}x{height} picture"
                raise Refused("outside_picture", f"{where}; count pixels from its top left")
            left, top = shrunk(max(x, 0), max(y, 0))
            right, bottom = shrunk(min(x + across, width) - 1, min(y + down, height) - 1)
            across, down = max(right - left + 1, SMALLEST_BOX), max(bottom - top + 1, SMALLEST_BOX)
            box = max(0, min(left, last[0] + 1 - across)), max(0, min(top, last[1] + 1 - down)), across, down
        include, exclude = (tuple(shrunk(*point) for point in points) for points in (self.include, self.exclude))
        return Prompt(self.at and shrunk(*self.at), box, include, exclude)


@dataclass(frozen=True, eq=False)
class Table:
    """The part of the frame to watch, and how the whole frame looked with nothing on the table."""

    region: Box
    empty: Picture
