"""The fitness of a category's chromosomes against the other categories: the paper's Fig. 2."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .sphere import Array, Radius, boundary_distance, closeness, rim


@dataclass(frozen=True, eq=False)
class Contest:
    """What stays fixed while one category, C_in, evolves."""

    own_gaps: Array  # members x members
    rival_gaps: Array  # members x the other categories' instances, which are in order of category
    sizes: NDArray[np.intp]  # of the other categories
    at_home: Array  # Bd(C_i, x_i) of each of those instances
    as_guest: Array  # Bd(C_i, x_in): other categories x members
    radius: Radius

    def draw(self, rounds: int, rng: np.random.Generator) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """A random x_in and x_i for each round and each other category."""
        shape = rounds, len(self.sizes)
        firsts = self.sizes.cumsum() - self.sizes
        return rng.integers(len(self.own_gaps), size=shape), firsts + (rng.random(shape) * self.sizes).astype(np.intp)

    def fitness(self, alphas: Array, sigmas: Array, members: NDArray[np.intp], rivals: NDArray[np.intp]) -> Array:
        """From -1 to 1 for each chromosome, on one round's instances."""
        own = closeness(alphas, sigmas, self.own_gaps)
        rims = rim(alphas, own, self.radius)[:, None]
        harmless = self.at_home[rivals] > boundary_distance(closeness(alphas, sigmas, self.rival_gaps[:, rivals]), rims)
        recognised = boundary_distance(own[:, members], rims) > self.as_guest[np.arange(len(members)), members]
        return np.asarray((harmless.sum(axis=1) + recognised.sum(axis=1)) / len(members) - 1)  # each is +0.5 or -0.5
