"""The three simulated experiments: the teaching protocol, words alone, and objects alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from statistics import mean, pstdev
from typing import Any

import numpy as np

from ...learner.learner import Learner
from ...learner.memory import Memory, Setup
from ...learner.registry import make_engine, make_matcher
from . import measures, splits
from .dataset import Dataset
from .figures import over_seeds
from .material import Material, Pictures, Sounds
from .measures import GradedAnswer
from .progress import bar
from .protocol import Run, follow
from .splits import Example, Split
from .teacher import SimulatedTeacher

FOLDS = 10


@dataclass(frozen=True)
class Plan:
    """What is measured, and on what."""

    setup: Setup
    engine: str = "default"
    matcher: str | None = None  # None is the engine's own
    runs: int = 1  # with seeds from the setup's upwards
    turn: bool = False
    one_voice: bool = False

    @property
    def seeds(self) -> range:
        return range(self.setup.seed, self.setup.seed + self.runs)

    @property
    def matcher_name(self) -> str:
        return self.matcher or make_engine(self.engine, self.setup).matcher


@dataclass(frozen=True)
class Results:
    """Of words or objects alone."""

    figures: dict[str, Any]
    answers: dict[str, list[GradedAnswer]]  # of each test


def teach(plan: Plan, pictures: Dataset, recordings: Dataset | None, threshold: Fraction) -> list[Run]:
    """Run the teaching protocol, with spoken names if there are recordings."""
    describer = Learner(plan.setup, plan.engine, plan.matcher)
    seen = pictures, Pictures(pictures.files, describer.engine, plan.turn)
    heard = None if recordings is None else (recordings, Sounds(recordings.files, describer.matcher))
    runs = []
    for seed in plan.seeds:
        runs.append(run := Run(seed=seed))
        learner = Learner(replace(plan.setup, seed=seed), plan.engine, plan.matcher)
        teacher = SimulatedTeacher(learner, run, seen, heard, plan.one_voice)
        with bar(f"run {len(runs)} of {plan.runs}", "categories", total=len(pictures.files)) as progress:
            for _ in follow(teacher, run, threshold):
                progress.set_postfix_str(f"{len(run.steps)} questions", refresh=False)
                progress.update(len(run.passes) - progress.n)
        for _ in bar("set-aside pictures", "pictures", teacher.finish()):
            pass
    return runs


def words_alone(plan: Plan, dataset: Dataset) -> Results:
    make = partial(make_matcher, plan.matcher_name, plan.setup)
    recordings = Sounds(dataset.files, make())
    examples = _examples(dataset, recordings)
    speakers = len({example.source for example in examples})
    by_speaker = speakers > 1 and not dataset.test
    held_out = _examine(make, "speakers", splits.held_out_speakers(examples)) if by_speaker else []

    def run(seed: int) -> dict[str, list[list[GradedAnswer]]]:
        rng = np.random.default_rng(seed)
        drawn: dict[str, Iterable[Split]]
        if dataset.test:
            drawn = {
                "all_lessons": [splits.as_given(examples, rng)],
                "one_recording": [splits.few_lessons(examples, 1, rng)],
            }
        else:
            drawn = {"ten_folds": splits.folds(examples, FOLDS, rng, apart=bool(dataset.groups))}
            drawn |= {"one_recording": splits.one_recording(examples, rng)} if by_speaker else {}
        return {test: _examine(make, test.replace("_", " "), own) for test, own in drawn.items()}

    runs = {seed: run(seed) for seed in plan.seeds}
    by_fold = [measures.first_right(fold) for one in runs.values() for fold in one.get("ten_folds", ())]
    each = {
        seed: {
            "ten_folds": mean(map(measures.first_right, one["ten_folds"])) if by_fold else None,
            **{test: _first_right(_joined(one.get(test, ()))) for test in ("one_recording", "all_lessons")},
        }
        for seed, one in runs.items()
    }
    figures = {
        "words": len(dataset.files),
        "speakers": speakers,
        "recordings": len(examples),
        "ten_folds_deviation": pstdev(by_fold) if by_fold else None,
        "held_out_speakers": _first_right(_joined(held_out)),
    }
    answers = {test: [a for one in runs.values() for a in _joined(one[test])] for test in runs[plan.setup.seed]}
    answers |= {"held_out_speakers": _joined(held_out)} if held_out else {}
    return Results(figures | over_seeds(each) | _refusals(recordings), answers)


def objects_alone(plan: Plan, dataset: Dataset) -> Results:
    pictures = Pictures(dataset.files, make_engine(plan.engine, plan.setup), plan.turn)
    examples, apart = _examples(dataset, pictures), bool(dataset.groups)
    tests: dict[str, Callable[[np.random.Generator], Split]] = {
        "one_lesson": partial(splits.few_lessons, examples, 1, apart=apart),
        "three_lessons": partial(splits.few_lessons, examples, 3, apart=apart),
        "unknowns": partial(splits.half_unknown, examples, 3, apart=apart),
    }
    tests |= {"all_lessons": partial(splits.as_given, examples)} if dataset.test else {}

    def run(seed: int) -> dict[str, list[GradedAnswer]]:
        # Each test has an engine of its own, as some keep a trace of what they have forgotten.
        make = partial(make_engine, plan.engine, replace(plan.setup, seed=seed))
        return {test: measures.examine(make, [draw(np.random.default_rng(seed))])[0] for test, draw in tests.items()}

    runs = {seed: run(seed) for seed in bar("asking", "runs", plan.seeds)}
    each = {
        seed: {
            **{test: _first_right(one.get(test, ())) for test in ("one_lesson", "three_lessons", "all_lessons")},
            "known_named_right": measures.named_right(one["unknowns"]),
            "unknowns_refused": measures.unknowns_refused(one["unknowns"]),
            "right_when_refusing_90": measures.right_when_refusing(one["unknowns"]),
        }
        for seed, one in runs.items()
    }
    figures = {"categories": len(dataset.files), "pictures": len(examples), **over_seeds(each)}
    answers = {test: _joined([one[test] for one in runs.values()]) for test in tests}
    return Results(figures | _refusals(pictures), answers)


def _first_right(answers: Sequence[GradedAnswer]) -> float | None:
    """Of the names that were taught. None of a test that was not run."""
    return measures.first_right(answer for answer in answers if answer.taught) if answers else None


def _examples(dataset: Dataset, material: Material[Any]) -> list[Example]:
    named = [(name, file) for name, files in dataset.files.items() for file in files]
    return [
        Example(name, material.features(file), dataset.source_of(file), is_test=file in dataset.test)
        for name, file in bar("reading", "files", named)
    ]


def _examine(make: Callable[[], Memory[Any]], title: str, drawn: Iterable[Split]) -> list[list[GradedAnswer]]:
    return measures.examine(make, bar(title, "rounds", list(drawn)))


def _joined(groups: Sequence[list[GradedAnswer]]) -> list[GradedAnswer]:
    return [answer for group in groups for answer in group]


def _refusals(material: Material[Any]) -> dict[str, Any]:
    return {"refused": len(material.refusals), "refusals": sorted(material.refusals.values())}
