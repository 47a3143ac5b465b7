"""A recording as it is kept, and how alike two are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...memory import Features
from .head import DEPTH, head, reduced, smoothed
from .warp import Array, cheapest

PLAIN = 112  # numbers in a frame from the linear view, after the network's
PLAIN_SHARE = 0.6
BIAS = 1.2  # what the head's bias counts for in a score
PARTS = 5
SUMMARY = PARTS * DEPTH

_FRAME_STEP, _BIAS_STEP = 1 / 300, 1 / 24  # of the bytes that are kept
_MIDDLES = (np.arange(PARTS, dtype=np.float32)[:, None] + 0.5) / PARTS


def packed(layers: Array, weights: Mapping[str, Any]) -> tuple[Features, float]:
    """A row of bytes for each frame, ending in its salience and the recording's bias; and the log odds of speech."""
    x = reduced(layers, weights)[None]
    heard = head(x, np.ones(x.shape[:2], np.float32), weights)
    plain = smoothed(x)[0] @ weights["plain"] + weights["plain_bias"]
    plain *= PLAIN_SHARE**0.5 / np.linalg.norm(plain, axis=1, keepdims=True)
    frames = np.hstack([heard.frames[0] * (1 - PLAIN_SHARE) ** 0.5, plain]) / _FRAME_STEP
    salience = 8 + 119 * heard.salience[0] / heard.salience.max()
    rows = np.column_stack([frames, salience, np.repeat(heard.bias / _BIAS_STEP, len(frames))])
    return np.rint(rows).clip(-127, 127).astype(np.int8), float(heard.wordness[0])


def summary(features: Features) -> Array:
    """The word in a few equal parts, as one unit vector: enough to pick the recordings that are worth warping."""
    salience = features[:, -2].astype(np.float32)
    ends = salience.cumsum()
    nearness = np.exp(-((1.3 * PARTS * ((ends - salience / 2) / ends[-1] - _MIDDLES)) ** 2))
    parts = ((nearness * salience) @ features[:, :DEPTH]).ravel()
    return parts / (np.linalg.norm(parts) + 1e-6)


def scores(one: Features, others: Sequence[Features]) -> Array:
    """Twenty times the mean cosine between frames along the best alignment, with the recordings' biases."""
    rows, lengths = one.astype(np.float32), np.array([len(other) for other in others])
    stack = np.zeros((lengths.max(), len(others), rows.shape[1]), np.float32)
    for place, other in enumerate(others):
        stack[: len(other), place] = other
    cosines = (rows[:, :-2] * _FRAME_STEP**2) @ stack.reshape(-1, rows.shape[1])[:, :-2].T
    down, across = (salience / salience.sum(axis=0) for salience in (rows[:, -2, None], stack[..., -2]))
    totals = cheapest(1 - cosines.reshape(len(rows), *across.shape), down, across)
    likeness = 1 - totals[-1, lengths - 1, np.arange(len(others))] / 2
    return 20 * likeness + BIAS * _BIAS_STEP * (rows[0, -1] + stack[0, :, -1])
