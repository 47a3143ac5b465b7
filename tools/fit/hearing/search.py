"""Trying values for a threshold."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, cast

from ....learner.weights import thresholds


def use(values: Mapping[str, Any]) -> None:
    """In this process only."""
    cast(dict[str, Any], thresholds("hearing")).update(values)


def climb(choices: Sequence[Any], merit: Callable[..., float]) -> tuple[float, ...]:
    """One number at a time is changed for the better, starting from the middle of each list, until none can be."""
    merit, best = cache(merit), tuple(len(own) // 2 for own in choices)

    def values(places: tuple[int, ...]) -> tuple[float, ...]:
        return tuple(own[place] for own, place in zip(choices, places, strict=True))

    while True:
        before = best
        for axis, own in enumerate(choices):
            near = [best[axis] + step for step in (0, -1, 1) if 0 <= best[axis] + step < len(own)]
            best = max(((*best[:axis], i, *best[axis + 1 :]) for i in near), key=lambda each: merit(*values(each)))
        if best == before:
            return values(best)
