"""Real rooms: finding things by name, and listing things when nothing has been taught."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...learner.engines.default import DefaultEngine
from ...learner.percepts import Picture, Sighting
from ...learner.vision.segmenter import Segmenter
from ...learner.vision.shapes import overlap
from ..evaluate.progress import bar
from .frames import SETS, TUNING, WAYS, Outcome, Room, claimed, found
from .labelled import IGNORED, TABLE, labelled_scenes
from .picture_peers import Dino
from .report import Report, Trial
from .segmenting_peers import embedded, everything, sam_mask

SEEDS = 3
PEER_FRAMES = 14


def run(trial: Trial) -> list[Report]:
    sets, seeds = (SETS[1:2], 1) if trial.quick else (SETS, SEEDS)
    report = Report(
        "Found in whole frames, %", ["Method", *sets, "Mean", "Mean, not tuned on", "Claimed though absent"]
    )
    results: dict[str, dict[str, list[Outcome]]] = {}
    for name in bar("rooms", "sets", sets):
        room = Room(trial.data, name, trial.setup, 1 if trial.quick else None)
        for way, how in list(WAYS.items())[-1 if trial.quick else 0 :]:
            own = [outcome for seed in range(seeds) for outcome in room.outcomes(seed, *how)]
            results.setdefault(f"showtell, {way}", {})[name] = own
        if trial.peers:
            results.setdefault("SAM 2.1 and DINOv2-small, three lessons by a box", {})[name] = list(_peer(trial, room))
    for method, by_set in results.items():
        pooled, bar_ = [outcome for own in by_set.values() for outcome in own], 0.0
        if not method.startswith("showtell"):  # the peer has no threshold, and is given the best one afterwards
            bar_ = float(np.quantile([each.score for each in pooled if not each.present] or [0], 0.95))
        shares = {name: found(own, bar_) for name, own in by_set.items()}
        untuned = [share for name, share in shares.items() if name not in TUNING] or [np.nan]
        means = (float(np.mean(part)) for part in (list(shares.values()), untuned))
        report.rows.append([method, *shares.values(), *means, claimed(pooled, bar_)])
    return [report, _listing(trial)]


def matched(sightings: list[Sighting], picture: Picture, labels: Picture) -> int:
    """How many of the labelled things have a sighting that overlaps them by half."""
    masks = [sighting.over(picture) & (labels != IGNORED) for sighting in sightings]
    return sum(
        any(overlap(mask, labels == thing) > 0.5 for mask in masks) for thing in np.unique(labels[labels > TABLE])
    )


def listed(segmenter: Segmenter, scenes: list[tuple[Picture, Picture]]) -> tuple[int, int, int]:
    """The number of things, of sightings, and of things that have a sighting."""
    counts = []
    for picture, labels in scenes:
        sightings = segmenter.objects(picture)
        counts.append((len(np.unique(labels[labels > TABLE])), len(sightings), matched(sightings, picture, labels)))
    things, found, right = np.sum(counts, axis=0).tolist()
    return things, found, right


def _listing(trial: Trial) -> Report:
    scenes = labelled_scenes(trial.data, "osd", 40 if trial.quick else 1)[1]
    things, sightings, right = listed(DefaultEngine(trial.setup).segmenter, scenes)
    columns = ["Set", "Things", "Listed", "Things that are listed, %", "Listed ones that are things, %"]
    row: list[str | float] = ["osd", things, sightings, 100 * right / things, 100 * right / max(sightings, 1)]
    return Report("`look`, with nothing taught", columns, [row])


def _peer(trial: Trial, room: Room) -> Iterator[Outcome]:
    """One seed and fewer frames, as it is slow. A piece counts only for its best name."""
    dino, (taught, asked), picture = Dino(trial.setup), room.split(0, 3), cache(room.picture)
    for lesson, (name, frame) in enumerate(taught):
        mask = sam_mask(picture(frame), box=room.boxes[frame][name][0])
        dino.learn(lesson, room.names.index(name), embedded(dino, picture(frame), mask))
    for frame in asked[:PEER_FRAMES]:
        pieces = [(dino.rank(features), box) for box, features in everything(dino, picture(frame))]
        for word, name in enumerate(room.names):
            own = [(ranking.confidence, box) for ranking, box in pieces if ranking.first == word]
            yield room.judge(frame, name, *max(own, default=(0, (0, 0, 0, 0))))
