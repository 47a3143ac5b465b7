"""Finding the objects in a frame."""

import cv2
import numpy as np

from ..errors import Refused
from ..percepts import Mask, Picture, Point, Sighting, Table
from .clicks import clicked
from .shapes import grown, overlap, shrunk
from .survey import Piece, Survey

LEAST_RIM = 0.3  # a portrait has a background if one smooth surface makes up this share of its rim
LEAST_PART = 0.02  # of a portrait's largest piece: anything smaller is dirt
AGREED = 0.8  # the overlap at which the network and the table's colour have found the same thing
LARGEST_THING = 0.2  # of the frame: a larger piece in which the network sees nothing is a board or a mat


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
        return Sighting.cut(picture, *survey.outlined(Piece((0, 0, *mask.shape[::-1]), mask)))


def _chosen(frame: Picture, point: Point, piece: Mask | None, clean: bool) -> Mask | None:
    """The network tells one thing from the next. On a `clean` table the piece that differs from it has finer edges."""
    mask = clicked(frame, point, piece if clean else None)
    if piece is None:
        return mask
    if mask is None:
        return piece if piece.mean() < LARGEST_THING else None
    if not clean:
        return mask
    if overlap(mask, piece) > AGREED:
        return piece
    # A click on the thickest part of the rest shows whether that is another thing, or more of this one.
    rest = piece & ~grown(mask, 5)
    _, thickness, _, where = cv2.minMaxLoc(cv2.distanceTransform(rest.view(np.uint8), cv2.DIST_L2, 3))
    other = clicked(frame, (where[0], where[1]), piece) if thickness > 4 else None
    if other is None or (other & mask).sum() > 0.3 * min(other.sum(), mask.sum()):
        return piece
    own = piece & (~grown(other, 3) | mask) & grown(mask, 9)
    return own if shrunk(own, 3).any() else mask
