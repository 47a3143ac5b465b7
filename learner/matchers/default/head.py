"""From Whisper's frames to ours, which keep what was said and drop who said it, and where."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

DEPTH = 64  # numbers in a frame
OUTLIER = 15  # a few of Whisper's numbers are huge, in a few frames


class Heard(NamedTuple):
    """Of each recording in a batch."""

    frames: Any  # unit vectors, one for each 40 ms
    salience: Any  # how much each frame counts; they sum to 1
    bias: Any  # added to the log odds of every match, since some recordings resemble everything
    wordness: Any  # the log odds that it is speech


def reduced(layers: Any, weights: Mapping[str, Any]) -> Any:
    return (layers.clip(-OUTLIER, OUTLIER) - weights["mean"]) @ weights["reduction"]


def smoothed(x: Any) -> Any:
    """Reduced frames, at the head's rate."""
    padded = np.pad(x, ((0, 0), (1, 1), (0, 0)), "edge")
    return (padded[:, 1:-1] + (padded[:, :-2] + padded[:, 2:]) / 2)[:, ::2]


def head(x: Any, present: Any, weights: Mapping[str, Any], xp: Any = np) -> Heard:
    """`x` is recordings by reduced frames, and `present` is 0 after a recording's end. Fitting passes JAX as `xp`."""

    def layer(name: str, x: Any) -> Any:
        return x @ weights[name] + weights[f"{name}_bias"]

    def in_context(x: Any, step: int) -> Any:
        padded = xp.pad(x, ((0, 0), (1, 1), (0, 0)))
        return xp.concatenate([padded[:, shift : shift + x.shape[1] : step] for shift in range(3)], axis=2)

    present = present[:, ::2, None]
    first = layer("first", in_context(x, 2)) * present
    hidden = xp.maximum(layer("second", in_context(xp.maximum(first, 0), 1)), 0) * present
    out = layer("out", xp.concatenate([first, hidden], axis=2))
    frames = out[..., :DEPTH] / xp.sqrt((out[..., :DEPTH] ** 2).sum(axis=2, keepdims=True) + 1e-6)
    salience = (1.01 + xp.tanh(out[..., DEPTH:])) * present
    salience = salience / salience.sum(axis=1, keepdims=True)
    whole = xp.concatenate([(hidden * salience).sum(axis=1), hidden.max(axis=1), xp.log(present.sum(axis=1))], axis=1)
    return Heard(frames, salience[..., 0], *layer("whole", whole).T)
