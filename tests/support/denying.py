"""The plain engine, able to learn what a thing is not."""

import numpy as np

from showtell.learner.memory import Ranking

from .cheap import ByColourAlone


class Denying(ByColourAlone):
    """It also checks the promise that a counter-example's word has a lesson."""

    def __init__(self, setup):
        super().__init__(setup)
        self.denied = {}

    def learn_counterexample(self, lesson, word, features):
        self.denied[lesson] = word, features
        self._check()

    def forget_counterexample(self, lesson):
        del self.denied[lesson]

    def forget(self, lesson):
        super().forget(lesson)
        self._check()

    def rank(self, features):
        ranking = super().rank(features)
        near = {word for word, colour in self.denied.values() if np.linalg.norm(colour - features) < 1}
        return Ranking.of(ranking.words, ranking.scores, ranking.known and ranking.first not in near)

    def _check(self):
        assert {word for word, _ in self.denied.values()} <= {word for word, _ in self.lessons.values()}
