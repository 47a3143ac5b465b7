"""Naming turned things from few lessons, refusing unknown ones, and meaning what `confidence` says."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...learner.engines.default import DefaultEngine
from ...learner.memory import Features, Memory, Ranking
from ...learner.percepts import Sighting
from ..evaluate import measures
from ..evaluate.material import Pictures
from ..evaluate.measures import Answer
from ..evaluate.progress import bar
from ..evaluate.splits import Example, Split, few_lessons, half_unknown, shuffled
from ..folders import PICTURES, by_name
from .labelled import thirds
from .picture_peers import PEERS
from .report import Report, Trial

ROUNDS = 5
QUESTIONS = 8000  # for each size of vocabulary, at least
KNOWN = (1, 5, 25, 75, 125, 150)


class Replayed(DefaultEngine):
    """Keeps every stage of a picture's study, so that it is encoded once and still answered as the daemon would."""

    def describe(self, percept: Sighting) -> Features:
        return np.array(list(self.looks(percept)))

    def learn(self, lesson: int, word: int, features: Features) -> None:
        super().learn(lesson, word, features[-1])

    def rank(self, features: Features) -> Ranking:
        return self.decide(features)


def everyday(trial: Trial) -> Pictures:
    if "everyday" not in trial.kept:
        files = by_name(trial.data / "objects/everyday150", PICTURES)
        files = {name: paths[:4] for name, paths in list(files.items())[-3:]} if trial.quick else files
        trial.kept["everyday"] = Pictures(files, Replayed(trial.setup), turned=True)
    return trial.kept["everyday"]


def run(trial: Trial) -> list[Report]:
    ours = everyday(trial)
    untuned = set(thirds(list(ours.files))[1])
    columns = [f"{test}, {part}" for test in ("1 lesson", "3 lessons", "open") for part in ("all", "last 100")]
    named = Report("Turned objects named right, %", ["Method", *columns])
    methods: dict[str, Any] = {"showtell": Replayed, **(PEERS if trial.peers else {})}
    for title, kind in methods.items():
        examples = _examples(ours if kind is Replayed else Pictures(ours.files, kind(trial.setup), turned=True))
        make, row = partial(kind, trial.setup), []
        for split, lessons, measure in (
            (few_lessons, 1, measures.first_right),
            (few_lessons, 3, measures.first_right),
            (half_unknown, 3, measures.right_when_refusing),
        ):
            rounds = measures.examine(make, (split(examples, lessons, np.random.default_rng(i)) for i in range(ROUNDS)))
            parts = rounds, [[answer for answer in answers if answer.truth in untuned] for answers in rounds]
            row += [100 * float(np.mean(list(map(measure, part)))) for part in parts]
        named.rows.append([title, *row])
    return [named, _confidence(partial(Replayed, trial.setup), _examples(ours), trial.quick)]


def _examples(pictures: Pictures) -> list[Example]:
    files = [(name, path) for name, paths in pictures.files.items() for path in paths]
    return [Example(name, pictures.features(path), path.name) for name, path in bar("objects", "pictures", files)]


def _confidence(make: Callable[[], Memory[Any]], examples: list[Example], quick: bool) -> Report:
    columns = ["Words known", "Unknown among the questions, %", "Calibration error, %", "Unknown refused, %"]
    report = Report("Confidence, from 3 lessons a word", [*columns, "Known named, %"])
    for count in KNOWN[:1] if quick else KNOWN:
        answers: list[Answer] = []
        for split in _vocabularies(examples, count):
            answers += measures.examine(make, [split])[0]
            if quick or len(answers) >= QUESTIONS:
                break
        unknown = measures.share(not answer.taught for answer in answers) or 0.0
        error, right = measures.calibration_error(answers), measures.named_right(answers)
        refused = 100 * measures.unknowns_refused(answers) if unknown else "none asked"
        report.rows.append([count, 100 * unknown, 100 * error, refused, 100 * right])
    return report


def _vocabularies(examples: list[Example], count: int) -> Iterator[Split]:
    """Each time `count` names are taught, and as many unknown things are asked about as known, if there are so many."""
    rng = np.random.default_rng(count)
    while True:
        known = set(shuffled(sorted({example.name for example in examples}), rng)[:count])
        taught, asked = few_lessons([example for example in examples if example.name in known], 3, rng)
        yield taught, asked + shuffled((e for e in examples if e.name not in known), rng)[: len(asked)]
