"""The plain engine without the mask head either, for the many tests that are not about seeing."""

from pathlib import Path

import numpy as np

from showtell.learner.memory import Ranking
from showtell.learner.vision.segmenter import Segmenter

from .plain import ByColour


class ByColourAlone(ByColour):
    segmenter = Segmenter()


class Counting(ByColourAlone):
    """Adds a dot to the file of the option `log` for each thing that it is asked about."""

    def recognise(self, percept):
        with Path(self.setup.options["log"]).open("a") as log:
            log.write(".")
        return super().recognise(percept)


class Hasty(ByColourAlone):
    """Knows nothing of a thing once it is plainly not the word that is wanted."""

    def recognise_as(self, percept, word):
        found = self.recognise(percept)
        return found if found.answer == word else Ranking(only_for=word)


class ByRoundness(ByColourAlone):
    """Blind to colour. Its chance falls by the option `slope` as a thing's roundness parts from a lesson's."""

    def describe(self, percept):
        pixels = np.argwhere(percept.mask)
        radius = np.quantile(np.hypot(*(pixels - pixels.mean(axis=0)).T), 0.95) + 0.5  # a fringe counts for nothing
        return np.array([percept.mask.sum() / (np.pi * radius**2)])

    def rank(self, features):
        chances, slope = {}, float(self.setup.options.get("slope", 3))
        for word, roundness in self.lessons.values():
            chances[word] = max(chances.get(word, 0), 0.999 - slope * (roundness - features).item() ** 2)
        scores = np.array(list(chances.values()))
        return Ranking.of(list(chances), scores, known=scores.max(initial=0) > 0.5, evidence=scores)


class _Embedding(Segmenter):
    def scene(self, frame, table=None, before=None):
        scene = super().scene(frame, table, before)
        for candidate in scene.candidates:
            candidate.embedding = np.zeros(1)
        return scene


class Overlooking(ByRoundness):
    """It shortlists nothing."""

    segmenter = _Embedding()

    def resemblance(self, embeddings, word=None):
        return np.full(len(embeddings), -1.0)
