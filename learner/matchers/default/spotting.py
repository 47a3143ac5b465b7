"""Where a recorded word lies in a sentence, by subsequence DTW."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...memory import Features
from ...weights import thresholds
from .sounds import FRAME_S, fast_frames, spoken


class Stretch(NamedTuple):
    start: float  # in seconds
    end: float


def spot(sentence: Features, words: Sequence[Features]) -> list[tuple[float, Stretch]]:
    """For each word, the mean cosine where it fits best, and that place. It may be said up to twice as slowly."""
    words = [word[spoken(word)] for word in words]
    heard, lengths = fast_frames(sentence), np.array([len(word) for word in words])
    totals = np.zeros((len(words), len(heard)), np.float32)
    starts = np.tile(np.arange(len(heard)), (len(words), 1))
    frames, firsts = fast_frames(np.vstack(words)), lengths.cumsum() - lengths
    earlier, earlier_starts = np.full_like(totals, -np.inf), starts.copy()
    for row in range(lengths.max()):
        going = np.flatnonzero(lengths > row)
        best, began = totals[going], starts[going]
        if row:
            # It stays on a frame only just after moving, so that no word shrinks to less than half.
            moved, moved_from = np.full_like(best, -np.inf), began.copy()
            for step in (1, 2):
                better = best[:, :-step] > moved[:, step:]
                np.copyto(moved[:, step:], best[:, :-step], where=better)
                np.copyto(moved_from[:, step:], began[:, :-step], where=better)
            stays = earlier[going] > moved
            best, began = np.where(stays, earlier[going], moved), np.where(stays, earlier_starts[going], moved_from)
        else:
            moved, moved_from = best, began
        cosines = frames[firsts[going] + row] @ heard.T
        totals[going], starts[going] = best + cosines, began
        earlier[going], earlier_starts[going] = moved + cosines, moved_from
    before, after = thresholds("hearing")["spot margins"]  # for the weak consonants at either end
    ends = totals.argmax(axis=1)
    places = FRAME_S * np.c_[starts[np.arange(len(words)), ends], ends + 1] + (-before, after)
    return list(zip((totals.max(axis=1) / lengths).tolist(), map(Stretch._make, places.tolist()), strict=True))


def speech_of(features: Features) -> Stretch:
    own = spoken(features)
    return Stretch(FRAME_S * own.start, FRAME_S * own.stop)
