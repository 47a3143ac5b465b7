"""Finding taught things in whole frames of real rooms."""

import itertools
import json
import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...learner import finding
from ...learner.engines.base import Engine
from ...learner.errors import Refused
from ...learner.learner import LESSON_SIDE
from ...learner.media import read_picture
from ...learner.memory import Features, Setup
from ...learner.percepts import Box, Picture, Prompt
from ...learner.vision.segmentation import Segmentation
from ...learner.vision.shapes import box_overlaps, corners, rim_of
from .replaying import Remembering

SETS = ("boards", "floor", "drinks", "sweets", "fridge")
TUNING = SETS[:2]
WAYS = {"three lessons by a box": (3, False), "three lessons by a click": (3, True), "one lesson by a box": (1, False)}
ASKED = 24  # frames


class Outcome(NamedTuple):
    present: bool
    score: float  # of the first match; 0 if there is none
    hit: bool  # whether the first match's box overlaps one of the thing's by half
    cut_off: bool = False  # whether that match reaches the frame's edge


class Room:
    """One set of labelled frames. Nothing is segmented or embedded twice."""

    def __init__(self, data: Path, name: str, setup: Setup, asked: int | None = None) -> None:
        self.folder, self.name, self._setup = data / "frames" / name, name, setup
        self._asked = asked or ASKED
        labels = json.loads((self.folder / "labels.json").read_text())
        self.boxes: dict[str, dict[str, list[Box]]] = {frame: {} for frame in sorted(labels)}
        for frame, own in self.boxes.items():
            for thing in labels[frame]["objects"]:
                own.setdefault(thing["name"], []).append(tuple(round(number) for number in thing["box"]))  # type: ignore[arg-type]
        self.names = sorted({name for own in self.boxes.values() for name in own})
        self._engine = Remembering(setup)
        self.segmenter = self._engine.segmenter
        self.scene: Callable[[str], Segmentation] = cache(lambda frame: self.segmenter.scene(self.picture(frame)))
        self._described = cache(self._describe)

    def picture(self, frame: str) -> Picture:
        return read_picture((self.folder / frame).read_bytes())[0]

    def split(self, seed: int, lessons: int) -> tuple[list[tuple[str, str]], list[str]]:
        """Each name with the first frames that hold it; and the next frames that teach nothing."""
        order = list(self.boxes)
        random.Random(seed).shuffle(order)
        taught = [(name, f) for name in self.names for f in [f for f in order if name in self.boxes[f]][:lessons]]
        return taught, [frame for frame in order if frame not in {frame for _, frame in taught}][: self._asked]

    def prompt(self, name: str, frame: str, by_click: bool) -> Prompt:
        x, y, width, height = box = self.boxes[frame][name][0]
        return Prompt(at=(x + width // 2, y + height // 2)) if by_click else Prompt(box=box)

    def taught(self, lessons: list[tuple[str, str]], by_click: bool) -> Remembering:
        """A word is its name's place in `names`. A lesson that is refused teaches nothing."""
        engine = Remembering(self._setup, self._engine)
        for lesson, (name, frame) in enumerate(lessons):
            if (features := self._described(name, frame, by_click)) is not None:
                engine.learn(lesson, self.names.index(name), features)
        return engine

    def outcomes(self, seed: int, lessons: int, by_click: bool) -> list[Outcome]:
        taught, asked = self.split(seed, lessons)
        return self.search(self.taught(taught, by_click), asked)

    def search(self, engine: Engine, frames: list[str]) -> list[Outcome]:
        outcomes = []
        for frame, (word, name) in itertools.product(frames, enumerate(self.names)):
            scene = self.scene(frame)
            if not (matches := finding.find(engine, scene, word)):
                outcomes.append(self.judge(frame, name))
                continue
            outcome = self.judge(frame, name, matches[0].chance, matches[0].sighting.box)
            outcomes.append(outcome._replace(cut_off=bool(rim_of(matches[0].sighting.over(scene.frame)).any())))
        return outcomes

    def judge(self, frame: str, name: str, score: float = 0, box: Box = (0, 0, 0, 0)) -> Outcome:
        boxes = [corners(each) for each in self.boxes[frame].get(name, [])]
        return Outcome(
            bool(boxes), score, bool(boxes and box_overlaps(corners(box)[None], np.array(boxes)).max() >= 0.5)
        )

    def _describe(self, name: str, frame: str, by_click: bool) -> Features | None:
        with suppress(Refused):
            sighting = self.segmenter.outline(self.picture(frame), self.prompt(name, frame, by_click))
            return self._engine.describe(sighting.shrunk(LESSON_SIDE))
        return None


def found(outcomes: list[Outcome], above: float = 0) -> float:
    return 100 * float(np.mean([each.hit and each.score > above for each in outcomes if each.present] or [False]))


def claimed(outcomes: list[Outcome], above: float = 0) -> float:
    return 100 * float(np.mean([each.score > above for each in outcomes if not each.present] or [False]))
