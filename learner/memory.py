"""The interface that engines and word matchers share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .encoders.models import Models

type Features = NDArray[Any]  # numbers of any shape and type; read-only once made
CLOSE = 0.2, 0.5  # words are close if each has this share of the best one's chance, and together they have this chance


@dataclass(frozen=True)
class Setup:
    """What an engine or matcher is built from."""

    models: Models = field(default_factory=Models)
    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Words, best first. `Ranking()` is the answer of a learner that knows nothing."""

    words: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    scores: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # each word's chance; sum at most 1
    known: bool = False  # False is "I don't know"
    evidence: NDArray[np.float64] | None = None  # log odds for each word against an unrelated one, where known
    fits: NDArray[np.float64] | None = None  # for finding by name: two names for one thing do not share their chance
    likeness: NDArray[np.float64] | None = None  # to each word's lessons: for choosing among outlines of one thing
    mixed: NDArray[np.float64] | None = None  # the chance that each word names unlike things, as "toy" does
    only_for: int | None = None  # it was cut short once this word was ruled out, and says little of the others

    @classmethod
    def of(
        cls,
        words: ArrayLike,
        scores: ArrayLike,
        known: bool,
        evidence: ArrayLike | None = None,
        fits: ArrayLike | None = None,
        likeness: ArrayLike | None = None,
    ) -> Ranking:
        """Sort by score. Of equal scores, the word given first stays first."""
        chances = np.asarray(scores, np.float64)
        order = np.argsort(-chances, kind="stable")
        given = {"evidence": evidence, "fits": fits, "likeness": likeness}
        extras: Any = {name: np.asarray(each, np.float64)[order] for name, each in given.items() if each is not None}
        return cls(np.asarray(words, np.int64)[order], chances[order], known and len(order) > 0, **extras)

    @property
    def first(self) -> int | None:
        return int(self.words[0]) if len(self.words) else None

    @property
    def answer(self) -> int | None:
        return self.first if self.known else None

    @property
    def confidence(self) -> float:
        return float(self.scores[0]) if len(self.scores) else 0.0

    @property
    def close(self) -> list[int]:
        """The words between which it cannot choose, if that is why there is no answer."""
        rivals = self.scores[: 3 * (not self.known)] > CLOSE[0] * self.confidence
        is_one_of_them = np.count_nonzero(rivals) > 1 and self.scores[: len(rivals)][rivals].sum() > CLOSE[1]
        return self.words[: len(rivals)][rivals].tolist() if is_one_of_them else []

    def chance(self, word: int) -> float:
        """That the thing goes by this word, whatever else it is called."""
        return float((self.scores if self.fits is None else self.fits)[self.words == word].sum())


class Memory[Percept](ABC):
    """Learns which word a percept belongs to. Moving a lesson is `forget`, then `learn` under the other word."""

    version: ClassVar[str]  # keys the cache of features: change it whenever `describe` changes

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def cache_key(self) -> str:
        """Features that were cached under another key are made again."""
        return self.version

    def warm_up(self) -> None:  # noqa: B027
        """Load what the first percept would otherwise wait for. The daemon calls this before it reports ready."""

    @abstractmethod
    def describe(self, percept: Percept) -> Features:
        """All that is kept of a percept. It does not depend on what has been learned."""

    @abstractmethod
    def learn(self, lesson: int, word: int, features: Features) -> None:
        """Add a lesson. A restart calls this for every stored lesson, oldest first."""

    @abstractmethod
    def forget(self, lesson: int) -> None:
        """Drop a lesson. A word goes with its last lesson."""

    @abstractmethod
    def rank(self, features: Features) -> Ranking:
        """Say which word this is, changing nothing."""

    def recognise(self, percept: Percept) -> Ranking:
        """Rank a percept that will not be kept. Override it to spend less on easy ones."""
        return self.rank(self.describe(percept))
