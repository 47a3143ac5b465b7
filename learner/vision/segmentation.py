"""What a segmenter makes of a frame: the things that may be in it, each outlined closely only when it is needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..percepts import Array, Picture, Sighting, Table
from .shapes import corners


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

    def objects(self) -> list[Sighting]:
        """Those that stand out, from the top of the frame down."""
        found = (candidate.sighting for candidate in self.candidates if candidate.stands_out)
        return sorted((sighting for sighting in found if sighting), key=lambda sighting: sighting.box[1::-1])
