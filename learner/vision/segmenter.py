"""What a segmenter is, and the simplest one."""

import numpy as np

from ..errors import Refused
from ..percepts import Mask, Picture, Prompt, Sighting, Table
from .plain_table import Piece, PlainTable
from .segmentation import ObjectCandidate, Segmentation

LEAST_RIM = 0.3  # a portrait has a background if one smooth surface makes up this share of its rim
BLANK = 8  # grey levels of grain, under which a picture with no piece in it shows nothing
LEAST_PART = 0.02  # of a portrait's largest piece: anything smaller is dirt


class Segmenter:
    """Needs no models, and so needs a plain or recorded table. Things that touch are one object."""

    def warm_up(self) -> None:
        """Load what the first frame would otherwise wait for."""

    def objects(self, frame: Picture, table: Table | None = None) -> list[Sighting]:
        """Every object that stands out, from the top of the frame down."""
        plain = PlainTable(frame, table)
        return [Sighting.cut(frame, *plain.outlined(piece)) for piece in plain.things()]

    def scene(self, frame: Picture, table: Table | None = None, before: Segmentation | None = None) -> Segmentation:
        """`before` is the last scene from the same camera. What has not changed since may be taken from it."""
        return Segmentation(frame, table, [ObjectCandidate.of(sighting) for sighting in self.objects(frame, table)])

    def outline(self, frame: Picture, prompt: Prompt, table: Table | None = None) -> Sighting:
        """The object that a person points at."""
        mask = self._prompted(frame, prompt.within(frame), table)
        if mask is None or not mask.any():
            cure = "choose a point on the object, or draw a box round it"
            raise Refused("nothing_there", f"there is only bare table or background at that point; {cure}")
        return Sighting.cut(frame, mask)

    def portrait(self, picture: Picture) -> Sighting:
        """The one thing that a picture shows: all that is not background, or all of it if none can be told."""
        return against_backdrop(picture, PlainTable(picture, portrait=True))

    def _prompted(self, frame: Picture, prompt: Prompt, table: Table | None) -> Mask | None:
        """Further clicks add or drop whole objects."""
        mask = np.zeros(frame.shape[:2], bool)
        if prompt.box is not None:
            x, y, width, height = prompt.box
            mask[y : y + height, x : x + width] = True
            things = [thing.over(frame) for thing in self.objects(frame, table)]
            inside = [thing for thing in things if (thing & mask).sum() > thing.sum() / 2]
            mask = mask & np.any(inside, axis=0) if inside else mask
        for point in filter(None, (prompt.at, *prompt.include, *prompt.exclude)):
            if (thing := self._at(frame, point, table)) is not None:
                mask = mask & ~thing if point in prompt.exclude else mask | thing
        return mask

    def _at(self, frame: Picture, point: tuple[int, int], table: Table | None) -> Mask | None:
        return PlainTable(frame, table).thing_at(point)


def against_backdrop(picture: Picture, plain: PlainTable) -> Sighting:
    pieces = plain.pieces()
    if not pieces and plain.backdrop.grain < BLANK:
        raise Refused("nothing_there", "the picture is blank; use one that shows the object")
    if not pieces or plain.backdrop.rim < LEAST_RIM:
        return Sighting.whole(picture)
    least = LEAST_PART * max(piece.area for piece in pieces)
    mask = np.zeros_like(plain.mask)
    for piece in pieces:
        if piece.area >= least:
            mask[piece.window] |= piece.mask
    return Sighting.cut(picture, *plain.outlined(Piece((0, 0, mask.shape[1], mask.shape[0]), mask)))
