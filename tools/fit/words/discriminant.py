"""A linear view of the frames, found in closed form. It is duller than the network, and surer on unfamiliar speech."""

from typing import Any

import numpy as np
from scipy.linalg import eigh

from ....learner.matchers.default.head import head, smoothed
from ....learner.matchers.default.sounds import PLAIN
from .batches import Batches
from .training import alignments

BATCHES = 200


def discriminant(batches: Batches, weights: dict[str, Any]) -> dict[str, Any]:
    """The directions in which aligned frames of one word, by two speakers, agree most beside how they differ."""
    rng, pairs = np.random.default_rng(1), []
    for _ in range(BATCHES):
        batch = batches.draw(rng, noisy=False)
        heard, x = head(batch.x, batch.present, weights), smoothed(batch.x)
        same = (batch.words[:, None] == batch.words) & (batch.speakers[:, None] != batch.speakers)
        first, second = np.nonzero(np.triu(same))
        i, j, down, across = alignments(heard.frames[: len(same)], heard.salience, first, second)
        one, other = (first[:, None], i), (second[:, None], j)
        paid = down * heard.salience[one] + across * heard.salience[other]
        a, b, paid = x[one][paid > 0], x[other][paid > 0], paid[paid > 0, None].astype(np.float32)
        pairs.append((((a - b) * paid).T @ (a - b), ((a + b) * paid).T @ (a + b), ((a + b) * paid).sum(0), paid.sum()))
    differing, shared, total, count = (sum(part) for part in zip(*pairs, strict=True))
    mean = total / (2 * count)
    directions = eigh(shared / (4 * count) - np.outer(mean, mean), differing / (2 * count))[1][:, -PLAIN:]
    return {"plain": directions, "plain_bias": -mean @ directions}
