"""A vector for each lesson, kept in one block of bytes so that all are compared at once."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

_FIRST_ROWS = 64
_AT_ONCE = 256  # rows that are turned into floats together, few enough to stay in the cache


class VectorIndex:
    """Adding and dropping take the same short time however many lessons there are."""

    def __init__(self, width: int) -> None:
        self.lessons: dict[int, list[int]] = {}  # of each word, oldest first
        self.word_of: dict[int, int] = {}
        self._rows: dict[int, int] = {}
        self._bytes = np.empty((_FIRST_ROWS, width), np.int8)
        self._scales = np.empty(_FIRST_ROWS, np.float32)
        self._labels = np.empty((_FIRST_ROWS, 2), np.int64)  # each row's lesson and word
        self._index: tuple[NDArray[np.int64], NDArray[np.int64]] | None = None

    def __len__(self) -> int:
        return len(self._rows)

    def vectors(self, rows: Any) -> NDArray[np.float32]:
        return self._bytes[rows] * self._scales[rows, None]

    def products(self, vector: NDArray[Any]) -> NDArray[np.float32]:
        """Of every row with the vector."""
        found = [self._bytes[rows].astype(np.float32) @ vector for rows in self._blocks()]
        return np.concatenate(found) * self._scales[: len(self)]

    def total(self, weights: NDArray[Any]) -> NDArray[np.float32]:
        """The weighted sum of the rows."""
        scaled = weights.astype(np.float32) * self._scales[: len(self)]
        return np.sum([scaled[rows] @ self._bytes[rows].astype(np.float32) for rows in self._blocks()], axis=0)

    @property
    def index(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The words in order, and each row's place among them."""
        if self._index is None:
            self._index = np.unique(self._labels[: len(self), 1], return_inverse=True)
        return self._index

    def rows(self, lessons: list[int]) -> list[int]:
        return [self._rows[lesson] for lesson in lessons]

    def add(self, lesson: int, word: int, vector: NDArray[Any]) -> None:
        row = len(self)
        if row == len(self._bytes):
            self._bytes, self._scales, self._labels = (_doubled(b) for b in (self._bytes, self._scales, self._labels))
        vector = np.asarray(vector, np.float32)
        self._scales[row] = scale = cv2.norm(vector, cv2.NORM_INF) / 127 or 1
        self._bytes[row] = np.rint(vector * (1 / scale))
        self._labels[row, 0], self._labels[row, 1] = lesson, word
        self._rows[lesson], self.word_of[lesson], self._index = row, word, None
        self.lessons.setdefault(word, []).append(lesson)
        self.lessons[word].sort()

    def drop(self, lesson: int) -> None:
        row, word, last = self._rows.pop(lesson), self.word_of.pop(lesson), len(self)
        if row != last:
            for block in (self._bytes, self._scales, self._labels):
                block[row] = block[last]
            self._rows[int(self._labels[row, 0])] = row
        self.lessons[word].remove(lesson)
        if not self.lessons[word]:
            del self.lessons[word]
        self._index = None

    def best(self, likeness: NDArray[Any]) -> NDArray[np.float32]:
        """For each word, the highest among its rows."""
        words, places = self.index
        best = np.full(len(words), -np.inf, np.float32)
        np.maximum.at(best, places, likeness)
        return best

    def _blocks(self) -> list[slice]:
        return [slice(start, min(start + _AT_ONCE, len(self))) for start in range(0, len(self), _AT_ONCE)]


def _doubled(block: NDArray[Any]) -> NDArray[Any]:
    larger = np.empty((2 * len(block), *block.shape[1:]), block.dtype)  # untouched pages take no memory
    larger[: len(block)] = block
    return larger
