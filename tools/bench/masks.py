"""The mask from one click, at the point deepest inside the thing."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import cv2
import numpy as np

from ...learner.errors import Refused
from ...learner.percepts import Mask, Picture, Point, Sighting
from ...learner.vision.segmenter import Segmenter
from ...learner.vision.shapes import overlap
from .labelled import IGNORED, TABLE, labelled_scenes
from .report import Report, Trial

WINDOW = 240
SAMPLE = 5  # GrabCut is slow, so both are compared on one thing in so many

Click = tuple[Picture, Point, Mask, Mask]  # with the truth, and the pixels that count


def run(trial: Trial) -> list[Report]:
    columns = ["Set", "Things", "showtell, IoU", "ms", "GrabCut, IoU", "ms"]
    report = Report("Mask from one click, without the tuning third", columns[: 6 if trial.peers else 4], digits=3)
    for name in ("eth80", "osd"):
        clicks = [
            c for scene in labelled_scenes(trial.data, name, 40 if trial.quick else 1)[1] for c in _clicks(*scene)
        ]
        report.rows.append([name, len(clicks), *_measure(showtell, clicks), *["", ""] * trial.peers])
        if trial.peers:
            some = clicks[::SAMPLE]
            report.rows.append([f"{name}, a sample", len(some), *_measure(showtell, some), *_measure(grabcut, some)])
    return [report]


def showtell(picture: Picture, point: Point) -> Mask:
    with suppress(Refused):
        return Segmenter().at(picture, point).over(picture)
    return np.zeros(picture.shape[:2], bool)


def grabcut(picture: Picture, point: Point) -> Mask:
    """OpenCV's, in a window about the click: its rim is table, the click is thing, and it has five rounds."""
    left, top = (max(0, along - WINDOW // 2) for along in point)
    window = np.s_[top : point[1] + WINDOW // 2, left : point[0] + WINDOW // 2]
    labels = np.full(picture[window].shape[:2], cv2.GC_BGD, np.uint8)
    labels[4:-4, 4:-4] = cv2.GC_PR_FGD
    click = point[0] - left, point[1] - top
    cv2.circle(labels, click, 5, (cv2.GC_FGD,), cv2.FILLED)
    cv2.setRNGSeed(0)
    cv2.grabCut(picture[window], labels, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 5, cv2.GC_INIT_WITH_MASK)
    parts = cv2.connectedComponents(labels & 1)[1]
    mask = np.zeros(picture.shape[:2], bool)
    mask[window] = parts == parts[click[::-1]]
    return mask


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
