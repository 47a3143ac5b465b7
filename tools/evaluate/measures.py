"""Teaching and asking an engine or matcher, and the figures that follow. Figures are shares, from 0 to 1."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...learner.memory import Memory, Ranking
from .splits import Example, Split


@dataclass(frozen=True)
class GradedAnswer:
    truth: str
    first: str | None  # the best candidate
    known: bool  # False is "I don't know"
    confidence: float
    taught: bool = True  # whether the true name was among those taught

    @property
    def said(self) -> str | None:
        return self.first if self.known else None


def examine(make: Callable[[], Memory[Any]], splits: Iterable[Split]) -> list[list[GradedAnswer]]:
    """Each split's answers. A split that differs little from the last is reached by forgetting and learning."""
    words: dict[str, int] = {}
    held: dict[Example, int] = {}
    lessons = 0
    results = []
    for taught, asked in splits:
        wanted = set(taught)
        if not held or len(wanted ^ held.keys()) >= len(wanted):
            memory, held = make(), {}
        for example in [example for example in held if example not in wanted]:
            memory.forget(held.pop(example))
        for example in taught:
            if example not in held and example.features is not None:
                held[example] = lessons = lessons + 1
                memory.learn(lessons, words.setdefault(example.name, len(words) + 1), example.features)
        names: dict[int | None, str] = {word: name for name, word in words.items()}
        offered = {example.name for example in taught}
        rankings = ((example.name, _ask(memory, example)) for example in asked)
        results.append(
            [GradedAnswer(name, names.get(r.first), r.known, r.confidence, name in offered) for name, r in rankings]
        )
    return results


def _ask(memory: Memory[Any], example: Example) -> Ranking:
    if example.percept is not None:
        return memory.recognise(example.percept)
    return Ranking() if example.features is None else memory.rank(example.features)


def share(outcomes: Iterable[bool | float]) -> float | None:
    """The mean, or None of nothing."""
    listed = list(outcomes)
    return sum(listed) / len(listed) if listed else None


def first_right(answers: Iterable[GradedAnswer]) -> float:
    """How often the best candidate is right, whether or not it was given as the answer."""
    return share(answer.first == answer.truth for answer in answers) or 0.0


def named_right(answers: Iterable[GradedAnswer]) -> float:
    """How often a taught name is given as the answer. "I don't know" is wrong."""
    return share(answer.said == answer.truth for answer in answers if answer.taught) or 0.0


def unknowns_refused(answers: Iterable[GradedAnswer]) -> float:
    """How often a name that was never taught gets "I don't know"."""
    return share(not answer.known for answer in answers if not answer.taught) or 0.0


def right_when_refusing(answers: Sequence[GradedAnswer], refused: float = 0.9) -> float:
    """How often a taught name is right, under the threshold on confidence that refuses this share of unknowns."""
    unknown = [answer.confidence for answer in answers if not answer.taught]
    threshold = np.quantile(unknown, refused, method="inverted_cdf") if unknown else -np.inf
    return share(bool(a.first == a.truth and a.confidence > threshold) for a in answers if a.taught) or 0.0


def calibration_error(answers: Sequence[GradedAnswer], bins: int = 10) -> float:
    """The expected gap between confidence and how often the best candidate is right, over bins of equal width."""
    confidence = np.array([answer.confidence for answer in answers])
    gaps = confidence - [answer.first == answer.truth for answer in answers]
    return float(np.abs(np.bincount((confidence * bins).astype(int).clip(max=bins - 1), gaps)).sum() / len(answers))


def filed_right(truths: Sequence[Hashable], words: Sequence[Hashable | None]) -> float:
    """The share of lessons filed right when words are matched one to one with true names. None is a refused lesson."""
    counts = Counter(pair for pair in zip(truths, words, strict=True) if pair[1] is not None)
    if not counts:
        return 0.0
    rows, columns = (dict.fromkeys(side) for side in zip(*counts, strict=True))
    table = np.array([[counts[truth, word] for word in columns] for truth in rows])
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(truths))
