"""Takes about 160 minutes on one core."""

import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import jax
import numpy as np
import optax
from numpy.random import Generator
from tqdm import trange

from ....learner.vision.clicks import NETWORK, SIDE, layers
from ...bench.labelled import IGNORED, TABLE
from .network import Exported, Fitted, Weights
from .scenes import Scene, Stock, things_in

ROUNDS = ((13_000, 8e-3), (11_000, 3e-3), (20_000, 3e-3), (7_000, 1.5e-3))  # steps, and the highest learning rate
BATCH = 16
NEW_SCENES = 1  # for each batch; the rest of it comes from recent ones
BARE = 0.07  # the share of clicks that are on no thing


def sample(rng: Generator, scene: Scene, real: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A window about one thing, with a click on it: the network's input, the truth, and which pixels count."""
    things = things_in(scene)
    wanted = TABLE if not things or rng.random() < BARE else rng.choice(things)
    own = np.pad(scene.labels == wanted, 1).view(np.uint8)
    x, y, width, height = cv2.boundingRect(own)
    depth = cv2.distanceTransform(own[y - 1 : y + height + 1, x - 1 : x + width + 1], cv2.DIST_L2, 3)
    least = min(4, depth.max()) if wanted == TABLE else depth.max() * rng.choice([0.2, 0.6, 0.9])
    rows, columns = np.nonzero(depth >= least)
    click = np.array([columns, rows])[:, rng.integers(len(rows))] + (x - 2, y - 2)
    if wanted == TABLE or rng.random() < 0.3:
        centre, side = click.astype(float), rng.uniform(0.22, 0.8) * scene.labels.shape[1]
    else:
        side = max(width, height) * np.exp(rng.normal(0.42, 0.2))
        centre = np.array([x + width / 2, y + height / 2]) + rng.normal(0, 0.06 * side, 2)
    turn = cv2.getRotationMatrix2D(centre.tolist(), rng.normal(0, 10) if rng.random() < 0.8 else rng.uniform(0, 360), 1)
    turn[:, :2] *= 2 * SIDE / side * np.exp(rng.normal(0, 0.08, (2, 1))) * [[rng.choice([1, -1])], [1]]
    turn[:, 2] = SIDE - turn[:, :2] @ centre
    picture, labels = (
        cv2.warpAffine(layer, turn, (2 * SIDE,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for layer, flags in zip(scene, (cv2.INTER_LINEAR, cv2.INTER_NEAREST), strict=True)
    )

    def halved(layer: np.ndarray) -> np.ndarray:
        return cv2.resize(layer, (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    picture = halved(picture)[..., rng.permutation(3) if real and rng.random() < 0.5 else [0, 1, 2]]
    picture = 255 * (picture / np.float32(255)) ** np.float32(rng.uniform(0.7, 1.4)) * rng.uniform(0.85, 1.1, 3)
    picture = (picture + rng.standard_normal((SIDE, SIDE, 1), np.float32) * rng.uniform(0, 3)).clip(0, 255)
    given = layers(picture, tuple(turn @ (*click, 1) / 2))
    truth = halved(((labels == wanted) & (wanted != TABLE)).astype(np.float32))
    return given, truth, halved((labels != IGNORED).astype(np.float32))


def loss(weights: Weights, given: Any, truth: Any, counted: Any) -> tuple[Any, Weights]:
    """Cross-entropy, and one less a soft intersection over union, so that small things count as much as large."""
    network = Fitted(weights)
    odds = network(given)
    chance = jax.nn.sigmoid(odds) * counted
    shared = (chance * truth).sum(axis=(1, 2))
    overlap = (shared + 8) / ((chance + truth).sum(axis=(1, 2)) - shared + 8)
    entropy = (optax.sigmoid_binary_cross_entropy(odds, truth) * counted).mean()
    return 3 * entropy + 1 - overlap.mean(), network.moments


def batches(stock: Stock, rng: Generator) -> Iterator[list[np.ndarray]]:
    recent = deque((stock.scene(rng) for _ in range(300)), maxlen=1500)
    while True:
        recent.extend(stock.scene(rng) for _ in range(NEW_SCENES))
        sources = [stock.tables] * 2 + [stock.portraits] + [recent] * (BATCH - 3)
        samples = [sample(rng, scenes[rng.integers(len(scenes))], scenes is not recent) for scenes in sources]
        yield [np.array(part, np.float32) for part in zip(*samples, strict=True)]


def train(weights: Weights, examples: Iterator[list[np.ndarray]], steps: int, rate: float) -> Weights:
    """One rise and fall of the learning rate. `weights` may be empty."""
    first = Fitted(weights)
    first(next(examples)[0])
    moments = first.moments
    optimiser = optax.adamw(optax.warmup_cosine_decay_schedule(0, rate, 200, steps, 2e-5), b2=0.99, weight_decay=0.02)
    state = optimiser.init(weights)

    @jax.jit
    def step(weights: Weights, moments: Weights, state: Any, *batch: Any) -> Any:
        (value, now), slope = jax.value_and_grad(loss, has_aux=True)(weights, *batch)
        change, state = optimiser.update(slope, state, weights)
        moments = jax.tree.map(lambda old, new: 0.99 * old + 0.01 * new, moments, now)
        return optax.apply_updates(weights, change), moments, state, value

    recent_loss = 1.0
    for _ in (progress := trange(steps, mininterval=20)):
        weights, moments, state, value = step(weights, moments, state, *next(examples))
        recent_loss += (float(value) - recent_loss) / 100
        progress.set_postfix(loss=recent_loss, refresh=False)
    NETWORK.write_bytes(Exported(weights, moments)())
    return weights


def main(data: Path) -> None:
    cv2.setNumThreads(1)
    stock, weights = Stock(data), Weights()
    for seed, (steps, rate) in enumerate(ROUNDS):
        weights = train(weights, batches(stock, np.random.default_rng(seed)), steps, rate)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
