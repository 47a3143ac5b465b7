"""Background subtraction on a plain or recorded table: the pieces that differ from it, outlined to the pixel."""

from dataclasses import dataclass
from math import ceil

import cv2
import numpy as np

from ..percepts import Box, Mask, Picture, Point, Table
from .backdrop import Backdrop
from .foreground import foreground
from .shapes import grown, rim_of, shrunk, square, without_pinholes

LONGEST_SIDE = 400  # a frame is shrunk by a whole factor until it fits
SMALLEST = 1 / 5000  # of the frame: anything smaller is a speck
GAP = 3  # working pixels: parts nearer than this are one thing
FAIR_PART = 0.1  # of a mask, that differs from the table if it is of a new thing
LEAST_CLEAR = 0.3  # of a piece; if finer edges leave less, it is too faint for them
ALONG_RIM = 0.6, 12  # a wall meets the rim for this share of the frame's side, or the root of so many of its areas
FIXTURE = 5, 0.93  # the least spread of a fixture's pattern, in grey levels, and its correlation with the record


@dataclass(frozen=True, eq=False)
class Piece:
    """One thing, in working pixels."""

    box: Box
    mask: Mask  # fills the box

    @property
    def window(self) -> tuple[slice, slice]:
        x, y, width, height = self.box
        return np.s_[y : y + height, x : x + width]

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))


class PlainTable:
    def __init__(self, frame: Picture, table: Table | None = None, portrait: bool = False) -> None:
        x, y, width, height = table.region if table else (0, 0, *frame.shape[1::-1])
        self._corner, self._shape = (x, y), frame.shape[:2]
        self._frame = frame[y : y + height, x : x + width]
        self._step = min(ceil(max(frame.shape[:2]) / LONGEST_SIDE), *self._frame.shape[:2])
        self._picture = self._small(self._frame)
        self._empty = self._small(table.empty[y : y + height, x : x + width]) if table else None
        self._smallest = max(2, SMALLEST * frame.shape[0] * frame.shape[1] / self._step**2)
        self.backdrop = Backdrop.of(self._picture, self._empty, portrait)
        self.mask = foreground(self._picture, self.backdrop, recorded=table is not None)

    def pieces(self) -> list[Piece]:
        """Everything that is not table, from the top down."""
        joined = grown(self.mask, GAP).view(np.uint8)
        outlines, family = cv2.findContours(joined, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        found = []
        for index, outline in enumerate(outlines):
            x, y, width, height = cv2.boundingRect(outline)
            if family[0, index, 3] < 0 and width * height > 2 * self._smallest:
                own = np.zeros((height, width), np.uint8)
                cv2.drawContours(own, outlines, index, (1,), cv2.FILLED, hierarchy=family, maxLevel=1, offset=(-x, -y))
                found.append(
                    Piece((x, y, width, height), own.view(np.bool_) & self.mask[y : y + height, x : x + width])
                )
        return sorted((piece for piece in found if piece.area >= self._smallest), key=lambda piece: piece.box[1::-1])

    def things(self) -> list[Piece]:
        """The pieces that lie on the table."""
        is_scenery = self._is_beyond_table if self._empty is None else self._was_there
        return [piece for piece in self.pieces() if not is_scenery(piece)]

    def thing_at(self, point: Point) -> Mask | None:
        """The mask, over the whole frame, of the thing that covers a point or has it in one of its gaps."""
        x, y = ((along - start) // self._step for along, start in zip(point, self._corner, strict=True))
        for piece in self.things():
            left, top, width, height = piece.box
            if 0 <= x - left < width and 0 <= y - top < height and grown(piece.mask, 3)[y - top, x - left]:
                own, (left, top) = self.outlined(piece)
                mask = np.zeros(self._shape, bool)
                mask[top : top + own.shape[0], left : left + own.shape[1]] = own
                return mask
        return None

    def differs_within(self, mask: Mask) -> bool:
        """Whether a fair part of a mask of the whole frame is not table, or lies within what is not."""
        (x, y), (height, width), step = self._corner, self.mask.shape, self._step
        inside = mask[y::step, x::step][:height, :width]
        return (
            np.count_nonzero(inside & without_pinholes(self.mask, self.mask.size / 8))
            >= FAIR_PART * np.count_nonzero(mask) / step**2
        )

    def outlined(self, piece: Piece) -> tuple[Mask, tuple[int, int]]:
        """A piece's mask in the frame's pixels, with its top left. An edge lies where half its contrast is reached."""
        step = self._step
        x, y, width, height = (step * value for value in piece.box)
        coarse = cv2.resize(piece.mask.view(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST).view(np.bool_)
        bare = cv2.resize(self.backdrop.picture[piece.window], (width, height))
        blue, green, red = cv2.split(cv2.absdiff(self._frame[y : y + height, x : x + width], bare))
        contrast = cv2.max(cv2.max(blue, green), red)
        past_half = cv2.addWeighted(contrast, 1, cv2.dilate(contrast, square(3)), -0.5, 0) > 0
        clear = past_half & (contrast > 3 + 3 * self.backdrop.grain + 2 * self.backdrop.tint)
        mask = shrunk(coarse, 2 * step + 1) | (clear & grown(coarse, step | 1))
        if np.count_nonzero(mask) < LEAST_CLEAR * np.count_nonzero(coarse):
            mask = coarse
        return without_pinholes(mask, 5 * step**2), (x + self._corner[0], y + self._corner[1])

    def _small(self, picture: Picture) -> Picture:
        height, width = (side // self._step for side in picture.shape[:2])
        whole = picture[: height * self._step, : width * self._step]
        return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)

    def _is_beyond_table(self, piece: Piece) -> bool:
        """The floor or a wall runs along the frame's rim, where a thing that the frame cuts only crosses it."""
        whole = np.zeros_like(self.mask)
        whole[piece.window] = piece.mask
        contact = np.count_nonzero(rim_of(whole))
        return bool(contact > ALONG_RIM[0] * min(whole.shape) or contact**2 > ALONG_RIM[1] * piece.area)

    def _was_there(self, piece: Piece) -> bool:
        """A fixture can answer a change of light unlike the table does, but it keeps its pattern."""
        assert self._empty is not None
        around = grown(piece.mask, 5)
        now, before = (picture[piece.window][around].sum(axis=1) / 3 for picture in (self._picture, self._empty))
        return bool(min(now.std(), before.std()) > FIXTURE[0] and np.corrcoef(now, before)[0, 1] > FIXTURE[1])
