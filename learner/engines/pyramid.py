"""Grauman and Darrell's pyramid match, with a feature vector as the finest histogram."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist


def pyramid(vector: NDArray[np.float64]) -> NDArray[np.float64]:
    """The histograms at bin sizes 1, 2, 4 and so on, weighted so that one intersection gives the whole score.

    New matches at size s weigh 1/s. A match at size s is also one at 2s, so its level weighs 1/s - 1/2s.
    """
    level = vector / vector.sum() if vector.any() else np.full(len(vector), 1 / len(vector))
    levels, size = [], 1
    while len(level) > 1:
        levels.append(level / (2 * size))
        level, size = np.add.reduceat(level, np.arange(0, len(level), 2)), 2 * size
    return np.concatenate([*levels, level / size])


def pyramid_match(these: NDArray[np.float64], those: NDArray[np.float64]) -> NDArray[np.float64]:
    """The score of each pair of pyramids, over the highest possible: the SVDD paper's P_N."""
    return np.asarray(1 - cdist(these, those, "cityblock") / 2)  # min(a, b) = (a + b - |a - b|) / 2, and each sums to 1
