"""The 17 base classifiers: 6 nearest-neighbour, 10 nearest-cluster, and one of colour."""

import numpy as np
from numpy.typing import NDArray

from .spaces import MEASURES, Array

CLUSTERED = [name for name in MEASURES if name != "colour"]
NEIGHBOURED = [name for name in MEASURES if name.startswith(("slices", "layers", "radii"))]
BASE = [*(f"nn-{name}" for name in NEIGHBOURED), *(f"nc-{name}" for name in CLUSTERED), "colour"]

_ROWS = {name: row for row, name in enumerate(MEASURES)}
CLUSTERED_ROWS = [_ROWS[name] for name in CLUSTERED]
_NEIGHBOURED_ROWS = [_ROWS[name] for name in NEIGHBOURED]


def base_memberships(similar: Array, cluster: NDArray[np.intp], category: NDArray[np.intp]) -> Array:
    """Each base classifier's membership of each category.

    `similar` is measures x instances. `cluster` labels the instances within their category under each of CLUSTERED.
    """
    averages = cluster_averages(similar[CLUSTERED_ROWS], cluster, category)
    return memberships(best_of_category(np.vstack([similar[_NEIGHBOURED_ROWS], averages, similar[-1:]]), category))


def cluster_averages(similar: Array, cluster: NDArray[np.intp], category: NDArray[np.intp]) -> Array:
    """Eq. 5, within the brackets: each instance's similarity gives way to its cluster's average."""
    sizes = np.bincount(category)
    labels = cluster + (sizes.cumsum() - sizes)[category] + len(category) * np.arange(len(similar))[:, None]
    return np.asarray(np.bincount(labels.ravel(), similar.ravel())[labels] / np.bincount(labels.ravel())[labels])


def best_of_category(similar: Array, category: NDArray[np.intp]) -> Array:
    """The maximum of Eq. 4 and Eq. 5."""
    sizes = np.bincount(category)
    return np.maximum.reduceat(similar[:, np.argsort(category)], sizes.cumsum() - sizes, axis=1)


def memberships(similar: Array) -> Array:
    """Eq. 3. A thing that is like no category belongs to all alike."""
    similar = np.where(similar.any(axis=-1, keepdims=True), similar, 1.0)
    return np.asarray(similar / similar.sum(axis=-1, keepdims=True))
