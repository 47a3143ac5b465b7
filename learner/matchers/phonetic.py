"""What the spoken-words paper's two matchers share: words as phonemes, the nearest neighbour, and Algorithm 1."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..engines.neighbours import clusters, key_instance, nearest_neighbours
from ..fingerprint import fingerprint, probe_sound
from ..memory import Features, Ranking, Setup
from ..percepts import RATE, Sound
from ..speech.phonemes import Phoneme, transcribe
from .base import Filing, Grouping, Matcher, Move

PLACE, PHONE, CEPSTRA = 0, 1, slice(2, None)  # the columns of the features, which have one row for each frame
KEPT_CEPSTRA = 10
TYPICAL_AMONG = 30  # the latest recordings of a word; comparing all with all would slow every lesson


def as_features(phonemes: Sequence[Phoneme]) -> Features:
    """The paper's W: each frame's first MFCCs, with the place and the name of the phoneme that it is part of."""
    rows = [
        [place, int.from_bytes(phoneme.name.encode()[:3]), *frame[:KEPT_CEPSTRA]]
        for place, phoneme in enumerate(phonemes)
        for frame in phoneme.cepstra
    ]
    return np.array(rows, np.float32)


def first_frames(features: Features) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(features[:, PLACE], prepend=-1))


def spelling(features: Features) -> NDArray[np.int64]:
    """The phonemes alone, as numbers."""
    return features[first_frames(features), PHONE].astype(np.int64)


class PhoneticMatcher(Matcher):
    """Like the paper's, it always names the nearest word, and its scores are not chances."""

    version = "phonemes-1"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._features: dict[int, Features] = {}
        self._words: dict[int, int] = {}

    @abstractmethod
    def costs(self, features: Features, others: Sequence[Features]) -> NDArray[np.float64]:
        """How unlike each of the others a word is. Eq. 2 is the inverse of this, which is often 0, so lowest wins."""

    def cache_key(self) -> str:
        return fingerprint(self, self.describe_taught(probe_sound()))

    def warm_up(self) -> None:
        transcribe(np.zeros(RATE // 10, np.float32))

    def describe(self, percept: Sound) -> Features:
        # Silences and fillers stay, as in the paper's Fig. 6. Without them half of all words cost 0 to some other.
        return as_features(transcribe(percept))

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._features[lesson], self._words[lesson] = features, word

    def forget(self, lesson: int) -> None:
        del self._features[lesson], self._words[lesson]

    def rank(self, features: Features) -> Ranking:
        nearest = self._nearest_of_each(features)
        closeness = 1 / (1 + np.array(list(nearest.values())))
        return Ranking.of(list(nearest), closeness / closeness.sum(), known=True)

    def file(self, features: Features, sight: Ranking | None, rejected: int | None) -> Filing:
        """Every utterance joins its nearest word, however far that is. Only `regroup` starts a second word."""
        if not self._features:
            return Filing(None)
        nearest = self._nearest_of_each(features)
        lowest = min(nearest.values())
        word, *tied = (word for word, cost in nearest.items() if cost == lowest)
        spelt_alike = (np.array_equal(spelling(features), spelling(self._features[i])) for i in self._lessons_of(word))
        return Filing(word, tuple(tied), clear=not tied and word != rejected and any(spelt_alike))

    def regroup(self, lesson: int, grouping: Grouping) -> Iterator[Move]:
        """Algorithm 1. The old word is not removed: the biggest cluster that joins no other word keeps its id."""
        word = self._words[lesson]
        lessons = np.array(self._lessons_of(word))
        free = np.array([grouping.movable(i) for i in lessons.tolist()])
        # What a person settled is one cluster, and stays.
        nearest, costs = np.full(len(lessons), free.argmin()), np.zeros(len(lessons))
        for row in np.flatnonzero(free):
            to_all = self._costs(int(lessons[row]), lessons.tolist())
            to_all[row] = np.inf
            nearest[row], costs[row] = to_all.argmin(), to_all.min()
        labels = clusters(nearest)
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        if len(groups) == 1:
            return
        groups.sort(key=lambda group: (free[group].all(), -len(group)))
        kept = not free.all()
        elsewhere = [i for i in sorted(self._words) if self._words[i] != word]
        for group in groups[kept:]:
            key = key_instance(nearest, group)
            rival_costs = self._costs(int(lessons[key]), elsewhere) if elsewhere else np.array([np.inf])
            if rival_costs.min() < costs[key]:
                yield Move(tuple(lessons[group].tolist()), self._words[elsewhere[rival_costs.argmin()]])
            elif kept:
                yield Move(tuple(lessons[group].tolist()), None)
            else:
                kept = True

    def typical(self, lessons: Sequence[int]) -> int:
        """The key word."""
        latest = sorted(lessons)[-TYPICAL_AMONG:]
        nearest = nearest_neighbours(np.array([self._costs(lesson, latest) for lesson in latest]))
        return latest[key_instance(nearest, np.arange(len(latest)))]

    def _lessons_of(self, word: int) -> list[int]:
        return sorted(lesson for lesson, own in self._words.items() if own == word)

    def _costs(self, lesson: int, others: Sequence[int]) -> NDArray[np.float64]:
        return self.costs(self._features[lesson], [self._features[other] for other in others])

    def _nearest_of_each(self, features: Features) -> dict[int, float]:
        """Each word's lowest cost, lowest first. Of equals, the word with the older lesson comes first."""
        lessons = sorted(self._features)
        costs = self.costs(features, [self._features[lesson] for lesson in lessons]).tolist() if lessons else []
        nearest: dict[int, float] = {}
        for cost, lesson in sorted(zip(costs, lessons, strict=True)):
            nearest.setdefault(self._words[lesson], cost)
        return nearest
