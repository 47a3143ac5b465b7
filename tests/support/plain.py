"""The smallest engine that works. It stands in where a test is about the store, and is the example in the docs."""

import numpy as np

from showtell.learner.engines.base import Engine
from showtell.learner.memory import Ranking


class ByColour(Engine):
    version = "1"

    def __init__(self, setup):
        super().__init__(setup)
        self.lessons = {}

    def describe(self, percept):
        return percept.picture[percept.mask].mean(axis=0)

    def learn(self, lesson, word, features):
        self.lessons[lesson] = word, features

    def forget(self, lesson):
        del self.lessons[lesson]

    def rank(self, features):
        chances = {}
        for word, colour in self.lessons.values():
            chances[word] = max(chances.get(word, 0), np.exp(-np.linalg.norm(colour - features) / 30))
        scores = np.array(list(chances.values()))
        return Ranking.of(list(chances), scores / max(1, scores.sum()), known=scores.max(initial=0) > 0.5)
