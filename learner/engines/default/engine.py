"""The default engine."""

from collections.abc import Iterable, Iterator

import numpy as np
from pydantic import BaseModel

from ...encoders.dinov2 import DINOV2
from ...fingerprint import fingerprint, probe_sighting
from ...memory import Features, Ranking, Setup
from ...percepts import Sighting
from ...vision.clicks import open_network
from ..base import Engine
from ..options import read_options
from .colours import colours
from .gallery import Gallery
from .study import fitted, study
from .views import View

# When a closer look would seldom change the answer, after one glance, two and four. In log odds: the least lead over
# the nearest rival, with the least sureness; or else the sureness below which the thing is plainly unknown.
ENOUGH = ((2.0, 1.5, -4.5), (1.5, 0.7, -2.5), (1.0, 0.7, -1.5), (-np.inf,) * 3)


class NoOptions(BaseModel):
    pass


class DefaultEngine(Engine):
    version = "dinov2-small-3"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        read_options(NoOptions, setup)
        self._upright = Gallery()
        self._all_round = Gallery()  # a first glance may be any way up, and then is unlike the upright look

    def cache_key(self) -> str:
        return fingerprint(self, self.describe(probe_sighting()))

    def warm_up(self) -> None:
        self.setup.models.session(DINOV2)
        fitted()
        open_network()

    def describe(self, percept: Sighting) -> Features:
        *_, closest = self.looks(percept)
        return closest

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._upright.add(lesson, word, features[0])
        self._all_round.add(lesson, word, features[1])

    def forget(self, lesson: int) -> None:
        self._upright.drop(lesson)
        self._all_round.drop(lesson)

    def rank(self, features: Features) -> Ranking:
        return self._upright.judge(features[0]).ranking

    def recognise(self, percept: Sighting) -> Ranking:
        return self.decide(self.looks(percept)) if self._upright else Ranking()

    def looks(self, percept: Sighting) -> Iterator[Features]:
        """Ever closer, and each made only when it is asked for."""
        view = View.of(percept)
        tints = colours(view)
        return (np.hstack([shapes, [tints] * 2], dtype=np.float16) for shapes in study(self.setup.models, view))

    def decide(self, looks: Iterable[Features]) -> Ranking:
        for stage, look in enumerate(looks):
            verdict = (self._all_round if stage < 2 else self._upright).judge(look[0], stage)
            lead, sure, unknown = ENOUGH[stage]
            if (verdict.lead > lead and verdict.sureness > sure) or verdict.sureness < unknown:
                break
        return verdict.ranking
