"""Finding the objects in a frame."""

import numpy as np

from ..encoders.models import Models
from ..errors import Refused
from ..percepts import Picture, Point, Sighting, Table
from .survey import Piece, Survey

LEAST_RIM = 0.3  # a portrait has a background if one smooth surface makes up this share of its rim
LEAST_PART = 0.02  # of a portrait's largest piece: anything smaller is dirt


class Segmenter:
    def __init__(self, models: Models) -> None:
        self._models = models

    def objects(self, frame: Picture, table: Table | None = None) -> list[Sighting]:
        """Every object on the table, from the top of the frame down."""
        survey = Survey(frame, table)
        return [Sighting.cut(frame, *survey.outlined(piece)) for piece in survey.things()]

    def at(self, frame: Picture, point: Point, table: Table | None = None) -> Sighting:
        """The object at a point."""
        if not (0 <= point[0] < frame.shape[1] and 0 <= point[1] < frame.shape[0]):
            raise Refused("outside_picture", "that point is outside the picture; count pixels from its top left")
        for sighting in self.objects(frame, table):
            if sighting.covers(point):
                return sighting
        raise Refused("nothing_there", "there is only bare table at that point; choose a point on the object")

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
