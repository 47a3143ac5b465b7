"""From similarities to chances. A softmax says which word it is, and a logistic regression whether it is any."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from ...memory import Ranking
from ...percepts import Array
from ...weights import thresholds
from .embedding import BOTH_ENCODERS
from .gallery import Comparison

TERMS = (
    "similarity",
    "very object",
    "patches",
    "same colours",
    "concepts",
    "few objects",
    "variety",
    "rival",
    "shared",
    "colour",
    "look-alike's colour",
    "words",
    "1",
)
MANY = 25, 100  # words, between which the best one's odds are raised more and more; no more were fitted on
MOST_SHARED = 0.7  # words that share more are names for one thing, which is no reason to doubt it
VERY_OBJECT = 0.65  # a lesson more similar than this probably shows the very object
SAME_COLOURS = 0.85  # a higher overlap speaks for a word. A lower one does not speak against it: a blue cup is a cup
NEWER_NAME = 0.9  # the share of the chance that goes to the name that a thing was given last
OBJECT_SLOPE = 14  # log odds that it is a word's very object, for each unit of likeness
OTHER_SHAPE = 0.15  # if a rival's tokens agree by this much more, the right colour is no help: a blue cup is no bowl
OBJECT_ALONE = 0.75  # the most chance that such a match gives, which is too little to move an arm
PRESUMED_ALIKE = 3  # a teacher's habit starts as if this many words had each been given to things of one kind
STEEPNESS = 60  # log odds for each unit of similarity, at the boundary that a counter-example sets


def terms(compared: Comparison) -> Array:
    """A row of TERMS for each shortlisted word."""
    c, ones = compared.likeness, np.ones(len(compared.shortlist))
    return np.column_stack(
        [
            c.similarity,
            (c.nearest - VERY_OBJECT).clip(0),
            c.patches,
            (c.colour - SAME_COLOURS).clip(0),
            c.concepts,
            1 / c.objects,
            c.variety,
            _best_rival(c.similarity, compared.twin),
            min(compared.shared, MOST_SHARED) * ones,
            compared.colour_gap,
            compared.colour_gap * compared.lookalike,
            np.log(min(len(compared.words), MANY[1])) * ones,
            ones,
        ]
    )


def ranking(compared: Comparison, model: Mapping[str, Sequence[float]], fitted: Mapping[str, Any]) -> Ranking:
    """`model` has the weights of TERMS for `which` and for `whether`."""
    given, short, twin = terms(compared), compared.shortlist, compared.twin
    allowed = expit(STEEPNESS * compared.likeness.clearance)
    which, whether = given @ model["which"] + np.log(allowed + 1e-9), expit(given @ model["whether"]) * allowed
    twin = twin & (allowed > 0.5)
    shares = np.ones(len(short))
    if (count := np.count_nonzero(twin)) > 1:
        which[twin], whether[twin], shares[twin] = (
            which[twin].max(),
            whether[twin].max(),
            (1 - NEWER_NAME) / (count - 1),
        )
        shares[np.where(twin, compared.likeness.lesson, 0).argmax()] = NEWER_NAME
    # The words that were not shortlisted keep their order, with next to no chance.
    chances = 1e-12 * (1 + compared.rough.astype(np.float64))
    fits, similarity = np.zeros(len(chances)), compared.rough.copy()
    chances[short] += 1e-11 + (own := softmax(which + np.log(shares)) * whether * (1 - 1e-7))
    # What is too unsure for an answer is found only if it is likelier than not, and its patches point the same way.
    backed = (own > 0.5 * shares) & (compared.likeness.patches == compared.likeness.patches.max())
    by_kind = np.where(backed | (own > fitted["answer"] * shares), own, own / 2)
    as_object = _as_object(compared, twin, shares * allowed) * allowed
    by_kind *= 1 - _best_rival(as_object, twin)
    fits[short] = np.maximum(by_kind, OBJECT_ALONE * as_object) / shares
    similarity[short] = np.where(allowed > 0.5, compared.likeness.similarity, 0)
    slope, intercept = fitted["witness"]
    likeness, known = np.zeros(len(chances)), own.max() > fitted["answer"]
    likeness[short] = compared.likeness.coloured_patches + compared.likeness.colour
    # The softmax also serves look-alikes, so it gives a large vocabulary's many unrelated runners-up too much.
    best = chances.argmax()
    chances[best] *= (boost := np.exp(fitted["boost"] * crowding(compared)))
    chances /= 1 + chances[best] * (1 - 1 / boost)
    return Ranking.of(compared.words, chances, known, slope * similarity + intercept, fits, likeness)


def mixed(words: Array, kinships: Mapping[int, float]) -> Array:
    """The chance that each word names unlike things: by its own lessons, or else by the teacher's habit."""
    slope, intercept = thresholds("naming")["witness"]
    own = {word: expit(-slope * kinship - intercept) for word, kinship in kinships.items()}
    habit = sum(own.values()) / (len(own) + PRESUMED_ALIKE)
    return np.array([max(habit, own.get(word, 0)) for word in words.tolist()])


def hope(found: Ranking, stage: int) -> float:
    """The chance that a closer look ends in an answer. SigLIP can pick among words; a second turn of it seldom does."""
    return found.confidence if stage == BOTH_ENCODERS else float(found.scores.sum())


def crowding(compared: Comparison) -> float:
    """From 0 to 1: how far the words are many and unrelated, and the nearest was taught on a single object."""
    many = np.interp(np.log(len(compared.words)), np.log(MANY), (0, 1))
    single = max(0, 2 - compared.likeness.objects[0])
    return float(many * single * max(0, 1 - 2 * compared.shared))


def _as_object(compared: Comparison, twin: Array, prior: Array) -> Array:
    """The chance that it is a word's very object, perhaps half hidden or from a new side. Its colours then matter.

    Only a search by name uses it: whoever asks for a thing has some reason to think that it is there.
    """
    tuned, c = thresholds("finding"), compared.likeness
    merit = c.nearest + tuned["patches"] * (c.coloured_patches - 1) + tuned["colour"] * (c.colour - 1)
    merit = np.where(twin, merit[twin].max(initial=-9), merit)
    shares = softmax(tuned["which"] * merit + np.log(prior + 1e-9)) * (1 - 1e-7)
    in_shape = expit(2 * OBJECT_SLOPE * (c.patches - c.patches.max() + OTHER_SHAPE))
    return shares * in_shape * expit(OBJECT_SLOPE * (merit - tuned["same object"]))


def _best_rival(scores: Array, twin: Array) -> Array:
    rivals = ~(np.eye(len(scores), dtype=bool) | np.outer(twin, twin))
    return np.where(rivals, scores, 0).max(axis=1, initial=0)
