"""The recordings that have been taught, and finding the words that a new one might be."""

from collections.abc import Sequence

import numpy as np

from ...memory import Features
from ...percepts import Array
from ...vector_index import VectorIndex
from . import odds
from .sounds import DISMISSED, SUMMARY, scores, summary, written

SHORTLIST = {1: 10, 2: 20}  # words whose recordings are warped, by the number of stages
NEAREST = 4  # recordings of each
DOUBTED = 0.5  # above what is plausible, that is left of a likeness when the transcripts disagree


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
        return self._weigh(features, filing=False)

    def weigh_lesson(self, features: Features, without: int | None = None) -> tuple[Array, Array]:
        """The same for filing, in which transcripts count too. The lesson `without` is left out."""
        return self._weigh(features, filing=True, without=without)

    def table(self, these: Sequence[int], those: Sequence[int]) -> Array:
        """The scores of some lessons with those of one word."""
        ones, others = ([self.features[lesson] for lesson in some] for some in (these, those))
        return np.array([_with_transcripts(self.compare(one, others), written(one, others)) for one in ones])

    def _weigh(self, features: Features, filing: bool, without: int | None = None) -> tuple[Array, Array]:
        summaries = self.summaries
        words, rough = summaries.index[0], summaries.products(summary(features))
        if without is not None:
            rough[summaries.rows([without])] = -np.inf
        best = summaries.best(rough)
        nearest = {}
        for place in np.argsort(-best, kind="stable")[: SHORTLIST[features.shape[1]]].tolist():
            if lessons := [lesson for lesson in summaries.lessons[int(words[place])] if lesson != without]:
                order = np.argsort(-rough[summaries.rows(lessons)])[:NEAREST]
                nearest[place] = [self.features[lessons[i]] for i in order]
        evidence = odds.UNLIKELY + best.clip(-1).astype(np.float64)
        if nearest:
            others = [other for own in nearest.values() for other in own]
            ends = np.cumsum([len(own) for own in nearest.values()])[:-1]
            found = np.split(self.compare(features, others), ends)
            if filing:
                found = list(map(_with_transcripts, found, np.split(written(features, others), ends), strict=True))
            evidence[list(nearest)] = np.clip(list(map(odds.evidence, found)), odds.UNLIKELY + 1, None)
        return words, evidence


def _with_transcripts(heard: Array, added: Array) -> Array:
    """All of a word's transcripts speak together. They may be wrong, so sight can still help a plausible sound."""
    told = heard + float(added.mean())
    return np.where(heard > DISMISSED, np.maximum(told, np.minimum(heard, odds.PLAUSIBLE + DOUBTED)), heard)
