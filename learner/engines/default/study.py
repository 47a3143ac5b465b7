"""Looking at one object for as long as need be: first a glance, and in the end from every side.

The encoder knows things best the right way up, and a thing on a table may lie any way. So each glance is weighted by
how upright it looks, and the last and closest look is taken the way up that seemed best.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ...encoders.dinov2 import tokens
from ...encoders.models import Models
from .views import View

Vector: TypeAlias = NDArray[Any]

WEIGHTS = Path(__file__).with_name("metric.safetensors")
GLANCE_PATCHES = 12
FAVOUR = 4.0  # how strongly upright glances outweigh the others
CLOSE_SHARE = 0.45  # of the close look in the whole


@cache
def fitted() -> Mapping[str, Vector]:
    """`mean` of the encoder's vectors; `upright`, which tells how a view is turned; and `metric`, which whitens."""
    return {name: array.astype(np.float32) for name, array in load_file(WEIGHTS).items()}


def glance(models: Models, view: View) -> Vector:
    """Small, and without the patches that show only ground."""
    small = view.resized(GLANCE_PATCHES)
    return _pooled(tokens(models, small.picture, small.occupied))


def close_look(models: Models, view: View) -> Vector:
    """Mirrored, so that it errs differently from the glances."""
    return _pooled(tokens(models, view.mirrored().picture))


def uprightness(glances: Mapping[int, Vector], weights: Mapping[str, Vector]) -> Vector:
    """For each quarter turn, about the chance that it stands the thing up. Every glance has a say on all four."""
    votes = [np.roll((seen - weights["mean"]) @ weights["upright"], turn) for turn, seen in glances.items()]
    return np.mean(votes, axis=0)


def blended(glances: Mapping[int, Vector], close: Vector | None, weights: Mapping[str, Vector]) -> Vector:
    favour = np.exp(FAVOUR * uprightness(glances, weights)[list(glances)])
    blend = favour @ np.array(list(glances.values())) / favour.sum()
    return (blend if close is None else blend + CLOSE_SHARE * (close - blend)) - weights["mean"]


def study(models: Models, view: View) -> Iterator[Vector]:
    """After one glance, two, four and the close look: the best guess, and one that leans less on which way is up."""
    weights = fitted()
    glances: dict[int, Vector] = {}

    def so_far(close: Vector | None = None) -> Vector:
        all_round = np.mean(list(glances.values()), axis=0) - weights["mean"]
        shapes = np.array([blended(glances, close, weights), all_round]) @ weights["metric"]
        return _unit(_unit(shapes).cumsum(axis=0))

    order = view.likely_turns()
    while untried := [turn for turn in order if turn not in glances]:
        glances[untried[0]] = glance(models, view.turned(untried[0]))
        order = np.argsort(-uprightness(glances, weights)).tolist()
        if len(glances) != 3:
            yield so_far()
    yield so_far(close_look(models, view.turned(order[0])))


def _unit(vectors: Vector) -> Vector:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _pooled(found: Vector) -> Vector:
    return np.concatenate([found[0], found[1:].mean(axis=0)])
