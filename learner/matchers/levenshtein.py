"""The spoken-words paper's other measure: the edits that turn one string of phonemes into another."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from ..memory import Features
from .phonetic import PhoneticMatcher, spelling


class LevenshteinMatcher(PhoneticMatcher):
    def costs(self, features: Features, others: Sequence[Features]) -> NDArray[np.float64]:
        own = spelling(features).tolist()
        return np.array([Levenshtein.distance(own, spelling(other).tolist()) for other in others], np.float64)
