"""The three simulated experiments: the teaching protocol, words alone, and objects alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import mean, pstdev
from typing import Any

import numpy as np

from ...learner.learner import Learner
from ...learner.memory import Memory, Setup
from ...learner.registry import make_engine, make_matcher
from . import measures, splits
from .material import Files, Material, Pictures, Recordings, source_of
from .measures import Answer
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
    answers: dict[str, list[Answer]]  # of each test


def teach(plan: Plan, pictures: Files, recordings: Files | None, threshold: Fraction) -> list[Run]:
    """Run the teaching protocol, with spoken names if there are recordings."""
    describer = Learner(plan.setup, plan.engine, plan.matcher)
    seen = Pictures(pictures, describer.engine, plan.turn)
    heard = None if recordings is None else Recordings(recordings, describer.matcher)
    runs = []
    for seed in plan.seeds:
        runs.append(run := Run(seed=seed))
        learner = Learner(replace(plan.setup, seed=seed), plan.engine, plan.matcher)
        teacher = SimulatedTeacher(learner, run, seen, heard, plan.one_voice)
        with bar(f"run {len(runs)} of {plan.runs}", "categories", total=len(pictures)) as progress:
            for _ in follow(teacher, run, threshold):
                progress.set_postfix_str(f"{len(run.steps)} questions", refresh=False)
                progress.update(len(run.passes) - progress.n)
        for _ in bar("set-aside pictures", "pictures", teacher.finish()):
            pass
    return runs


def words_alone(plan: Plan, files: Files) -> Results:
    def make() -> Memory[Any]:
        return make_matcher(plan.matcher_name, plan.setup)

    recordings = Recordings(files, make())
    examples, rngs = _examples(recordings), [np.random.default_rng(seed) for seed in plan.seeds]
    speakers = len({example.source for example in examples})
    by_fold = _examine(make, "10 folds", (split for rng in rngs for split in splits.folds(examples, FOLDS, rng)))
    answers = {"ten_folds": _joined(by_fold)}
    if speakers > 1:
        answers["held_out_speakers"] = _joined(_examine(make, "speakers", splits.held_out_speakers(examples)))
        once = (split for rng in rngs for split in splits.one_recording(examples, rng))
        answers["one_recording"] = _joined(_examine(make, "one recording", once))
    figures = {
        "words": len(files),
        "speakers": speakers,
        "recordings": len(examples),
        "ten_folds": mean(map(measures.first_right, by_fold)),
        "ten_folds_deviation": pstdev(map(measures.first_right, by_fold)),
        **{
            test: measures.first_right(answers[test]) if test in answers else None
            for test in ("held_out_speakers", "one_recording")
        },
    }
    return Results(figures | _refusals(recordings), answers)


def objects_alone(plan: Plan, files: Files) -> Results:
    def make() -> Memory[Any]:
        return make_engine(plan.engine, plan.setup)

    pictures = Pictures(files, make_engine(plan.engine, plan.setup), plan.turn)
    examples = _examples(pictures)

    def trials(title: str, split: Callable[..., Split], lessons: int) -> list[list[Answer]]:
        drawn = [split(examples, lessons, np.random.default_rng(seed)) for seed in plan.seeds]
        # Each on an engine of its own, as some keep a trace of what they have forgotten.
        return [measures.examine(make, [one])[0] for one in bar(title, "runs", drawn)]

    one, three = trials("1 lesson", splits.few_lessons, 1), trials("3 lessons", splits.few_lessons, 3)
    half = trials("unknowns", splits.half_unknown, 3)
    figures = {
        "categories": len(files),
        "pictures": len(examples),
        "one_lesson": mean(map(measures.first_right, one)),
        "three_lessons": mean(map(measures.first_right, three)),
        "known_named_right": mean(map(measures.named_right, half)),
        "unknowns_refused": mean(map(measures.unknowns_refused, half)),
        "right_when_refusing_90": mean(map(measures.right_when_refusing, half)),
    }
    answers = {"one_lesson": _joined(one), "three_lessons": _joined(three), "unknowns": _joined(half)}
    return Results(figures | _refusals(pictures), answers)


def _examples(material: Material[Any]) -> list[Example]:
    named = [(name, file) for name, files in material.files.items() for file in files]
    return [Example(name, material.features(file), source_of(file)) for name, file in bar("reading", "files", named)]


def _examine(make: Callable[[], Memory[Any]], title: str, drawn: Iterable[Split]) -> list[list[Answer]]:
    return measures.examine(make, bar(title, "rounds", list(drawn)))


def _joined(groups: Sequence[list[Answer]]) -> list[Answer]:
    return [answer for group in groups for answer in group]


def _refusals(material: Material[Any]) -> dict[str, Any]:
    return {"refused": len(material.refusals), "refusals": sorted(material.refusals.values())}
