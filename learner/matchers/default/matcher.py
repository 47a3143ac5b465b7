"""Baseline."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ...encoders import whisper
from ...memory import Features, Ranking, Setup
from ...percepts import Sound
from ..base import Filing, Grouping, Matcher, Move
from .warp import likeness


class DefaultMatcher(Matcher):
    version = "whisper-base-lda-1"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._head = load_file(Path(__file__).with_name("head.safetensors"))
        self._lessons: dict[int, tuple[int, Features]] = {}

    def describe(self, percept: Sound) -> Features:
        layers = whisper.layers(self.setup.models, percept)
        frames = (np.clip(layers, -15, 15) - self._head["mu"]) @ self._head["V"]
        return np.rint(frames / np.abs(frames).max(axis=1, keepdims=True) * 127).astype(np.int8)

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._lessons[lesson] = word, features

    def forget(self, lesson: int) -> None:
        del self._lessons[lesson]

    def rank(self, features: Features) -> Ranking:
        return self._weigh(features, None)

    def _weigh(self, features: Features, sight: Ranking | None, rejected: int | None = None) -> Ranking:
        if not self._lessons:
            return Ranking()
        owners, stored = zip(*self._lessons.values(), strict=True)
        alike = likeness([features], stored)[0]
        words = np.unique(owners)
        odds = 60 * (np.array([alike[np.array(owners) == word].max() for word in words]) - CENTRE)
        if sight is not None and sight.evidence is not None:
            seen = dict(zip(sight.words.tolist(), sight.evidence, strict=True))
            odds += np.clip([seen.get(word, -2) for word in words], -2, 2)
        odds -= 8 * (words == rejected)
        chances = np.exp(odds) / (1 + np.exp(odds).sum())
        return Ranking.of(words, chances, bool(odds.max() > 0))

    def file(self, features: Features, sight: Ranking | None, rejected: int | None) -> Filing:
        ranking = self._weigh(features, sight, rejected)
        unsure = [int(w) for w in ranking.words[ranking.scores > 0.1] if w != ranking.answer]
        return Filing(ranking.answer, tuple(unsure), ranking.confidence > 0.95)

    def same(self, first: Features, second: Features) -> bool:
        """Whether two recordings are the same word."""
        return bool(likeness([first], [second])[0, 0] > CENTRE)

    def regroup(self, lesson: int, grouping: Grouping) -> Iterator[Move]:
        yield from ()

    def typical(self, lessons: Sequence[int]) -> int:
        stored = [self._lessons[lesson][1] for lesson in lessons[-8:]]
        return lessons[-8:][int(likeness(stored, stored).sum(axis=1).argmax())]


CENTRE = 0.69
