"""Fitting the head so that time warping finds a word's other takes, and tells by the same score whether it has."""

from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from ....learner.matchers.default.head import DEPTH, Heard, head
from ....learner.matchers.default.warp import cheapest
from ....learner.percepts import Array
from .batches import WIDTH, Batch, Batches

HIDDEN = 192
SHARPNESS = 22.0  # log odds for each unit of likeness
Weights = dict[str, Any]


def first_weights(rng: np.random.Generator) -> Weights:
    shapes = {
        "first": (3 * WIDTH, HIDDEN),
        "second": (3 * HIDDEN, HIDDEN),
        "out": (2 * HIDDEN, DEPTH + 1),
        "whole": (2 * HIDDEN + 1, 2),
    }
    weights = {name: rng.normal(0, 0.3 * shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    return jax.tree.map(jnp.asarray, weights | {f"{name}_bias": np.zeros(shape[1]) for name, shape in shapes.items()})


def alignments(frames: Array, salience: Array, first: Array, second: Array) -> tuple[Array, ...]:
    """For each pair, the cells of its best path, and at which of them it enters a row and a column."""
    length, pairs = frames.shape[1], np.arange(len(first))
    flat = frames.reshape(-1, DEPTH)
    cosines = (flat @ flat.T).reshape(len(frames), length, len(frames), length)[first, :, second]
    costs, down, across = np.ascontiguousarray(1 - cosines.transpose(1, 2, 0)), salience[first].T, salience[second].T
    totals = np.pad(cheapest(costs, down, across), ((1, 0), (1, 0), (0, 0)), constant_values=np.inf)
    totals[0, 0] = 0
    row, column = (np.count_nonzero(side, axis=0) - 1 for side in (down, across))
    path = []
    for _ in range(3 * length // 2):
        live, i, j = row >= 0, row.clip(0), column.clip(0)
        by_row, by_column = costs[i, j, pairs] * down[i, pairs], costs[i, j, pairs] * across[j, pairs]
        ways = totals[i, j, pairs] + by_row + by_column, totals[i, j + 1, pairs] + by_row
        way = np.argmin([*ways, totals[i + 1, j, pairs] + by_column], axis=0)
        path.append((i, j, live & (way != 2), live & (way != 1)))
        row, column = row - path[-1][2], column - path[-1][3]
    return tuple(np.array(part).T for part in zip(*path, strict=True))


def loss(heard: Heard, words: Any, speakers: Any, path: tuple[Any, ...]) -> Any:
    count, length = len(words), heard.frames.shape[1]
    first, second = np.triu_indices(count, 1)
    i, j = first[:, None] * length + path[0], second[:, None] * length + path[1]
    flat, salience = heard.frames[:count].reshape(-1, DEPTH), heard.salience.ravel()
    paid = path[2] * salience[i] + path[3] * salience[j]
    likeness = (paid * (flat @ flat.T)[i, j]).sum(axis=1) / paid.sum(axis=1)
    odds = jnp.zeros((count, count)).at[first, second].set(SHARPNESS * (likeness - 0.6))
    odds = odds + odds.T + heard.bias[:count] + heard.bias[:count, None]
    other = words[:, None] != words
    same = ~other & (speakers[:, None] != speakers)
    # Each true pair against all the rivals, and against "none of them", whose log odds are 0.
    rivals = jnp.logaddexp(jax.nn.logsumexp(odds, axis=1, where=other, keepdims=True), 0)
    matching = (jax.nn.softplus(rivals - odds + 1) * same).sum() / same.sum() + 0.3 * rivals.mean()
    return matching + jax.nn.softplus(-heard.wordness[:count]).mean() + jax.nn.softplus(heard.wordness[count:]).mean()


def train(batches: Batches, steps: int) -> Iterator[Weights]:
    """The running mean of the weights, after each step."""
    rng = np.random.default_rng(0)
    weights = mean = first_weights(rng)
    optimiser = optax.adamw(optax.warmup_cosine_decay_schedule(0, 1.5e-3, 50, steps, 1e-4), weight_decay=0.5)
    state = optimiser.init(weights)

    @jax.jit
    def forward(weights: Weights, batch: Batch) -> Any:
        return jax.vjp(lambda weights: head(batch.x, batch.present, weights, jnp), weights)

    @jax.jit
    def backward(weights: Weights, mean: Weights, state: Any, pull: Any, *arguments: Any) -> Any:
        change, state = optimiser.update(pull(jax.grad(loss)(*arguments))[0], state, weights)
        weights = optax.apply_updates(weights, change)
        return weights, optax.incremental_update(weights, mean, 0.01), state

    for _ in range(steps):
        batch = batches.draw(rng)
        heard, pull = forward(weights, batch)
        count = len(batch.words)
        path = alignments(np.array(heard.frames[:count]), np.array(heard.salience), *np.triu_indices(count, 1))
        weights, mean, state = backward(weights, mean, state, pull, heard, batch.words, batch.speakers, path)
        yield mean
