"""What a segmenter makes of a frame: the things that may be in it, each outlined closely only when it is needed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from ..percepts import Box, Picture, Sighting, Table
from .shapes import Array, corners


@dataclass(eq=False)
class ObjectCandidate:
    box: Array  # roughly: left, top, right and bottom
    outline: Callable[[], Sighting | None]
    stands_out: bool = True  # so plainly one whole thing that it is listed even if it is unknown
    objectness: float = 1  # from 0 to 1: that it is one whole thing
    embedding: Array | None = None  # its mean token, then its colours: for a shortlist, before it is outlined

    @classmethod
    def of(cls, sighting: Sighting, embedding: Array | None = None) -> ObjectCandidate:
        return cls(corners(sighting.box), lambda: sighting, embedding=embedding)

    @property
    def is_outlined(self) -> bool:
        return "sighting" in vars(self)

    @cached_property
    def sighting(self) -> Sighting | None:
        """None if a closer look finds nothing."""
        outline, self.outline = self.outline, lambda: None  # which lets go of the frame
        return outline()


@dataclass(frozen=True, eq=False)
class Segmentation:
    frame: Picture
    table: Table | None
    candidates: list[ObjectCandidate]  # they may overlap, except those that stand out
    in_box: Callable[[Box], Sighting | None] | None = None  # outlines what fills a box
    _joined: dict[Box, ObjectCandidate] = field(default_factory=dict, init=False)

    def joined(self, box: Array, parts: list[ObjectCandidate]) -> list[ObjectCandidate]:
        """The one thing, if any, that a box and the parts beside it make."""
        if not parts or self.in_box is None:
            return []
        boxes = np.array([box, *(each.box for each in parts)]).clip(0, self.frame.shape[1::-1] * 2).astype(int)
        (left, top), (right, bottom) = boxes.min(axis=0)[:2].tolist(), boxes.max(axis=0)[2:].tolist()
        whole, objectness = (left, top, right - left, bottom - top), max(each.objectness for each in parts)
        made = ObjectCandidate(corners(whole), partial(self.in_box, whole), False, objectness)
        return [self._joined.setdefault(whole, made)]

    def objects(self) -> list[Sighting]:
        """Those that stand out, from the top of the frame down."""
        found = (candidate.sighting for candidate in self.candidates if candidate.stands_out)
        return sorted((sighting for sighting in found if sighting), key=lambda sighting: sighting.box[1::-1])
