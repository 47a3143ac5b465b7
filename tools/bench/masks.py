"""The mask from one click, at the point deepest inside the thing."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ...learner.errors import Refused
from ...learner.percepts import Mask, Picture, Point, Prompt, Sighting
from ...learner.vision.rooms import RoomSegmenter
from ...learner.vision.segmenter import Segmenter
from ...learner.vision.shapes import overlap
from .labelled import IGNORED, TABLE, labelled_scenes
from .report import Report, Trial
from .segmenting_peers import sam_mask

SAMPLE = 5  # SAM is slow, so both are compared on one thing in so many

Click = tuple[Picture, Point, Mask, Mask]  # with the truth, and the pixels that count


def run(trial: Trial) -> list[Report]:
    columns = ["Set", "Things", "showtell, IoU", "ms", "SAM 2.1-tiny, IoU", "ms"]
    showtell = partial(_ours, RoomSegmenter(trial.setup.models))
    report = Report("Mask from one click, without the tuning third", columns[: 6 if trial.peers else 4], digits=3)
    for name in ("eth80", "osd"):
        clicks = [
            c for scene in labelled_scenes(trial.data, name, 40 if trial.quick else 1)[1] for c in _clicks(*scene)
        ]
        report.rows.append([name, len(clicks), *_measure(showtell, clicks), *["", ""] * trial.peers])
        if trial.peers:
            some = clicks[::SAMPLE]
            report.rows.append([f"{name}, a sample", len(some), *_measure(showtell, some), *_measure(sam_mask, some)])
    return [report]


def _ours(segmenter: Segmenter, picture: Picture, point: Point) -> Mask:
    with suppress(Refused):
        return segmenter.outline(picture, Prompt(point)).over(picture)
    return np.zeros(picture.shape[:2], bool)


def _clicks(picture: Picture, labels: Picture) -> Iterator[Click]:
    for thing in np.unique(labels[labels > TABLE]):
        yield picture, Sighting(picture, labels == thing).centre, labels == thing, labels != IGNORED


def _measure(segment: Callable[[Picture, Point], Mask], clicks: list[Click]) -> tuple[float, str]:
    overlaps, times = [], []
    for picture, point, truth, counted in clicks:
        began = time.perf_counter()
        mask = segment(picture, point)
        times.append(time.perf_counter() - began)
        overlaps.append(overlap(mask & counted, truth))
    return float(np.mean(overlaps)), f"{1000 * np.median(times):.0f}"
