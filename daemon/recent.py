"""Keeping sightings and questions for a few minutes, in bounded memory."""

import time
from collections import OrderedDict
from typing import Generic, TypeVar

from ..learner.percepts import Sighting

T = TypeVar("T")
MOST_BYTES = 24 * 2**20
MOST_ITEMS = 500


class Recent(Generic[T]):
    def __init__(self, minutes: float) -> None:
        self.minutes = minutes
        self._items: OrderedDict[int, tuple[T, float, int]] = OrderedDict()
        self._bytes = 0

    def keep(self, number: int, item: T, sighting: Sighting) -> None:
        """Add an item, or start its time again."""
        self._drop(number)
        self._items[number] = item, time.monotonic(), sighting.picture.nbytes + sighting.mask.nbytes
        self._bytes += self._items[number][2]
        while (self._bytes > MOST_BYTES or len(self._items) > MOST_ITEMS) and len(self._items) > 1:
            self._drop(next(iter(self._items)))

    def get(self, number: int) -> T | None:
        item, kept_at, _ = self._items.get(number, (None, 0, 0))
        return item if time.monotonic() - kept_at <= 60 * self.minutes else None

    def _drop(self, number: int) -> None:
        self._bytes -= self._items.pop(number, (None, 0, 0))[2]
