"""Log odds: that recordings are one word, and that a word is old or new."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...memory import Features, Ranking
from ...percepts import Array
from ...weights import thresholds
from .sounds import scores

PLAUSIBLE = 0.0  # below this evidence of sound, no look can speak for a word: one thing may have two names
NEAREST = (4, 16), (PLAUSIBLE, -2.5)  # but less will do for the word that sounds nearest, the more words it beats
FEW = 30  # words; up to so many, the evidence that is needed to know one grows whatever the runner-up's is
UNLIKELY = -12.0  # the evidence for a word that is not even shortlisted


def most_sight() -> float:
    """The most that the object's look may count for a word. It never counts against: unlike things may share a name."""
    return thresholds("hearing")["sight"]


def alike(features: Features, others: Sequence[Features]) -> float:
    """The log odds that a recording is the same word as the others."""
    return evidence(scores(features, others))


def evidence(scores: Array) -> float:
    """The log odds that two groups of recordings are one word: the mean of the odds of all their pairs."""
    return float(np.log(np.exp(scores).mean()))


def with_sight(heard: Array, words: Array, sight: Ranking | None) -> Array:
    """The evidence of sound for each word, with that of the object's look, which can tip a close call and no more."""
    if sight is None or len(sight.words) < len(words):
        return heard
    return fused(heard, np.maximum(seen(words, sight), spared(words, sight)), heard == heard.max(), len(words))


def fused(heard: Any, seen: Any, nearest: Any, words: int) -> Any:
    """Sound and sight together, for one word or an array of them. `nearest` is whether no other sounds nearer."""
    plausible = (heard > PLAUSIBLE) | (nearest & (heard > least(words)))
    return heard + np.clip(seen, 0, np.where(plausible, most_sight(), 0))


def seen(words: Array, sight: Ranking) -> Array:
    """The evidence of a look for each word. An engine that gives only chances is a weaker witness."""
    evidence = np.log(sight.scores * len(sight.words) + 1e-3) / 2 if sight.evidence is None else sight.evidence
    return evidence[_places(words, sight)]


def spared(words: Array, sight: Ranking) -> Array:
    """`to_join` expects a word's things to look alike. A word for unlike things is spared this much of it."""
    if sight.mixed is None:
        return np.zeros(len(words))
    return thresholds("hearing")["mixed"] * sight.mixed[_places(words, sight)]


def least(words: int) -> float:
    """The least evidence of sound on which a recording can join the word that it sounds most like."""
    return float(np.interp(words, *NEAREST))


def to_join(words: int, pairs: int = 1) -> float:
    """The evidence that is needed to join one of this many words. A wrong merge is worse than a split.

    Less will do if it is the mean over several `pairs` of recordings, as chance then plays less part.
    """
    return float(np.dot(thresholds("hearing")["join"], (1, np.log(words), -np.log(pairs))))


def to_know(evidence: Array) -> float:
    """The evidence that is needed for a word which is only being heard to be the best of these, and no new one.

    Among many words some are near by chance. How near, for this voice in this room, is told by the runner-up.
    """
    fitted = thresholds("hearing")
    return float(needed(max(1, len(evidence)), _runner_up(evidence), fitted["know"], fitted["crowd"]))


def needed(words: Any, runner_up: Any, know: Sequence[float], crowd: Sequence[float]) -> Any:
    """`to_know`, for one question or an array of them: the higher of two lines, which serve few words and many."""
    among_few = know[0] + know[1] * np.log(np.minimum(words, FEW))
    return np.maximum(among_few, crowd[0] + crowd[1] * np.log(words) + crowd[2] * runner_up)


def settled(evidence: Array, lead: float, enough: float) -> bool:
    """Whether the best word has this lead over the next, and is known with this much to spare."""
    return bool(evidence.max() > max(_runner_up(evidence) + lead, to_know(evidence) + enough))


def _places(words: Array, sight: Ranking) -> Array:
    order = sight.words.argsort()
    return order[np.searchsorted(sight.words, words, sorter=order).clip(max=len(order) - 1)]


def _runner_up(evidence: Array) -> float:
    return float(np.partition(evidence, -2)[-2]) if len(evidence) > 1 else UNLIKELY
