"""The nearest-neighbour graph, by which the spoken-words paper clusters both words and objects (its Fig. 3)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components


def nearest_neighbours(costs: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each row of a square table, or of a stack of them, the cheapest other column. A lone row is its own."""
    return np.asarray(np.where(np.eye(costs.shape[-1], dtype=bool), np.inf, costs).argmin(axis=-1))


def clusters(nearest: NDArray[np.intp]) -> NDArray[np.intp]:
    """Label each instance with the first member of its weakly connected component, in one graph or a stack of them."""
    count, size = nearest.size, nearest.shape[-1]
    heads = nearest.ravel() + np.arange(count) // size * size
    graph = csr_array((np.ones(count), heads, np.arange(count + 1)), shape=(count, count))
    labels = connected_components(graph, connection="weak")[1]
    firsts = np.unique(labels, return_index=True)[1]
    return np.asarray(firsts[labels] % size).reshape(nearest.shape)


def key_instance(nearest: NDArray[np.intp], members: NDArray[np.intp]) -> int:
    """The member at which most edges point; of equals, the first."""
    return int(members[np.bincount(nearest, minlength=len(nearest))[members].argmax()])
