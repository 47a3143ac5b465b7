"""The spoken-words paper's own measure: a greedy path near the diagonal of a table of DTW distances."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from ..memory import Features
from .phonetic import CEPSTRA, PHONE, PLACE, PhoneticMatcher, first_frames

WALL = 1e6  # more than any warping path costs
DECIMALS = 3  # costs are rounded, so that the error which WALL brings cannot break a tie


class PhonemeDtwMatcher(PhoneticMatcher):
    def costs(self, features: Features, others: Sequence[Features]) -> NDArray[np.float64]:
        """Eq. 1 both ways round, and the lower of the two, as in Eq. 2."""
        band = _band(features, others)
        forward = band.min(axis=2)
        padded = np.pad(band, ((0, 0), (1, 1), (0, 0)), constant_values=np.inf)
        backward = np.minimum.reduce([padded[:, 2:, 0], padded[:, 1:-1, 1], padded[:, :-2, 2]])
        shared = np.arange(band.shape[1]) <= np.array([other[-1, PLACE] for other in others])[:, None]
        return np.asarray(np.minimum(forward.sum(axis=1, where=shared), backward.sum(axis=1, where=shared)))


def _band(features: Features, others: Sequence[Features]) -> NDArray[np.float64]:
    """For each other word and each own phoneme i, the cost to its phonemes i-1, i and i+1: 0 if equal, else DTW."""
    frames = np.concatenate(others)
    owners = np.repeat(np.arange(len(others)), [len(other) for other in others])
    places = frames[:, PLACE].astype(np.intp)
    begins = (np.diff(places, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
    phonemes = np.split(features, first_frames(features)[1:])
    band = np.full((len(others), len(phonemes), 3), np.inf)
    for i, own in enumerate(phonemes):
        near = np.flatnonzero(np.abs(places - i) <= 1)
        if len(near):
            starts = np.flatnonzero(begins[near])
            distances = dtw(own[:, CEPSTRA], frames[near, CEPSTRA], starts)
            heads = near[starts]
            equal = frames[heads, PHONE] == own[0, PHONE]
            band[owners[heads], i, places[heads] - i + 1] = np.where(equal, 0, distances.round(DECIMALS))
    return band


def dtw(own: Features, frames: Features, starts: NDArray[np.intp]) -> NDArray[np.float64]:
    """The cheapest warping of `own` onto each stretch of `frames`, over the sum of the two lengths.

    The stretches lie end to end with a wall between, so that each row of all their tables is filled at once.
    """
    walls = np.zeros(len(frames))
    walls[starts] = WALL
    diagonal = np.where(walls, 0, np.inf)
    above = np.full(len(frames), np.inf)
    for local in cdist(own, frames):
        along = np.cumsum(local + walls)
        # The best way to a cell enters this row at or before it, and then runs along the row.
        above = along + np.minimum.accumulate(local + np.minimum(above, diagonal) - along)
        diagonal[1:] = above[:-1]
        diagonal[starts] = np.inf
    ends = np.append(starts[1:], len(frames))
    return np.asarray(above[ends - 1] / (len(own) + ends - starts))
