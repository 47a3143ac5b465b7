"""The recordings that have been taught, and finding the words that a new one might be."""

from collections.abc import Sequence

import numpy as np

from ...memory import Features
from ...vector_index import VectorIndex
from . import odds
from .sounds import SUMMARY, scores, summary
from .warp import Array

SHORTLIST = {1: 10, 2: 20}  # words whose recordings are warped, by the number of stages
NEAREST = 4  # recordings of each
UNLIKELY = -12.0  # the evidence for a word that is not even shortlisted


class Recordings:
    def __init__(self) -> None:
        self.summaries = VectorIndex(SUMMARY)
        self.features: dict[int, Features] = {}
        self.compare = scores

    def add(self, lesson: int, word: int, features: Features) -> None:
        self.features[lesson] = features
        self.summaries.add(lesson, word, summary(features))

    def drop(self, lesson: int) -> None:
        del self.features[lesson]
        self.summaries.drop(lesson)

    def weigh(self, features: Features, without: int | None = None) -> tuple[Array, Array]:
        """Every word, and the evidence of sound for each. The lesson `without` is left out."""
        summaries = self.summaries
        words, rough = summaries.index[0], summaries.products(summary(features))
        if without is not None:
            rough[summaries.rows([without])] = -np.inf
        best = summaries.best(rough)
        nearest = {}
        for place in np.argsort(-best, kind="stable")[: SHORTLIST[features.shape[1]]].tolist():
            if lessons := [lesson for lesson in summaries.lessons[int(words[place])] if lesson != without]:
                nearest[place] = [lessons[i] for i in np.argsort(-rough[summaries.rows(lessons)])[:NEAREST]]
        evidence = UNLIKELY + best.clip(-1).astype(np.float64)
        if nearest:
            found = self.compare(
                features, [self.features[lesson] for lessons in nearest.values() for lesson in lessons]
            )
            ends = np.cumsum([len(lessons) for lessons in nearest.values()])
            evidence[list(nearest)] = [max(odds.evidence(own), UNLIKELY + 1) for own in np.split(found, ends[:-1])]
        return words, evidence

    def table(self, these: Sequence[int], those: Sequence[int]) -> Array:
        others = [self.features[lesson] for lesson in those]
        return np.array([self.compare(self.features[lesson], others) for lesson in these])
