"""The default word matcher."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...encoders import whisper
from ...hearing.word import not_a_word
from ...memory import Features, Ranking, Setup
from ...percepts import Sound
from ..base import Filing, Grouping, Matcher, Move
from . import odds
from .head import fitted
from .recordings import Recordings
from .regrouping import regroup
from .sounds import packed, scores

LEAST_WORDNESS = -1.2
UNSURE = 3.0  # a word is mentioned if its evidence comes this near to that of the choice
CLEAR = 1.5
TYPICAL_AMONG = 8  # the latest recordings


class DefaultMatcher(Matcher):
    version = "whisper-base-2"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._recordings = Recordings()

    def warm_up(self) -> None:
        self.setup.models.session(whisper.WHISPER)
        fitted()

    def describe(self, percept: Sound) -> Features:
        features, wordness = packed(whisper.layers(self.setup.models, percept), fitted())
        if wordness < LEAST_WORDNESS:
            raise not_a_word("only a sound such as a cough or a knock")
        return features

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._recordings.add(lesson, word, features)

    def forget(self, lesson: int) -> None:
        self._recordings.drop(lesson)

    def rank(self, features: Features) -> Ranking:
        if not self._recordings.features:
            return Ranking()
        words, evidence = self._recordings.weigh(features)
        chances = np.exp(evidence - odds.to_know(len(words)))
        return Ranking.of(words, chances / (1 + chances.sum()), bool(chances.max() > 1), evidence)

    def file(self, features: Features, sight: Ranking | None, rejected: int | None) -> Filing:
        if not self._recordings.features:
            return Filing(None)
        words, heard = self._recordings.weigh(features)
        needed = odds.to_join(len(words))
        evidence = odds.witnessed(heard, words, sight)
        allowed = np.where(words == rejected, -np.inf, evidence)
        best = int(allowed.argmax())
        chosen = int(words[best]) if allowed[best] > needed else None
        close = [i for i in np.argsort(-evidence)[:4] if evidence[i] > max(allowed[best], needed) - UNSURE]
        unsure = tuple(int(words[i]) for i in close if words[i] != chosen)
        return Filing(chosen, unsure, chosen is not None and not unsure and bool(heard[best] > needed + CLEAR))

    def evidence(self, features: Features, others: Sequence[Features]) -> float:
        """The log odds that a recording is the same word as the others."""
        return odds.evidence(scores(features, others))

    def regroup(self, lesson: int, grouping: Grouping) -> Iterator[Move]:
        return regroup(self._recordings, lesson, grouping)

    def typical(self, lessons: Sequence[int]) -> int:
        recent = lessons[-TYPICAL_AMONG:]
        table = self._recordings.table(recent, recent)
        return recent[int((table.sum(axis=1) - table.diagonal()).argmax())]
