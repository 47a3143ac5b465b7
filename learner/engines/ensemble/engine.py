"""Instances of each category, many classifiers over them, and the most successful one answers."""

import numpy as np
from pydantic import BaseModel, field_validator

from ...fingerprint import fingerprint, probe_sighting
from ...memory import Features, Ranking, Setup
from ...percepts import Sighting
from ..extraction import EdgeEngine
from ..instances import Instances
from ..neighbours import clusters, nearest_neighbours
from ..options import read_options
from .classifiers import CLUSTERED, CLUSTERED_ROWS, base_memberships
from .metacognition import CLASSIFIERS, Metacognition
from .spaces import MEASURES, Array, describe, operands, similarities


class EnsembleOptions(BaseModel):
    classifier: str | None = None  # always answers, in place of the most successful one
    inner_edges: bool = False

    @field_validator("classifier")
    @classmethod
    def _is_one(cls, name: str | None) -> str | None:
        if name is not None and name not in CLASSIFIERS:
            raise ValueError(f"choose one of {', '.join(CLASSIFIERS)}")
        return name


class EnsembleEngine(EdgeEngine):
    """Like the paper's, it always names the likeliest word, and its scores are memberships, not chances."""

    version = "ensemble-1"
    matcher = "phoneme-dtw"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.options = read_options(EnsembleOptions, setup)
        self.metacognition = Metacognition()
        self._instances = Instances()

    def cache_key(self) -> str:
        return fingerprint(self, self.describe(probe_sighting()))

    def describe(self, percept: Sighting) -> Features:
        return describe(percept)

    def learn(self, lesson: int, word: int, features: Features) -> None:
        own = self._operands(features)
        if self._instances:
            words, memberships = self._classify(own)
            self.metacognition.record(words[memberships.argmax(axis=1)] == word)
        self._instances.add(lesson, word, cluster=np.zeros(len(CLUSTERED), np.intp), **own)
        self._cluster(word)

    def forget(self, lesson: int) -> None:
        self._cluster(self._instances.remove(lesson))

    def rank(self, features: Features) -> Ranking:
        if not self._instances:
            return Ranking()
        words, memberships = self._classify(self._operands(features))
        answering = self.options.classifier or self.metacognition.best
        return Ranking.of(words, memberships[CLASSIFIERS.index(answering)], known=True)

    def _operands(self, features: Features) -> dict[str, Array]:
        return operands(features[int(self.options.inner_edges)])

    def _classify(self, own: dict[str, Array]) -> tuple[Features, Array]:
        """The words, and every classifier's membership of each."""
        stored = {name: self._instances[name] for name in MEASURES}
        similar = similarities({name: operand[None] for name, operand in own.items()}, stored)[:, 0]
        words, category = self._instances.categories()
        base = base_memberships(similar, self._instances["cluster"].T, category)
        return words, self.metacognition.with_combinations(base)

    def _cluster(self, word: int) -> None:
        if len(rows := self._instances.rows_of(word)):
            members = {name: self._instances[name][rows] for name in MEASURES}
            nearest = nearest_neighbours(-similarities(members, members)[CLUSTERED_ROWS])
            self._instances["cluster"][rows] = clusters(nearest).T
