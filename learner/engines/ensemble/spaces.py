"""The seven feature spaces, and the measures of similarity within them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from ...memory import Features
from ...percepts import Sighting
from ..pyramid import pyramid, pyramid_match
from ..shape import LAYERS, SLICES, both_shapes
from .colours import RANGES, colour_match, main_colours

type Array = NDArray[np.float64]

SPACES = {
    "radii": SLICES,
    "layers": LAYERS,
    "slices": SLICES,
    "deviations": SLICES,
    "spread": 1,
    "area": 1,
    "colour": RANGES,
}
VECTORS = ("radii", "layers", "slices", "deviations")
NEAREST = 1e-9  # the distance of equal vectors, whose inverse would be infinite


def inverse_distance(these: Array, those: Array) -> Array:
    return np.asarray(1 / np.maximum(cdist(these, those), NEAREST))


MEASURES: dict[str, Callable[[Array, Array], Array]] = {
    **{f"{space}-pyramid": pyramid_match for space in VECTORS},
    **{f"{space}-euclidean": inverse_distance for space in (*VECTORS, "spread", "area")},
    "colour": colour_match,
}


def describe(sighting: Sighting) -> Features:
    """All seven spaces end to end: one row from the outline, and one with the inner edges too."""
    rest = {"area": [sighting.mask.sum() * sighting.scale**2], "colour": main_colours(sighting)}
    rows: list[dict[str, Any]] = [vars(shape) | rest for shape in both_shapes(sighting)]
    return np.array([np.concatenate([row[space] for space in SPACES]) for row in rows])


def operands(row: Features) -> dict[str, Array]:
    """What each measure compares."""
    spaces = dict(zip(SPACES, np.split(row, np.cumsum(list(SPACES.values()))[:-1]), strict=True))
    vectors = {name: spaces[name.partition("-")[0]] for name in MEASURES}
    return {name: pyramid(vector) if MEASURES[name] is pyramid_match else vector for name, vector in vectors.items()}


def similarities(these: Mapping[str, Array], those: Mapping[str, Array]) -> Array:
    """S(y, x) for each measure, each of these and each of those."""
    return np.array([measure(these[name], those[name]) for name, measure in MEASURES.items()])
