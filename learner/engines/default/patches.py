"""Matching a thing patch by patch, which still works when it is half hidden or seen from a new side.

Each patch is described by DINOv2's token for it, made short, and by its colour. Each patch of a question is matched
with the most similar patch of a word's lessons, wherever that lies.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ...percepts import Array
from ...vision.colours import tints

TOKEN = 48  # numbers that are kept of a token; four times as many find no more things
KEPT = 32  # patches of a lesson
TURN = np.array([5, 5, 1], np.float32)  # radians for each unit of red, of yellow and of log brightness
WEIGHT = np.array([0.3, 0.3, 0.1] * 2, np.float32)  # of each of those, beside the token's 1
WIDTH = TOKEN + len(WEIGHT)


def descriptors(tokens: Array, pixels: Array, weights: Mapping[str, Array]) -> Array:
    """A colour is kept as angles, so that one product of two rows compares both token and colour."""
    short = (tokens.astype(np.float32) - weights["patch mean"]) @ weights["patch axes"]
    angles = tints(pixels) * TURN
    colour = np.hstack([np.cos(angles), np.sin(angles)]) * np.sqrt(WEIGHT)
    return np.hstack([short / np.linalg.norm(short, axis=1, keepdims=True), colour])


def sampled(patches: Array) -> Array:
    return patches[np.linspace(0, len(patches) - 1, KEPT).astype(int)]


def packed(patches: Array) -> Array:
    """Those that a lesson keeps, with a byte for each number."""
    return np.rint(127 * sampled(patches)).astype(np.int8)


def unpacked(patches: Array) -> Array:
    return patches * np.float32(1 / 127)


def agreement(patches: Array, lessons: Sequence[Array]) -> tuple[float, float]:
    """The mean similarity of the best matches, at most 1: by token alone, and by token and colour."""
    known = unpacked(np.concatenate(lessons)).T
    by_token = patches[:, :TOKEN] @ known[:TOKEN]
    both = by_token + patches[:, TOKEN:] @ known[TOKEN:]
    return float(by_token.max(axis=1).mean()), float(both.max(axis=1).mean() - WEIGHT.sum() / 2)
