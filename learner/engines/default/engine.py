"""The default engine."""

from collections.abc import Iterable, Iterator

import numpy as np
from pydantic import BaseModel

from ...encoders.dinov2 import DINOV2
from ...memory import Features, Ranking, Setup
from ...percepts import Sighting
from ...seeing.clicks import open_network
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
    version = "dinov2-small-2"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        read_options(NoOptions, setup)
        self._gallery = Gallery()

    def warm_up(self) -> None:
        self.setup.models.session(DINOV2)
        fitted()
        open_network()

    def describe(self, percept: Sighting) -> Features:
        *_, closest = self.looks(percept)
        return closest

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._gallery.add(lesson, word, features)

    def forget(self, lesson: int) -> None:
        self._gallery.drop(lesson)

    def rank(self, features: Features) -> Ranking:
        return self._gallery.judge(features).ranking

    def recognise(self, percept: Sighting) -> Ranking:
        return self.decide(self.looks(percept)) if self._gallery else Ranking()

    def looks(self, percept: Sighting) -> Iterator[Features]:
        """Ever closer, and each made only when it is asked for."""
        view = View.of(percept)
        tints = colours(view)
        return (np.concatenate([shape, tints]).astype(np.float16) for shape in study(self.setup.models, view))

    def decide(self, looks: Iterable[Features]) -> Ranking:
        for stage, look in enumerate(looks):
            verdict, (lead, sure, unknown) = self._gallery.judge(look, stage), ENOUGH[stage]
            if (verdict.lead > lead and verdict.sureness > sure) or verdict.sureness < unknown:
                break
        return verdict.ranking
