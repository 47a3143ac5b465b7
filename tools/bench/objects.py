"""Naming turned things from few lessons, refusing unknown ones, and meaning what `confidence` says."""

from functools import partial
from typing import Any

import numpy as np

from ..evaluate import measures
from ..evaluate.material import Pictures
from ..evaluate.progress import bar
from ..evaluate.splits import Example, few_lessons, half_unknown
from ..folders import PICTURES, by_name
from .confidence import confidence
from .labelled import thirds
from .picture_peers import PEERS
from .replaying import Replayed
from .report import Report, Trial

ROUNDS = 5
SPARE = "pear"  # of eth80: with a 151st kind, 150 words can be known and one kind still be unknown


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
    spare = by_name(trial.data / "objects/eth80", PICTURES)[SPARE][:: 25 if trial.quick else 5][:17]
    examples = _examples(ours) + _examples(Pictures({SPARE: spare}, Replayed(trial.setup), turned=True))
    return [named, confidence(partial(Replayed, trial.setup), examples, trial.quick)]


def _examples(pictures: Pictures) -> list[Example]:
    files = [(name, path) for name, paths in pictures.files.items() for path in paths]
    return [Example(name, pictures.features(path), path.name) for name, path in bar("objects", "pictures", files)]
