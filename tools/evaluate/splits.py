"""Ways to divide examples into those that are taught and those that are asked about."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeVar

import numpy as np

from ...learner.memory import Features

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Example:
    """A picture or recording with its true name."""

    name: str
    features: Features | None  # None if it was refused: it teaches nothing, and as a question it is answered wrongly
    source: str = ""  # the speaker, or the object of which this is one view
    percept: Any = None  # if given, a question goes through `recognise`, as the daemon's do
    is_test: bool = False  # in a split that was given: it is never taught, and the others are never asked about


type Split = tuple[list[Example], list[Example]]  # taught, asked


def grouped[Item](items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def shuffled[Item](items: Iterable[Item], rng: np.random.Generator) -> list[Item]:
    listed = list(items)
    return [listed[i] for i in rng.permutation(len(listed))]


def few_lessons(examples: Sequence[Example], lessons: int, rng: np.random.Generator, apart: bool = False) -> Split:
    """Teach each name `lessons` times, and ask about the test split, or else about the rest.

    No source of a name does both, if it has more sources than lessons; with `apart`, if it has two.
    """
    taught, asked = [], [example for example in examples if example.is_test]
    is_given = bool(asked)
    for own in _names(example for example in examples if not example.is_test):
        sources = shuffled(grouped(shuffled(own, rng), lambda example: example.source).values(), rng)
        if len(sources) <= lessons:
            if apart and len(sources) > 1 and not is_given:
                taught += [example for turn in zip_longest(*sources[1:]) for example in turn if example][:lessons]
                asked += sources[0]
                continue
            sources = [[example] for example in shuffled(own, rng)]
        taught += [source[0] for source in sources[:lessons]]
        asked += [] if is_given else [example for source in sources[lessons:] for example in source]
    return shuffled(taught, rng), asked


def as_given(examples: Sequence[Example], rng: np.random.Generator) -> Split:
    """Teach all but the test split, and ask about that."""
    return shuffled((each for each in examples if not each.is_test), rng), [each for each in examples if each.is_test]


def half_unknown(examples: Sequence[Example], lessons: int, rng: np.random.Generator, apart: bool = False) -> Split:
    """As `few_lessons`, but half of the names are only asked about."""
    taught, asked = few_lessons(examples, lessons, rng, apart)
    names = shuffled(sorted({example.name for example in taught}), rng)
    known = set(names[: (len(names) + 1) // 2])
    return [example for example in taught if example.name in known], asked


def folds(examples: Sequence[Example], count: int, rng: np.random.Generator, apart: bool = False) -> Iterator[Split]:
    """Cross-validation, with each name spread evenly over the folds. With `apart`, a source stays in one fold."""
    if apart and len(sources := grouped(examples, lambda example: example.source)) > 1:
        dealt = shuffled(sources.values(), rng)
    else:
        dealt = [[example] for own in _names(examples) for example in shuffled(own, rng)]
    for fold in range(min(count, len(dealt))):
        taught = (example for i, own in enumerate(dealt) if i % count != fold for example in own)
        yield shuffled(taught, rng), [example for own in dealt[fold::count] for example in own]


def held_out_speakers(examples: Sequence[Example]) -> Iterator[Split]:
    """Ask about each speaker in turn, having been taught all that the others said."""
    for speaker, own in grouped(examples, lambda example: example.source).items():
        yield [example for example in examples if example.source != speaker], own


def one_recording(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[Split]:
    """Ask about each speaker in turn, having been taught each word once by someone else."""
    for others, own in held_out_speakers(examples):
        yield [takes[rng.integers(len(takes))] for takes in _names(others)], own


def _names(examples: Iterable[Example]) -> list[list[Example]]:
    return list(grouped(examples, lambda example: example.name).values())
