"""Made-up lessons and questions from the tuning pictures, in each of the ways that people use names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ....learner.engines.default import DefaultEngine
from ....learner.engines.default.engine import features_of, query_of
from ....learner.engines.default.gallery import Comparison
from ....learner.memory import Setup
from ...evaluate.splits import grouped, shuffled
from .pictures import Seen

KNOWN = 9  # questions in an episode
UNKNOWN = (1, 5, 25), (5, 2.5, 0.8)  # by the number of words, those about other things: the more are known, the fewer


class Use(NamedTuple):
    groups: tuple[str, ...]
    names_kinds: bool  # or else very objects
    words: tuple[int, ...]
    lessons: tuple[int, ...]
    episodes: int


USES = {
    "kinds": Use(("everyday", "filmed"), True, (1, 2, 5, 10, 25, 35, 45, 47), (1, 1, 2, 3, 3, 3, 6, 12), 420),
    "drawn kinds": Use(("drawings",), True, (1, 3, 8, 13), (1, 2, 3), 40),
    "similar kinds": Use(("fruit",), True, (2, 4, 7, 8), (1, 1, 2, 3), 160),
    "objects": Use(("filmed", "packets", "coil"), False, (1, 3, 5, 8, 30, 100), (1, 2, 3), 240),
    "similar objects": Use(("eth80",), False, (2, 4, 8, 20), (1, 3), 80),
    "colours": Use(("recoloured",), False, (9, 30, 60), (1,), 40),
    "kinds in other colours": Use(("recoloured",), True, (2, 5, 12), (1,), 60),
}


class Question(NamedTuple):
    use: str
    truth: int | None  # None if it was not taught
    compared: list[tuple[int, Comparison]]  # at each stage


def questions(seen: Sequence[Seen]) -> Iterator[Question]:
    rng = np.random.default_rng(0)
    features = {id(each): features_of(each.stages[-1], each.context, each.colours) for each in seen}
    queries = {id(each): [query_of(tokens, each.colours) for tokens in each.stages] for each in seen}
    for title, use in USES.items():
        for _ in range(use.episodes):
            engine, (taught, asked) = DefaultEngine(Setup()), _episode(rng, use, seen)
            for lesson, (word, each) in enumerate(taught):
                engine.learn(lesson, word, features[id(each)])
            for truth, each in asked:
                yield Question(title, truth, [(query.stage, engine.compare(query)) for query in queries[id(each)]])


def _episode(
    rng: Generator, use: Use, seen: Sequence[Seen]
) -> tuple[list[tuple[int, Seen]], list[tuple[int | None, Seen]]]:
    pool = [each for each in seen if each.group in use.groups]
    names = shuffled(grouped(pool, lambda each: each.kind if use.names_kinds else each.thing).values(), rng)
    names, lessons = names[: rng.choice(use.words)], rng.choice(use.lessons)
    taught, known = [], list[tuple[int | None, Seen]]()
    for word, own in enumerate(names):
        things = shuffled(grouped(shuffled(own, rng), lambda each: each.thing).values(), rng)
        shots = [thing[0] for thing in things] if use.names_kinds else things[0]
        count = min(lessons if rng.random() < 0.8 else rng.integers(1, 4), len(shots) - 1)
        taught += [(word, shot) for shot in shots[:count]]
        known += [(word, shot) for shot in shots[count:]]
    # Another object of a taught kind is neither known nor unknown: only a counter-example can say which is meant.
    kinds = {own[0].kind for own in names}
    others = [each for each in pool if each.kind not in kinds] or [each for each in seen if each.group == "filmed"]
    if not use.names_kinds and rng.random() < 0.4:
        others = [each for each in seen if each.group == "clutter"]
    unknown = rng.poisson(np.interp(len(names), *UNKNOWN))
    return taught, shuffled(known, rng)[:KNOWN] + [(None, each) for each in shuffled(others, rng)[:unknown]]
