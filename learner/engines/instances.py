"""The stored instances of the papers' engines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Instances:
    """One row for each lesson, oldest first, in named columns of arrays."""

    def __init__(self) -> None:
        self.lessons = np.zeros(0, np.int64)
        self.words = np.zeros(0, np.int64)
        self._columns: dict[str, NDArray[Any]] = {}

    def __len__(self) -> int:
        return len(self.lessons)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column][: len(self)]

    def add(self, lesson: int, word: int, **row: Any) -> None:
        count = len(self)
        for name, value in row.items():
            cell = np.asarray(value)
            column = self._columns.get(name, cell[None][:0])
            if len(column) == count:  # doubling keeps a rebuild from copying every row for every lesson
                column = np.concatenate([column, np.zeros((count + 1, *cell.shape), cell.dtype)])
            column[count] = cell
            self._columns[name] = column
        self.lessons, self.words = np.append(self.lessons, lesson), np.append(self.words, word)

    def remove(self, lesson: int) -> int:
        """Drop a lesson, and return its word."""
        row = self.lessons.tolist().index(lesson)
        word = int(self.words[row])
        self._columns = {name: np.delete(column, row, axis=0) for name, column in self._columns.items()}
        self.lessons, self.words = np.delete(self.lessons, row), np.delete(self.words, row)
        return word

    def rows_of(self, word: int) -> NDArray[np.intp]:
        return np.flatnonzero(self.words == word)

    def categories(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The words in order, and each row's place among them."""
        words, places = np.unique(self.words, return_inverse=True)
        return words, places
