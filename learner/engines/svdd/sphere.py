"""One category's hypersphere: the paper's equations 1 to 5.

A `gap` is 1 - P_N, for the pyramid match of two instances. Multipliers and sigmas come as a population, one row each.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

type Array = NDArray[np.float64]
type Radius = Literal["mean", "max"]


def kernel(gaps: Array, sigma: Array | float) -> Array:
    """Eq. 3."""
    return np.asarray(np.exp(gaps * (-1 / sigma**2)))


def closeness(alphas: Array, sigmas: Array, gaps: Array) -> Array:
    """The sum of alpha_i K(z, x_i), for each sphere and each z. `gaps` is members x instances."""
    return np.asarray((alphas[:, None] @ kernel(gaps, sigmas[:, None, None]))[:, 0])


def rim(alphas: Array, own: Array, radius: Radius) -> Array:
    """The closeness at which each sphere's boundary lies, from the closeness of its `own` members.

    Eq. 4's D is a constant less twice the closeness, so the members' largest D is their least closeness.
    """
    return np.asarray((alphas * own).sum(axis=1) if radius == "mean" else own.min(axis=1))


def boundary_distance(close: Array, rims: Array) -> Array:
    """Eq. 5, R^2 - D, in which the constant cancels. It is positive inside the sphere."""
    return 2 * (close - rims)


def exact_multipliers(kernels: Array) -> Array:
    """Maximise Eq. 1 under Eq. 2. As K(x, x) = 1, that is to minimise a'Ka over the simplex.

    With K = F'F, the non-negative b that minimises |Fb|^2 + (sum(b) - 1)^2 is a multiple of the answer.
    """
    values, vectors = np.linalg.eigh(kernels)
    factor = np.sqrt(values.clip(0))[:, None] * vectors.T
    count = len(kernels)
    solution = nnls(np.vstack([factor, np.ones(count)]), np.append(np.zeros(count), 1), maxiter=100 * count)[0]
    return np.asarray(solution / solution.sum())
