"""The default word matcher."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...fingerprint import fingerprint, probe_sound
from ...memory import Features, Ranking, Setup
from ...percepts import Sound
from ...speech.word import not_a_word
from ..base import Filing, Grouping, Matcher, Move
from . import odds
from .cascade import ACCURATE, FAST, STAGES
from .recordings import Recordings
from .regrouping import regroup
from .sounds import scores

PLAINLY_SPEECH, LEAST_WORDNESS = 2.0, -1.2  # log odds: of the fast stage alone, and of the two
ENOUGH = 2.5, 3.0  # the fast stage answers alone with this lead, and this evidence or enough to know the word
UNSURE = 3.0  # a word is mentioned if its evidence comes this near to that of the choice
CLEAR = 1.5
TYPICAL_AMONG = 8  # the latest recordings


class DefaultMatcher(Matcher):
    version = "whisper-base-small-1"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._recordings = Recordings()

    def cache_key(self) -> str:
        return fingerprint(self, self.describe_taught(probe_sound()))

    def warm_up(self) -> None:
        for stage in STAGES:
            stage.warm_up(self.setup.models)

    def describe(self, percept: Sound) -> Features:
        *_, both = self._listening(percept)
        return both

    def describe_taught(self, sound: Sound) -> Features:
        return np.hstack([stage.encode(self.setup.models, sound)[0] for stage in STAGES])

    def describe_quickly(self, sound: Sound) -> Features:
        """Enough for `evidence`, and not enough to learn from."""
        return next(self._listening(sound))[:, :1]

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._recordings.add(lesson, word, features)

    def forget(self, lesson: int) -> None:
        self._recordings.drop(lesson)

    def rank(self, features: Features) -> Ranking:
        return self._decide([features[:, :1], features])

    def recognise(self, percept: Sound) -> Ranking:
        return self._decide(self._listening(percept))

    def file(self, features: Features, sight: Ranking | None, rejected: int | None) -> Filing:
        if not self._recordings.features:
            return Filing(None)
        words, heard = self._recordings.weigh(features)
        needed = odds.to_join(len(words))
        evidence = odds.with_sight(heard, words, sight)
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

    def _listening(self, sound: Sound) -> Iterator[Features]:
        """What the fast stage hears, if it is sure that this is speech; then what both do, once that is asked for."""
        fast, wordness = FAST.encode(self.setup.models, sound)
        if wordness > PLAINLY_SPEECH:
            yield fast
        accurate, second = ACCURATE.encode(self.setup.models, sound)
        if wordness <= PLAINLY_SPEECH and (wordness + second) / 2 < LEAST_WORDNESS:
            raise not_a_word("only a sound such as a cough or a knock")
        yield np.hstack([fast, accurate])

    def _decide(self, hearings: Iterable[Features]) -> Ranking:
        for features in hearings:
            if not self._recordings.features:
                return Ranking()
            words, evidence = self._recordings.weigh(features)
            needed, (second, best) = odds.to_know(len(words)), np.sort(np.append(evidence, -np.inf))[-2:]
            if best - second > ENOUGH[0] and best > min(ENOUGH[1], needed + CLEAR):
                break
        chances = np.exp(evidence - needed)
        return Ranking.of(words, chances / (1 + chances.sum()), bool(chances.max() > 1), evidence)
