"""From similarities to chances. A softmax says which word it is, and a logistic regression whether it is any."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from ...memory import Ranking
from ...vision.shapes import Array
from .gallery import Comparison

TERMS = (
    "similarity",
    "nearest",
    "very object",
    "few objects",
    "variety",
    "rival",
    "shared",
    "colour",
    "look-alike's colour",
    "words",
    "1",
)
VERY_OBJECT = 0.65  # a lesson more similar than this probably shows the very object
NEWER_NAME = 0.9  # the share of the chance that goes to the name that a thing was given last
STEEPNESS = 60  # log odds for each unit of similarity, at the boundary that a counter-example sets


def terms(compared: Comparison) -> Array:
    """A row of TERMS for each shortlisted word."""
    c, ones = compared, np.ones(len(compared.nearest))
    rivals = c.similarity.clip(0) * ~(np.eye(len(ones), dtype=bool) | np.outer(c.twin, c.twin))
    return np.column_stack(
        [
            c.similarity,
            c.nearest,
            (c.nearest - VERY_OBJECT).clip(0),
            1 / c.objects,
            c.variety,
            rivals.max(axis=1),
            c.shared * ones,
            c.colour_gap,
            c.colour_gap * c.lookalike,
            np.log(len(c.words)) * ones,
            ones,
        ]
    )


def ranking(compared: Comparison, model: Mapping[str, Sequence[float]], fitted: Mapping[str, Any]) -> Ranking:
    """`model` has the weights of TERMS for `which` and for `whether`."""
    given, short, twin = terms(compared), compared.shortlist, compared.twin
    allowed = expit(STEEPNESS * compared.clearance)
    which, whether = given @ model["which"] + np.log(allowed + 1e-9), expit(given @ model["whether"]) * allowed
    twin = twin & (allowed > 0.5)
    shares = np.ones(len(short))
    if (count := np.count_nonzero(twin)) > 1:
        which[twin], whether[twin], shares[twin] = (
            which[twin].max(),
            whether[twin].max(),
            (1 - NEWER_NAME) / (count - 1),
        )
        shares[np.where(twin, compared.lesson, 0).argmax()] = NEWER_NAME
    # The words that were not shortlisted keep their order, with next to no chance.
    chances = 1e-12 * (1 + compared.rough.astype(np.float64))
    fits, similarity = np.zeros(len(chances)), compared.rough.copy()
    chances[short] += 1e-11 + (own := softmax(which + np.log(shares)) * whether * (1 - 1e-7))
    fits[short], similarity[short] = own / shares, np.where(allowed > 0.5, compared.similarity, 0)
    slope, intercept = fitted["witness"]
    return Ranking.of(compared.words, chances, own.max() > fitted["answer"], slope * similarity + intercept, fits)
