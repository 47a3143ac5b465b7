"""Keeping sight of one thing while a person turns it, and choosing the views that are worth learning."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ...learner.errors import Refused
from ...learner.percepts import Prompt, Sighting, Table
from ...learner.vision.segmenter import Segmenter
from ...learner.vision.shapes import box_overlaps, corners
from .appearance import Appearance, is_undisturbed
from .views import View, cut_off

MOST_VIEWS = 6
UNLIKE = 12.0  # the mean difference of two thumbnails, in levels of 255, at which a view is another one
THUMBNAIL = 16
COLOUR_STEP, AREA_STEP = 12.0, 1.7  # the most by which the thing may differ from its last view
AREA_IN_ALL = 4.0  # and its area from the first


class Turning:
    def __init__(self, first: Sighting, view: View) -> None:
        self.sightings = [first]
        self._start = view
        self._first = self._last = Appearance.of(first)

    def add(self, segmenter: Segmenter, view: View, table: Table | None) -> None:
        """A frame in which the thing is hidden, or cannot be told for sure, adds nothing."""
        if view.size != self._start.size or is_undisturbed(self.sightings[-1], view.picture):
            return
        for found in self._candidates(segmenter, view, table):
            if self._is_it(sighting := replace(found, scale=view.scale), appearance := Appearance.of(sighting)):
                self.sightings.append(sighting)
                self._last = appearance
                return

    def _candidates(self, segmenter: Segmenter, view: View, table: Table | None) -> Iterator[Sighting]:
        """What is at its last place, and then the things that stand out near there."""
        last = replace(self.sightings[-1], scale=1)
        with suppress(Refused):
            yield segmenter.outline(view.picture, Prompt(last.centre), table)
        near = corners(last.box) + max(last.box[2:]) / 2 * np.array([-1, -1, 1, 1])
        candidates = [each for each in segmenter.scene(view.picture, table).candidates if each.stands_out]
        overlaps = box_overlaps(near[None], np.array([each.box for each in candidates]).reshape(-1, 4))[0]
        for index in np.argsort(-overlaps)[:2]:
            if overlaps[index] > 0 and (sighting := candidates[index].sighting):
                yield sighting

    def _is_it(self, sighting: Sighting, appearance: Appearance) -> bool:
        size = self._start.size
        return (
            appearance.colour_gap(self._last) < COLOUR_STEP
            and 1 / AREA_STEP < appearance.area / self._last.area < AREA_STEP
            and 1 / AREA_IN_ALL < appearance.area / self._first.area < AREA_IN_ALL
            and (not cut_off(sighting, size) or cut_off(self.sightings[0], size))
            and not is_undisturbed(sighting, self._start.picture)  # a neighbour, or the table
        )


def unlike_views(sightings: Sequence[Sighting]) -> list[Sighting]:
    """The first, and then each time the one that is least like any of those chosen."""
    thumbnails = np.array([_thumbnail(sighting) for sighting in sightings])
    chosen, gaps = [0], np.full(len(sightings), np.inf)
    while len(chosen) < MOST_VIEWS:
        gaps = np.minimum(gaps, np.abs(thumbnails - thumbnails[chosen[-1]]).mean(axis=(1, 2, 3)))
        if gaps.max() < UNLIKE:
            break
        chosen.append(int(gaps.argmax()))
    return [sightings[index] for index in sorted(chosen)]


def _thumbnail(sighting: Sighting) -> NDArray[np.float32]:
    """Its colours and its mask, without its place or size."""
    x, y, width, height = cv2.boundingRect(sighting.mask.view(np.uint8))
    side = max(width, height)
    cut_out = np.dstack([sighting.picture, np.full(sighting.mask.shape, 255, np.uint8)]) * sighting.mask[..., None]
    left, top = (side - width) // 2, (side - height) // 2
    square = np.pad(
        cut_out[y : y + height, x : x + width], ((top, side - height - top), (left, side - width - left), (0, 0))
    )
    return cv2.resize(square, (THUMBNAIL, THUMBNAIL), interpolation=cv2.INTER_AREA).astype(np.float32)
