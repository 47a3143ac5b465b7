"""One support vector data description for each category, over normalized radii."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from scipy.special import softmax

from ...fingerprint import fingerprint, probe_sighting
from ...memory import Features, Ranking, Setup
from ...percepts import Sighting
from ..extraction import EdgeEngine
from ..instances import Instances
from ..options import read_options
from ..pyramid import pyramid, pyramid_match
from ..shape import both_shapes
from .fitness import Contest
from .genetics import SIGMA_RANGE, Population, evolve
from .sphere import Array, Radius, boundary_distance, closeness, exact_multipliers, kernel, rim

SHARPNESS = 10  # of the softmax that turns boundary distances into scores; it never changes their order


class SvddOptions(BaseModel):
    solver: Literal["genetic", "exact"] = "genetic"
    fitness: float = Field(0.85, ge=-1, le=1)
    iterations: int = Field(300, ge=1, le=10_000)
    chromosomes: int = Field(20, ge=2, le=1000)
    radius: Radius = "mean"
    sigma: float | None = Field(None, ge=SIGMA_RANGE[0], le=SIGMA_RANGE[1])  # in place of the data's deviation
    inner_edges: bool = False


class SvddEngine(EdgeEngine):
    """Like the paper's, it always names a word, even for a thing outside every sphere. Its scores are not chances."""

    version = "svdd-1"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.options = read_options(SvddOptions, setup)
        self._instances = Instances()
        self._populations: dict[int, Population] = {}
        self._rims: dict[int, float] = {}

    def cache_key(self) -> str:
        return fingerprint(self, self.describe(probe_sighting()))

    def describe(self, percept: Sighting) -> Features:
        return np.array([shape.radii for shape in both_shapes(percept)])

    def learn(self, lesson: int, word: int, features: Features) -> None:
        radii = features[int(self.options.inner_edges)]
        self._instances.add(lesson, word, radii=radii, pyramid=pyramid(radii), alpha=0.0, sigma=1.0, at_home=0.0)
        self._rims.setdefault(word, 0.0)
        rng = np.random.default_rng([self.setup.seed, lesson])
        population = self._populations.get(word, Population.empty())
        self._fit(word, population.grown(self._first_sigma(word), self.options.chromosomes, rng), rng)

    def forget(self, lesson: int) -> None:
        lessons, words = self._instances.lessons, self._instances.words
        word = self._instances.remove(lesson)
        if word in self._instances.words:
            gene = lessons[words == word].tolist().index(lesson)
            self._fit(word, self._populations[word].without(gene), np.random.default_rng([self.setup.seed, lesson]))
        else:
            del self._populations[word], self._rims[word]

    def rank(self, features: Features) -> Ranking:
        if not self._instances:
            return Ranking()
        words, distances = self.boundary_distances(features)
        return Ranking.of(words, softmax(SHARPNESS * distances), known=True)  # Eq. 5; highest wins, as Fig. 2 requires

    def boundary_distances(self, features: Features) -> tuple[NDArray[np.int64], Array]:
        """The words, and Eq. 5 for each."""
        words, distances = self._distances(self._gaps(pyramid(features[int(self.options.inner_edges)])[None]))
        return words, distances[:, 0]

    def _gaps(self, pyramids: Array) -> Array:
        return 1 - pyramid_match(pyramids, self._instances["pyramid"])

    def _distances(self, gaps: Array) -> tuple[NDArray[np.int64], Array]:
        """The words, and each one's boundary distance to each row of `gaps`."""
        words, category = self._instances.categories()
        weighted = self._instances["alpha"] * kernel(gaps, self._instances["sigma"])
        close = np.array([np.bincount(category, row) for row in weighted], np.float64)
        return words, boundary_distance(close, np.array([self._rims[word] for word in words.tolist()])).T

    def _first_sigma(self, word: int) -> float:
        deviation = self._instances["radii"][self._instances.rows_of(word)].std()
        return self.options.sigma or float(np.clip(deviation, *SIGMA_RANGE))

    def _fit(self, word: int, population: Population, rng: np.random.Generator) -> None:
        rows, options = self._instances.rows_of(word), self.options
        gaps = self._gaps(self._instances["pyramid"][rows])
        if options.solver == "exact":
            sigmas = np.array([self._first_sigma(word)])
            alphas = exact_multipliers(kernel(gaps[:, rows], sigmas[0]))[None]
        else:
            population = evolve(population, self._contest(word, gaps), options.fitness, options.iterations, rng)
            alphas, sigmas = population.alphas[:1], population.sigmas[:1]
        own = closeness(alphas, sigmas, gaps[:, rows])
        rims = rim(alphas, own, options.radius)
        self._populations[word], self._rims[word] = population, float(rims[0])
        self._instances["alpha"][rows], self._instances["sigma"][rows] = alphas[0], sigmas[0]
        self._instances["at_home"][rows] = boundary_distance(own[0], rims)

    def _contest(self, word: int, gaps: Array) -> Contest:
        own = self._instances.words == word
        by_word = np.argsort(self._instances.words, kind="stable")
        rivals = by_word[~own[by_word]]
        words, distances = self._distances(gaps)
        return Contest(
            own_gaps=gaps[:, own],
            rival_gaps=gaps[:, rivals],
            sizes=np.unique(self._instances.words[rivals], return_counts=True)[1],
            at_home=self._instances["at_home"][rivals],
            as_guest=distances[words != word],
            radius=self.options.radius,
        )
