"""local-wake, the best word matcher that a user could pick instead of ours."""

import numpy as np

from ...learner.memory import Features, Memory, Ranking, Setup
from ...learner.percepts import RATE, Sound

PADDING = RATE // 2


class LocalWake(Memory[Sound]):
    """Its own features and distance, with one comparison for each stored recording, as in `lwake listen`."""

    version = "local-wake"

    def __init__(self, setup: Setup) -> None:
        from lwake import features

        super().__init__(setup)
        self._lwake = features
        self._lessons: dict[int, tuple[int, Features]] = {}

    def warm_up(self) -> None:
        features = self.describe(np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32))
        self._lwake.dtw_cosine_normalized_distance(features, features)

    def describe(self, percept: Sound) -> Features:
        return self._lwake.extract_embedding_features(y=np.pad(percept, PADDING))

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._lessons[lesson] = word, features

    def forget(self, lesson: int) -> None:
        del self._lessons[lesson]

    def rank(self, features: Features) -> Ranking:
        """The scores only put the words in order; they are not chances."""
        nearest: dict[int, float] = {}
        for word, stored in self._lessons.values():
            distance = self._lwake.dtw_cosine_normalized_distance(features, stored)
            nearest[word] = min(distance, nearest.get(word, np.inf))
        return Ranking.of(list(nearest), np.exp(-np.array(list(nearest.values()))), known=True)
