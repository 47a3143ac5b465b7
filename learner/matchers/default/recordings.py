"""The recordings that have been taught, and finding the words that a new one might be."""

from collections.abc import Callable, Sequence

import numpy as np

from ...memory import Features
from ...vector_index import VectorIndex
from . import odds
from .sounds import SUMMARY, scores, summary, written
from .warp import Array

SHORTLIST = {1: 10, 2: 20}  # words whose recordings are warped, by the number of stages
NEAREST = 4  # recordings of each
DOUBTED = 0.5  # above what is plausible, that is left of a likeness when the transcripts disagree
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

    def weigh(self, features: Features) -> tuple[Array, Array]:
        """Every word, and the evidence of sound for each."""
        return self._weigh(features, self.compare)

    def weigh_lesson(self, features: Features, without: int | None = None) -> tuple[Array, Array]:
        """The same for filing, in which transcripts count too. The lesson `without` is left out."""
        return self._weigh(features, self._compare_lessons, without)

    def table(self, these: Sequence[int], those: Sequence[int]) -> Array:
        others = [self.features[lesson] for lesson in those]
        return np.array([self._compare_lessons(self.features[lesson], others) for lesson in these])

    def _compare_lessons(self, one: Features, others: Sequence[Features]) -> Array:
        """A transcript may be wrong, so it cannot put a plausible sound beyond the help of sight."""
        heard = self.compare(one, others)
        return np.maximum(heard + written(one, others), np.minimum(heard, odds.PLAUSIBLE + DOUBTED))

    def _weigh(
        self, features: Features, compare: Callable[[Features, Sequence[Features]], Array], without: int | None = None
    ) -> tuple[Array, Array]:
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
            found = compare(features, [self.features[lesson] for lessons in nearest.values() for lesson in lessons])
            ends = np.cumsum([len(lessons) for lessons in nearest.values()])
            evidence[list(nearest)] = [max(odds.evidence(own), UNLIKELY + 1) for own in np.split(found, ends[:-1])]
        return words, evidence
