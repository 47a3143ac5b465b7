"""Whether `confidence` means what it says, and unknown things are refused, at each size of vocabulary."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ...learner.memory import Memory
from ..evaluate import measures
from ..evaluate.measures import GradedAnswer
from ..evaluate.splits import Example, Split, few_lessons, shuffled
from .report import Report

QUESTIONS = 8000  # for each size of vocabulary, at least
KNOWN = (1, 5, 25, 75, 150)
MIXES = {"none": 0, "a quarter": 1 / 3, "half": 1}  # of the questions are unknown: so many for each known one


def confidence(make: Callable[[], Memory[Any]], examples: list[Example], quick: bool) -> Report:
    errors = [f"Calibration error, {mix} unknown" for mix in MIXES]
    report = Report("Confidence, from 3 lessons a word, %", ["Words known", *errors, "Unknown refused", "Known named"])
    for count in KNOWN[:1] if quick else KNOWN:
        rng = np.random.default_rng(count)
        answers: list[GradedAnswer] = []
        while len(answers) < (1 if quick else QUESTIONS):
            for split in islice(_vocabularies(examples, count, rng), 1 if quick else None):
                answers += measures.examine(make, [split])[0]
        known, unknown = (shuffled((a for a in answers if a.taught == taught), rng) for taught in (True, False))
        shares = [measures.calibration_error(known + unknown[: round(mix * len(known))]) for mix in MIXES.values()]
        shares += [measures.unknowns_refused(answers), measures.named_right(answers)]
        report.rows.append([count, *(100 * share for share in shares)])
    return report


def _vocabularies(examples: list[Example], count: int, rng: np.random.Generator) -> Iterator[Split]:
    """Every name has its turn at being known and unknown. As many unknown things are asked about as known."""
    names = shuffled(sorted({example.name for example in examples}), rng)
    for start in range(0, len(names), min(count, len(names) - count)):
        chosen = set((2 * names)[start : start + count])
        taught, known = few_lessons([example for example in examples if example.name in chosen], 3, rng)
        unknown = [example for example in examples if example.name not in chosen]
        each = min(len(known), len(unknown))
        yield taught, shuffled(known, rng)[:each] + shuffled(unknown, rng)[:each]
