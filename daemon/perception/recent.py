"""Keeping sightings and questions for a few minutes, in bounded memory."""

import copy
import time
import weakref
from collections import OrderedDict
from dataclasses import replace
from typing import Protocol

import cv2
import numpy as np

from ...learner import media
from ...learner.learner import LESSON_SIDE
from ...learner.percepts import Sighting

MOST_WHOLE_BYTES = 8 * 2**20  # past this, the oldest are compressed
MOST_BYTES = 56 * 2**20  # and past this they go early: about a thousand photographs, or ten thousand camera crops
ENTRY_BYTES = 2000

# A question and its object hold one sighting, which is then compressed once.
_files: weakref.WeakKeyDictionary[Sighting, tuple[bytes, bytes]] = weakref.WeakKeyDictionary()


class Sighted(Protocol):
    sighting: Sighting


class Held[S: Sighted]:
    """Something with a sighting, whose picture can be compressed while it waits."""

    def __init__(self, seen: S) -> None:
        self._original = weakref.ref(seen)
        self._held: tuple[S, tuple[bytes, bytes] | None] = seen, None

    @property
    def seen(self) -> S:
        held, files = self._held
        if (original := self._original()) is not None or files is None:
            return original or held
        picture, mask = (cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_UNCHANGED) for file in files)
        return _with_pixels(held, cv2.resize(picture, mask.shape[::-1], interpolation=cv2.INTER_CUBIC), mask > 0)

    @property
    def size(self) -> int:
        held, files = self._held
        return ENTRY_BYTES + held.sighting.picture.nbytes + held.sighting.mask.nbytes + sum(map(len, files or ()))

    def compress(self) -> None:
        seen, files = self._held
        if files is None:
            if (sighting := seen.sighting) not in _files:
                _files[sighting] = media.jpeg(sighting.shrunk(LESSON_SIDE).picture), media.png(sighting.mask.view("u1"))
            self._held = _with_pixels(seen, np.empty(0, np.uint8), np.empty(0, bool)), _files[sighting]


def _with_pixels[S: Sighted](seen: S, picture: np.ndarray, mask: np.ndarray) -> S:
    other = copy.copy(seen)
    other.sighting = replace(seen.sighting, picture=picture, mask=mask)
    return other


class Recent[H: Held]:
    def __init__(self, minutes: float) -> None:
        self.minutes = minutes
        self._items: OrderedDict[int, tuple[H, float, int]] = OrderedDict()  # with when it was kept, and its size
        self._whole: dict[int, int] = {}  # the sizes of those that are not compressed, oldest first
        self._bytes = 0

    def keep(self, number: int, item: H) -> None:
        """Add an item, or start its time again."""
        self._drop(number)
        self._items[number] = item, time.monotonic(), item.size
        self._whole[number] = item.size
        self._bytes += item.size
        while (oldest := next(iter(self._items))) != number and (self._bytes > MOST_BYTES or not self.get(oldest)):
            self._drop(oldest)
        while len(self._whole) > 1 and sum(self._whole.values()) > MOST_WHOLE_BYTES:
            self._compress(next(iter(self._whole)))

    def get(self, number: int) -> H | None:
        item, kept_at, _ = self._items.get(number, (None, 0, 0))
        return item if time.monotonic() - kept_at <= 60 * self.minutes else None

    def _compress(self, number: int) -> None:
        item, kept_at, _ = self._items[number]
        item.compress()
        self._items[number] = item, kept_at, item.size
        self._bytes += item.size - self._whole.pop(number)

    def _drop(self, number: int) -> None:
        self._whole.pop(number, None)
        self._bytes -= self._items.pop(number, (None, 0, 0))[2]
