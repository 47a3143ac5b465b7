"""The 7 combinations of base classifiers."""

from collections.abc import Callable

import numpy as np

from .classifiers import BASE, memberships
from .spaces import Array


def dempster_shafer(members: Array) -> Array:
    """Dempster's rule. All mass is on single categories, so what does not conflict is the product."""
    return memberships(members.prod(axis=0))


def majority_vote(members: Array) -> Array:
    """Each category's share of the votes. The members' mean membership, worth under one vote, settles a tie."""
    votes = np.bincount(members.argmax(axis=1), minlength=members.shape[1])
    return memberships(votes + members.mean(axis=0))


# The rule, and how many of the most successful base classifiers it combines.
COMBINATIONS: dict[str, tuple[Callable[[Array], Array], int]] = {
    "ds-5": (dempster_shafer, 5),
    "ds-4": (dempster_shafer, 4),
    "ds-3": (dempster_shafer, 3),
    "ds-2": (dempster_shafer, 2),
    "vote-5": (majority_vote, 5),
    "vote-3": (majority_vote, 3),
    "vote-all": (majority_vote, len(BASE)),
}
