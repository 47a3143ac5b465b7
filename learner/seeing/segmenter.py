"""Finding the objects in a frame."""

import cv2
import numpy as np

from ..encoders.models import Models
from ..errors import Refused
from ..percepts import Mask, Picture, Point, Sighting, Table


class Segmenter:
    def __init__(self, models: Models) -> None:
        self._models = models

    def objects(self, frame: Picture, table: Table | None = None) -> list[Sighting]:
        """Every object on the table, in a stable order."""
        mask = _foreground(frame)
        if table is not None:
            x, y, width, height = table.region
            inside = np.zeros_like(mask)
            inside[y : y + height, x : x + width] = True
            mask &= inside & (cv2.absdiff(frame, table.empty).max(axis=2) > 20)
        joined = cv2.dilate(mask.view(np.uint8), np.ones((5, 5), np.uint8))
        count, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
        return [Sighting.cut(frame, mask & (labels == i)) for i in range(1, count) if stats[i, 4] > mask.size / 1500]

    def at(self, frame: Picture, point: Point, table: Table | None = None) -> Sighting:
        """The object at a point."""
        if not (0 <= point[0] < frame.shape[1] and 0 <= point[1] < frame.shape[0]):
            raise Refused("outside_picture", "that point is outside the picture; count pixels from its top left")
        for sighting in self.objects(frame, table):
            if sighting.covers(point):
                return sighting
        raise Refused("nothing_there", "there is only bare table at that point; choose a point on the object")

    def portrait(self, picture: Picture) -> Sighting:
        """The one thing that a picture shows."""
        if np.ptp(picture, axis=(0, 1)).max() < 12:
            raise Refused("nothing_there", "the picture is blank; use one that shows the object")
        mask = _foreground(picture)
        return Sighting.cut(picture, mask if mask.any() else ~mask)


def _foreground(frame: Picture) -> Mask:
    border = np.concatenate([frame[0], frame[-1], frame[:, 0], frame[:, -1]])
    colour = np.median(border, axis=0)
    return np.asarray(~cv2.inRange(cv2.blur(frame, (3, 3)), colour - 25, colour + 25) > 0)
