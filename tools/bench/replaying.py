"""The default engine, made to encode each picture once and still answer as the daemon would."""

import copy
import itertools
from collections.abc import Iterator

import numpy as np

from ...learner.engines.default import DefaultEngine
from ...learner.engines.default.crops import Crop
from ...learner.engines.default.embedding import METRIC, in_context, stages
from ...learner.engines.default.engine import Query, features_of, query_of
from ...learner.memory import Features, Ranking, Setup
from ...learner.percepts import Sighting
from ...learner.weights import load_weights


class Remembering(DefaultEngine):
    """Keeps the stages of each sighting that it is asked about, and shares them with the engine that it is `like`."""

    def __init__(self, setup: Setup, like: Remembering | None = None) -> None:
        super().__init__(setup)
        self._asked: dict[Sighting, Iterator[Query]] = like._asked if like else {}

    def queries(self, percept: Sighting) -> Iterator[Query]:
        if percept not in self._asked:
            self._asked[percept] = itertools.tee(super().queries(percept), 1)[0]
        return copy.copy(self._asked[percept])


class Replayed(DefaultEngine):
    """Its features are a lesson's, and after them the queries of every stage."""

    def describe(self, percept: Sighting) -> Features:
        models, crop, both = self.setup.models, Crop.of(percept), np.empty(2, object)
        found, tints = list(stages(models, crop, load_weights(METRIC))), crop.colours
        both[0] = features_of(found[-1], in_context(models, percept), tints)
        both[1] = [query_of(tokens, tints) for tokens in found]
        return both

    def learn(self, lesson: int, word: int, features: Features) -> None:
        super().learn(lesson, word, features[0])

    def rank(self, features: Features) -> Ranking:
        return self.decide(features[1])
