"""The incremental genetic optimiser. A chromosome is one multiplier for each instance, and a sigma."""

from dataclasses import dataclass

import numpy as np

from .fitness import Contest
from .sphere import Array

SIGMA_STEP = 0.2  # the deviation of a mutation, in log sigma
SIGMA_RANGE = 0.02, 5.0  # beyond these the kernel is all but constant


@dataclass(frozen=True, eq=False)
class Population:
    """A category's chromosomes, fittest first. Every operation keeps Eq. 2: multipliers from 0 to 1 that sum to 1."""

    alphas: Array  # chromosomes x instances
    sigmas: Array

    @classmethod
    def empty(cls) -> Population:
        return cls(np.zeros((0, 0)), np.zeros(0))

    def grown(self, sigma: float, limit: int, rng: np.random.Generator) -> Population:
        """One more instance: a random gene on each chromosome, and a new one that may replace the least fit."""
        alphas, sigmas = self.alphas[: limit - 1], self.sigmas[: limit - 1]
        genes = alphas.shape[1] + 1
        longer = np.column_stack([alphas, _genes(len(alphas), genes, rng)])
        return Population(_normalised(np.vstack([longer, _genes(genes, genes, rng)])), np.append(sigmas, sigma))

    def without(self, gene: int) -> Population:
        return Population(_normalised(np.delete(self.alphas, gene, axis=1)), self.sigmas)

    def bred(self, rng: np.random.Generator) -> Population:
        """Each chromosome is mutated or crossed with another, at the toss of a coin."""
        count, genes = self.alphas.shape
        toss, mate, place, side = rng.random((4, count))
        crossed = (toss < 0.5) & (count > 1)
        mates = (np.arange(count) + 1 + (mate * (count - 1)).astype(int)) % count
        beyond = np.arange(genes) - (place * genes).astype(int)[:, None]
        # Crossover takes the mate's genes from a random place on, and perhaps its sigma.
        crossover = np.where(beyond >= 0, self.alphas[mates], self.alphas)
        shared = np.where(side < 0.5, self.sigmas[mates], self.sigmas)
        # Mutation draws the gene at that place afresh, and nudges sigma.
        mutation = np.where(beyond == 0, _genes(count, genes, rng)[:, None], self.alphas)
        nudged = (self.sigmas * rng.lognormal(0, SIGMA_STEP, count)).clip(*SIGMA_RANGE)
        return Population(
            _normalised(np.where(crossed[:, None], crossover, mutation)), np.where(crossed, shared, nudged)
        )


def evolve(
    population: Population, contest: Contest, target: float, rounds: int, rng: np.random.Generator
) -> Population:
    """Breed until a chromosome reaches the target. If none does, return the generation that held the fittest."""
    if not len(contest.sizes):
        return population
    best, best_fitness = population, np.array([-np.inf])
    for members, rivals in zip(*contest.draw(rounds, rng), strict=True):
        fitness = contest.fitness(population.alphas, population.sigmas, members, rivals)
        if fitness.max() > best_fitness.max():
            best, best_fitness = population, fitness
            if fitness.max() >= target:
                break
        population = population.bred(rng)
    order = np.argsort(-best_fitness, kind="stable")
    return Population(best.alphas[order], best.sigmas[order])


def _genes(count: int, among: int, rng: np.random.Generator) -> Array:
    """Random multipliers whose mean is an equal share. None is 0, so that a chromosome can always be normalised."""
    return (1 - rng.random(count)) * 2 / among


def _normalised(alphas: Array) -> Array:
    return np.asarray(alphas / alphas.sum(axis=1, keepdims=True))
