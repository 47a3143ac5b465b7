"""The SVDD paper's equations, against values worked out another way."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize

from showtell.learner.engines.svdd.fitness import Contest
from showtell.learner.engines.svdd.genetics import Population, evolve
from showtell.learner.engines.svdd.sphere import boundary_distance, closeness, exact_multipliers, kernel, rim

GAPS = np.array([[0, 0.1, 0.4], [0.1, 0, 0.3], [0.4, 0.3, 0]])


def contest(as_guest, at_home):
    return Contest(
        GAPS, np.full((3, 2), 0.9), np.array([1, 1]), np.array(at_home), np.repeat(as_guest, 3).reshape(2, 3), "mean"
    )


def test_eq_3_is_a_gaussian_of_the_pyramid_match():
    assert kernel(np.array(1 - 0.75), 0.5) == approx(math.exp(-1))


def test_eq_1_and_2_are_solved_as_a_general_optimiser_solves_them():
    kernels = kernel(GAPS, 0.7)
    constraint = {"type": "eq", "fun": lambda alphas: alphas.sum() - 1}
    dual = minimize(
        lambda a: a @ kernels @ a - a @ kernels.diagonal(),
        [1, 0, 0],
        bounds=[(0, 1)] * 3,
        constraints=constraint,
        tol=1e-12,
    )
    assert exact_multipliers(kernels) == approx(dual.x, abs=1e-4)


def test_eq_4_and_5_agree_with_distances_written_out_in_full():
    alphas, sigmas, stranger = np.array([[0.5, 0.2, 0.3]]), np.array([0.6]), np.array([[0.2], [0.5], [0.6]])

    def distance(gaps):
        pairs = sum(alphas[0, i] * alphas[0, j] * math.exp(-GAPS[i, j] / 0.36) for i in range(3) for j in range(3))
        return 1 - 2 * sum(alpha * math.exp(-gap / 0.36) for alpha, gap in zip(alphas[0], gaps, strict=True)) + pairs

    members = [distance(row) for row in GAPS]
    for radius, expected in (("max", max(members)), ("mean", alphas[0] @ members)):
        found = boundary_distance(
            closeness(alphas, sigmas, stranger), rim(alphas, closeness(alphas, sigmas, GAPS), radius)
        )
        assert found[0, 0] == approx(expected - distance(stranger[:, 0]))


def test_fitness_gives_half_a_point_for_each_check_passed_and_takes_half_for_each_failed():
    arguments = np.full((1, 3), 1 / 3), np.array([0.5]), np.array([0, 0]), np.array([0, 1])
    scores = [
        contest(guest, home).fitness(*arguments)[0]
        for guest, home in (([-9, -9], [9, 9]), ([9, -9], [9, 9]), ([9, 9], [-9, -9]))
    ]
    assert scores == [1, 0.5, -1]


@given(st.integers(0, 1000), st.integers(1, 12))
def test_growing_breeding_and_shrinking_keep_eq_2(seed, size):
    rng, population = np.random.default_rng(seed), Population.empty()
    for _ in range(size + 1):
        population = population.grown(0.3, 5, rng).bred(rng)
    alphas = population.without(0).alphas
    assert alphas.shape == (min(size + 1, 5), size) and alphas.min() >= 0 and alphas.sum(axis=1) == approx(1)


def test_evolution_changes_sigma_until_the_target_is_reached():
    rivals = contest([-9, -9], [-0.3, -0.3])  # a sphere this wide takes in the rivals' instances
    start = Population(np.full((6, 3), 1 / 3), np.full(6, 3.0))
    end = evolve(start, rivals, 0.85, 300, np.random.default_rng(0))
    instances = np.array([0, 1]), np.array([0, 1])
    assert [rivals.fitness(one.alphas, one.sigmas, *instances)[0] for one in (start, end)] == [0, 1]
    assert end.sigmas[0] < 3
