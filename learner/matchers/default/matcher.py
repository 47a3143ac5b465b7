"""The default word matcher."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...encoders import whisper_decoder
from ...fingerprint import fingerprint, probe_sound
from ...memory import Features, Ranking, Setup
from ...percepts import Array, Sound
from ...weights import thresholds
from ..base import Filing, Grouping, Matcher, Move
from . import odds
from .cascade import STAGES, Encoded, Voice
from .recordings import Recordings
from .regrouping import regroup
from .sounds import DISMISSED
from .spotting import Stretch, spot

CLEAR = 1.5  # log odds beyond what is needed, about 4 to 1, for a match to be acted on without a second look
UNSURE = 3.0  # a word is mentioned if its evidence comes this near to that of the choice
SPOTTED_AMONG = 200  # recordings, shared among the words
SAME_PLACE_S = 0.09
TYPICAL_AMONG = 8  # the latest recordings


@dataclass(eq=False)
class _Described:
    """A voice that both stages have heard already."""

    fast: Features
    both: Features


class DefaultMatcher(Matcher):
    version = "whisper-base-small-2"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.recordings = Recordings()

    def cache_key(self) -> str:
        return fingerprint(self, self.describe_taught(probe_sound()))

    def warm_up(self) -> None:
        for stage in STAGES:
            stage.warm_up(self.setup.models)
        whisper_decoder.warm_up(self.setup.models)

    def describe(self, percept: Sound) -> Features:
        return Encoded(self.setup.models, percept).as_new_lesson()

    def describe_taught(self, sound: Sound) -> Features:
        return Encoded(self.setup.models, sound).as_lesson

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self.recordings.add(lesson, word, features)

    def forget(self, lesson: int) -> None:
        self.recordings.drop(lesson)

    def rank(self, features: Features) -> Ranking:
        return self._decide([_Described(features[:, :1], features)])

    def recognise(self, percept: Sound) -> Ranking:
        said = Encoded(self.setup.models, percept)
        said.require_speech()
        return self._decide(said.voices)

    def file(self, features: Features, sight: Ranking | None, rejected: int | None) -> Filing:
        if not self.recordings.features:
            return Filing(None)
        words, heard = self.recordings.weigh_lesson(features)
        needed = odds.to_join(len(words))
        evidence = odds.with_sight(heard, words, sight)
        allowed = np.where(words == rejected, -np.inf, evidence)
        best = int(allowed.argmax())
        chosen = int(words[best]) if allowed[best] > needed else None
        close = [i for i in np.argsort(-evidence)[:4] if evidence[i] > max(allowed[best], needed) - UNSURE]
        unsure = tuple(int(words[i]) for i in close if words[i] != chosen)
        return Filing(chosen, unsure, chosen is not None and not unsure and bool(heard[best] > needed + CLEAR))

    def weigh(self, voices: Iterable[Voice | _Described]) -> tuple[Array, Array]:
        """Every recorded word, and the evidence of sound for each. The accurate stage hears only what is in doubt."""
        if not self.recordings.features:
            return np.zeros(0, np.int64), np.zeros(0)
        tried = {}
        for voice in voices:
            words, tried[voice] = self.recordings.weigh(voice.fast)
            if odds.settled(tried[voice], *thresholds("hearing")["fast stage"]):
                return words, tried[voice]
        best = max(tried, key=lambda voice: tried[voice].max())
        return (words, tried[best]) if tried[best].max() < DISMISSED else self.recordings.weigh(best.both)

    def spot(self, sentence: Features, most: int) -> list[Stretch]:
        """The places in a sentence that sound most like a recorded word."""
        lessons = self.recordings.summaries.lessons
        latest = max(1, SPOTTED_AMONG // max(1, len(lessons)))
        words = [self.recordings.features[lesson] for own in lessons.values() for lesson in own[-latest:]]
        places: list[Stretch] = []
        for _, place in sorted(spot(sentence, words), reverse=True)[: 4 * most] if words else []:
            if not any(np.allclose(place, other, atol=SAME_PLACE_S) for other in places):
                places.append(place)
        return places[:most]

    def regroup(self, lesson: int, grouping: Grouping) -> Iterator[Move]:
        return regroup(self.recordings, lesson, grouping)

    def typical(self, lessons: Sequence[int]) -> int:
        recent = lessons[-TYPICAL_AMONG:]
        table = self.recordings.table(recent, recent)
        return recent[int((table.sum(axis=1) - table.diagonal()).argmax())]

    def _decide(self, voices: Iterable[Voice | _Described]) -> Ranking:
        words, evidence = self.weigh(voices)
        if not len(words):
            return Ranking()
        chances = np.exp(evidence - odds.to_know(evidence))
        return Ranking.of(words, chances / (1 + chances.sum()), bool(chances.max() > 1), evidence)
