"""Things that differ only in colour, and a table or a light that changes between teaching and asking."""

import itertools
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np

from ...learner.engines.base import Engine
from ...learner.engines.default import DefaultEngine
from ...learner.percepts import Picture
from ..folders import PICTURES, by_name
from .conditions import hue_turned, on_table, saturation
from .labelled import thirds
from .picture_peers import PEERS
from .report import Report, Trial

THINGS, COLOURFUL = 30, 15
HUES = (0, 120, 240)
CHANGES: dict[str, dict[str, Any]] = {
    "Same table and light": {},
    "Dark blue table": {"table": (90, 50, 30)},
    "Green table": {"table": (90, 160, 80)},
    "Light at 55%": {"light": 0.55},
    "Black table, light at 130%": {"table": (25, 25, 25), "light": 1.3},
}


def run(trial: Trial) -> list[Report]:
    folders = thirds(list(by_name(trial.data / "objects/everyday150", PICTURES).values()))[1]
    photos = [np.asarray(cv2.imread(str(paths[0]))) for paths in folders]
    things = photos[:: len(photos) // THINGS][: 2 if trial.quick else THINGS]
    colourful = sorted(photos, key=saturation)[-(1 if trial.quick else COLOURFUL) :]
    variants = [hue_turned(photo, hue) for photo in colourful for hue in HUES]
    engines: dict[str, type[Engine]] = {"showtell": DefaultEngine, **(PEERS if trial.peers else {})}
    rows: dict[str, list[str | float]] = {}
    for kind in engines.values():
        robot = _Robot(kind(trial.setup), things)
        found = {title: robot.right(enumerate(things), **change) for title, change in CHANGES.items()}
        robot = _Robot(kind(trial.setup), variants)
        found["Three colours, three names"] = robot.right(enumerate(variants))
        found["The same, light at 55%"] = robot.right(enumerate(variants), light=0.55)
        others = [(i // len(HUES), variant) for i, variant in enumerate(variants) if i % len(HUES)]
        found["One name, asked in other colours"] = _Robot(kind(trial.setup), colourful).right(others)
        for title, share in found.items():
            rows.setdefault(title, [title]).append(100 * share)
    return [Report("Named right after a change, from one lesson, %", ["Change", *engines], list(rows.values()))]


class _Robot:
    """Sees each photograph on the mock table, at a new place and angle every time. "I don't know" is wrong."""

    def __init__(self, engine: Engine, photos: list[Picture]) -> None:
        self._engine, self._seeds = engine, itertools.count()
        for word, photo in enumerate(photos):
            engine.learn(word, word, engine.describe(self._see(photo)))

    def right(self, questions: Iterable[tuple[int, Picture]], **change: Any) -> float:
        return float(np.mean([self._engine.recognise(self._see(p, **change)).answer == word for word, p in questions]))

    def _see(self, photo: Picture, **change: Any) -> Any:
        return self._engine.segmenter.portrait(on_table(photo, next(self._seeds), **change))
