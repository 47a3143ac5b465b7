"""Ordinary upright photographs, from one lesson of each name."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...learner.engines.base import Engine
from ...learner.errors import Refused
from ...learner.learner import LESSON_SIDE
from ...learner.media import read_picture
from ...learner.percepts import Picture, Sighting
from ..evaluate import measures
from ..evaluate.progress import bar
from ..evaluate.splits import Example, Split
from ..folders import PICTURES, by_name
from .frames import SETS, TUNING, Room
from .labelled import thirds
from .picture_peers import Dino, Siglip
from .replaying import Replayed
from .report import Report, Trial

ASKED = 4  # pictures of each name, after the one that is taught
BOXES = 8


def run(trial: Trial) -> list[Report]:
    peers = {"SigLIP-base": Siglip, "DINOv2-small": Dino} if trial.peers else {}
    columns = ["Set", "Names", *(f"{name}, right first" for name in ("showtell", *peers))]
    report = Report("One upright lesson, %", [*columns, "Named right", "Named wrong", "Calibration error"])
    for title, pictures, untuned in _sets(trial):
        pictures = dict(list(pictures.items())[-2 if trial.quick else 0 :])
        answers = []
        for kind in (Replayed, *peers.values()):
            engine = kind(trial.setup)
            examples = [
                [_example(engine, name, each) for each in own]
                for name, own in bar(title, "names", list(pictures.items()))
            ]
            answers.append(
                [answer for own in measures.examine(partial(kind, trial.setup), _draws(examples)) for answer in own]
            )
        for part, names in ((title, set(pictures)), (f"{title}, not tuned on", untuned & set(pictures))):
            if not names:
                continue
            ours, *theirs = ([answer for answer in own if answer.truth in names] for own in answers)
            wrong = measures.share(answer.said not in (None, answer.truth) for answer in ours) or 0.0
            shares = [*map(measures.first_right, (ours, *theirs)), measures.named_right(ours), wrong]
            report.rows.append(
                [part, len(names), *(100 * float(s) for s in (*shares, measures.calibration_error(ours)))]
            )
    return [report]


def _sets(trial: Trial) -> Iterator[tuple[str, dict[str, list[Picture]], set[str]]]:
    """Each with its pictures by name, and the names that nothing was tuned on."""
    for name, count in (("fruit", 8), ("everyday150", 1 + ASKED)):
        files = by_name(trial.data / "objects" / name, PICTURES)
        yield (
            name,
            {kind: list(map(_read, paths[:count])) for kind, paths in files.items()},
            set(thirds(list(files))[1]),
        )
    boxes = {}
    for room in (Room(trial.data, name, trial.setup) for name in SETS):
        for name in room.names:
            frames = random.Random(0).sample([frame for frame, own in room.boxes.items() if name in own], BOXES)
            cuts = ((room.picture(frame), *room.boxes[frame][name][0]) for frame in frames)
            boxes[f"{room.name} {name}"] = [
                whole[max(y, 0) : y + h, max(x, 0) : x + w].copy() for whole, x, y, w, h in cuts
            ]
    yield "boxes cut from frames", boxes, {name for name in boxes if name.split()[0] not in TUNING}


def _read(path: Path) -> Picture:
    return read_picture(path.read_bytes())[0]


def _example(engine: Engine, name: str, picture: Picture) -> Example:
    """The peers are given the whole picture."""
    with suppress(Refused):
        whole = Sighting.whole(picture)
        sighting = engine.segmenter.portrait(picture) if isinstance(engine, Replayed) else whole
        return Example(name, engine.describe(sighting.shrunk(LESSON_SIDE)))
    return Example(name, None)


def _draws(examples: list[list[Example]]) -> Iterator[Split]:
    """Each picture takes its turn at being the lesson."""
    for draw in range(len(examples[0])):
        yield [own[draw] for own in examples], [each for own in examples for each in (2 * own)[draw + 1 :][:ASKED]]
