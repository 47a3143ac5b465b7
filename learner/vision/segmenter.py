"""Finding the objects in a frame."""

from functools import partial

import numpy as np

from ..errors import Refused
from ..percepts import Mask, Picture, Point, Sighting, Table
from .clicks import clicked
from .shapes import grown, overlap, solidity, without_pinholes
from .survey import Piece, Survey

LEAST_RIM = 0.3  # a portrait has a background if one smooth surface makes up this share of its rim
LEAST_PART = 0.02  # of a portrait's largest piece: anything smaller is dirt
LARGEST_THING = 0.24  # of the frame: a larger piece may be a board or a mat
ON_A_BOARD = 0.3  # and is, if the thing that was clicked makes up less of it than this
SOLID = 0.68  # a more open shape, such as the handles of scissors, is likelier to be part of a thing
MOST_TOUCHING, FAIR_SIZE = 3, 0.18  # things into which one piece is parted, and the least share of each


class Segmenter:
    def objects(self, frame: Picture, table: Table | None = None) -> list[Sighting]:
        """Every object on the table, from the top of the frame down. Things that touch are one object."""
        survey = Survey(frame, table)
        return [Sighting.cut(frame, *survey.outlined(piece)) for piece in survey.things()]

    def at(self, frame: Picture, point: Point, table: Table | None = None) -> Sighting:
        """The object at a point, apart from any that it touches."""
        if not (0 <= point[0] < frame.shape[1] and 0 <= point[1] < frame.shape[0]):
            raise Refused("outside_picture", "that point is outside the picture; count pixels from its top left")
        survey = Survey(frame, table)
        mask = _chosen(frame, point, survey.thing_at(point), survey.backdrop.is_clean)
        if mask is None or not survey.differs_within(mask):
            raise Refused("nothing_there", "there is only bare table at that point; choose a point on the object")
        return Sighting.cut(frame, mask)

    def portrait(self, picture: Picture) -> Sighting:
        """The one thing that a picture shows: all that is not background, or all of it if none can be told."""
        survey = Survey(picture, portrait=True)
        pieces = survey.pieces()
        if not pieces and survey.backdrop.grain < 8:
            raise Refused("nothing_there", "the picture is blank; use one that shows the object")
        if not pieces or survey.backdrop.rim < LEAST_RIM:
            return Sighting(picture, np.ones(picture.shape[:2], bool))
        least = LEAST_PART * max(piece.area for piece in pieces)
        mask = np.zeros_like(survey.mask)
        for piece in pieces:
            if piece.area >= least:
                mask[piece.window] |= piece.mask
        return Sighting.cut(picture, *survey.outlined(Piece((0, 0, mask.shape[1], mask.shape[0]), mask)))


def _chosen(frame: Picture, point: Point, piece: Mask | None, clean: bool) -> Mask | None:
    """The network tells one thing from the next. On a `clean` table the piece that differs from it has finer edges."""
    masks = clicked(frame, point)
    best = masks[0] if masks else None
    if piece is None:
        return best
    whole = without_pinholes(piece, piece.size)
    if whole.mean() > LARGEST_THING and (best is None or best.sum() < ON_A_BOARD * whole.sum()):
        return best
    if clean or best is None:
        return next((mask for mask in masks if _is_one_of_several(frame, mask, piece)), piece)
    return best


def _is_one_of_several(frame: Picture, mask: Mask, piece: Mask) -> bool:
    """Whether further clicks account for the rest of the piece with a few other things, each of a fair size."""
    rest, thing = piece, mask
    for count in range(MOST_TOUCHING):
        if (thing & rest).sum() < max(FAIR_SIZE * piece.sum(), 0.8 * (thing & piece).sum()):
            return False
        if solidity(thing & piece) < SOLID:
            return False
        rest = rest & ~grown(thing, 5)
        if rest.sum() < FAIR_SIZE / 2 * piece.sum():
            return count > 0
        if not (others := clicked(frame, Sighting(frame, rest).centre)):
            return False
        thing = max(others, key=partial(overlap, rest))
    return False
