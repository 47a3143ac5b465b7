"""Keeping each classifier's record, and choosing by it."""

import numpy as np
from numpy.typing import NDArray

from .classifiers import BASE
from .combinations import COMBINATIONS
from .spaces import Array

CLASSIFIERS = [*COMBINATIONS, *BASE]  # of equally successful ones, the earlier is chosen
WINDOW = 50


class Metacognition:
    def __init__(self) -> None:
        self.success = np.zeros(len(CLASSIFIERS))
        self._outcomes = 0

    def record(self, right: NDArray[np.bool_]) -> None:
        """A running mean of each classifier's outcomes, which becomes exponential after WINDOW of them."""
        self._outcomes += 1
        self.success += (right - self.success) / min(self._outcomes, WINDOW)

    def with_combinations(self, base: Array) -> Array:
        """The memberships of all CLASSIFIERS, from those of the base classifiers."""
        best_first = base[np.argsort(-self.success[len(COMBINATIONS) :], kind="stable")]
        return np.vstack([*(rule(best_first[:size]) for rule, size in COMBINATIONS.values()), base])

    @property
    def best(self) -> str:
        return CLASSIFIERS[self.success.argmax()]
