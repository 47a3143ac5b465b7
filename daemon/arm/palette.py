"""The colours that a word's lessons show: a second witness, before the arm moves on a name.

An engine rightly takes a blue cup for a cup. So it may also take a box for a cube of another colour, or two things that
touch for one of them.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial import KDTree

from ...learner.percepts import Array, Mask, Sighting
from ...learner.vision.colours import tints
from ...learner.vision.shapes import grown, shrunk
from .overhead import thickness

SIDE = 96  # sightings are judged at this size
SAMPLES, FEWEST = 150, 3  # of a lesson's pixels; a colour that fewer of them have is a fringe or a highlight
ALIKE = 0.08, 0.08, 0.9  # the gaps in `tints` at which two colours differ. The last allows for a face in shadow
THINNEST = 0.25  # of an outline's thickness: a thinner patch of another colour is a rim, a glint or print
STRANGE = 0.2  # of an outline; with more in other colours, it is not simply the thing that was taught
LEAST_PART = 0.15  # of an outline, for the rest to be worth naming
UNLIKE = 0.5  # of each of two lessons, in colours that the other lacks


class Palette:
    def __init__(self, lessons: Iterable[Sighting]) -> None:
        self._lessons = [(_colours(small), _ground(small)) for small in (each.shrunk(SIDE) for each in lessons)]

    def suits(self, sighting: Sighting) -> bool:
        return bool(self._strange(sighting).sum() < STRANGE * sighting.mask.sum())

    def part(self, sighting: Sighting) -> Sighting | None:
        """The largest piece of it that is in these colours."""
        rest = _thick(sighting.mask & ~self._strange(sighting), sighting.mask)
        count, pieces, stats, _ = cv2.connectedComponentsWithStats(rest.view(np.uint8))
        areas = stats[1:, cv2.CC_STAT_AREA]
        if count == 1 or areas.max() < LEAST_PART * sighting.mask.sum():
            return None
        return replace(sighting, mask=pieces == 1 + areas.argmax())

    @cached_property
    def is_varied(self) -> bool:
        """Whether the word was taught on things of unlike colours, so that a new colour says nothing against it."""
        (last, ground), *others = self._lessons[::-1]
        return any(
            min(_lacks(_relit(last, ground, its), own).mean(), _lacks(_relit(own, its, ground), last).mean()) > UNLIKE
            for own, its in others
        )

    def _strange(self, sighting: Sighting) -> Mask:
        small = sighting.shrunk(SIDE)
        known = np.vstack([_relit(colours, ground, _ground(small)) for colours, ground in self._lessons])
        strange = np.zeros(small.mask.shape, np.uint8)
        strange[small.mask] = 255 * _lacks(known, small.picture[small.mask])
        return _thick(sighting.mask & (cv2.resize(strange, sighting.mask.shape[::-1]) > 127), sighting.mask)


def _colours(lesson: Sighting) -> Array:
    inner = shrunk(lesson.mask, 3)
    pixels = lesson.picture[inner if inner.any() else lesson.mask]
    pixels = pixels[np.linspace(0, len(pixels) - 1, SAMPLES).astype(int)].astype(np.float32)
    shared = KDTree(places := _places(pixels)).query_ball_point(places, 0.5, return_length=True)
    return np.asarray(pixels[shared >= min(FEWEST, shared.max())])


def _ground(sighting: Sighting) -> Array:
    """The colour around it, which tells of the lamp if the table is the same."""
    around = sighting.picture[~grown(sighting.mask, 3)]
    return np.asarray(np.median(around, axis=0) + 10 if around.size else np.full(3, 128), np.float32)


def _relit(colours: Array, then: Array, now: Array) -> Array:
    """As they were, and as they would be under the lamp that turned the ground from one colour to the other."""
    return np.vstack([colours, (colours * now / then).clip(0, 255)])


def _lacks(known: Array, pixels: Array) -> Mask:
    return np.asarray(KDTree(_places(known)).query(_places(pixels), distance_upper_bound=1)[0] > 1)


def _places(pixels: Array) -> Array:
    return np.asarray(tints(pixels.astype(np.float32)) / ALIKE)


def _thick(mask: Mask, whole: Mask) -> Mask:
    side = round(THINNEST * thickness(whole)) | 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    core = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, disc)
    return mask & grown(core > 0, side // 2 | 1)  # with its corners
