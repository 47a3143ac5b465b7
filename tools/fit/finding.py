"""Tunes `find` and `look`: `python -m showtell.tools.fit.finding DATA`, after the default engine has been fitted.

It uses the first third of osd and the two tuning sets of frames. In photographs of other rooms, whatever it finds
is wrong.
"""

import itertools
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from ...learner import finding
from ...learner.encoders.models import Models
from ...learner.engines.base import Engine
from ...learner.media import read_picture
from ...learner.memory import Setup
from ...learner.vision.rooms import RoomSegmenter
from ...learner.vision.segmentation import Segmentation
from ...learner.vision.shapes import corners, is_among
from ...learner.weights import thresholds
from ..bench.frames import TUNING, WAYS, Outcome, Room, claimed, found
from ..bench.labelled import labelled_scenes
from ..bench.rooms import listed
from .thresholds import write_thresholds

MOST_CLAIMED = 0.03  # of the absent things, in the frames and in the other rooms
SEEDS, OTHER_ROOMS = 2, 12
STANDS_OUT = 0.35, 0.25, 0.45
SAME_OBJECT = np.arange(-0.6, -0.2, 0.05).round(2).tolist()  # the lowest that claims few enough is taken
CHOICES = {  # the first of each is kept, unless another finds plainly more
    "promise margin": (0.1, 0.2),
    "objectness": (2.0, 1.0),
    "whole": (0.2, 0.4),
    "larger": (0.1, 0.05),
    "which": (40, 20),
    "patches": (1.0, 0.8),
    "colour": (1.5, 2.0),
}
UNNOTICED = 0.05  # the share of taught things that `look` would pass over, if none stood out
PLAINLY = 0.5  # points

Search = Callable[[], list[Outcome]]


def main(data: Path) -> None:
    _tune_listing(data)
    rooms = [Room(data, name, Setup()) for name in TUNING]
    searches, elsewhere = zip(*_searches(data, rooms), strict=True)

    def tried(values: dict[str, float]) -> float:
        """The share that is found; 0 if too much is claimed. The sets seldom box a thing that the frame cuts off."""
        write_thresholds("finding", values)
        own, others = ([search() for search in some] for some in (searches, elsewhere))
        claims = [claimed([each for each in itertools.chain(*some) if not each.cut_off]) for some in (own, others)]
        share = float(np.mean(list(map(found, own))))
        print(values, f"finds {share:.1f}%, and claims {claims[0]:.1f}% and {claims[1]:.1f}%", flush=True)
        return share * (max(claims) <= 100 * MOST_CLAIMED)

    tuned = {"stands out": thresholds("finding")["stands out"], "worth a look": _worth_a_look(rooms)}
    tuned |= {name: each[0] for name, each in CHOICES.items()}
    for tuned["same object"] in SAME_OBJECT:
        if best := tried(tuned):
            break
    for name, (_, other) in CHOICES.items():
        if (share := tried(tuned | {name: other})) > best + PLAINLY:
            tuned[name], best = other, share
    write_thresholds("finding", tuned)


def _tune_listing(data: Path) -> None:
    """The objectness at which a thing stands out, for the best F-score."""
    scenes, segmenter, merits = labelled_scenes(data, "osd", every=2)[0], RoomSegmenter(Models()), {}
    for least in STANDS_OUT:
        write_thresholds("finding", {**thresholds("finding"), "stands out": least})
        things, sightings, right = listed(segmenter, scenes)
        merits[least] = right / (things + sightings)
    write_thresholds("finding", {**thresholds("finding"), "stands out": max(merits, key=merits.__getitem__)})


def _worth_a_look(rooms: list[Room]) -> float:
    """The promise that nearly every taught thing has, which chance resemblance to a thousand others seldom does."""
    own = []
    for room, seed in itertools.product(rooms, range(SEEDS)):
        taught, asked = room.split(seed, 3)
        engine = room.taught(taught, by_click=False)
        for frame in asked:
            promises = finding.promises(engine, room.scene(frame), None)
            for boxes in room.boxes[frame].values():
                there = np.array([corners(box) for box in boxes])
                own += sorted(promise for each, promise in promises.items() if is_among(each.box, there, 0.5))[-1:]
    return float(np.quantile(own, UNNOTICED))


def _searches(data: Path, rooms: list[Room]) -> Iterator[tuple[Search, Search]]:
    """For each set, seed and way of teaching: the search of its frames, and of the other rooms."""
    photos = sorted((data / "photos/coco").glob("*.jpg"))[-OTHER_ROOMS:]
    scenes = [rooms[0].segmenter.scene(read_picture(path.read_bytes())[0]) for path in photos]
    for room, seed, (lessons, by_click) in itertools.product(rooms, range(SEEDS), WAYS.values()):
        taught, asked = room.split(seed, lessons)
        engine = room.taught(taught, by_click)
        yield partial(room.search, engine, asked), partial(_search_elsewhere, engine, scenes, len(room.names))


def _search_elsewhere(engine: Engine, scenes: list[Segmentation], words: int) -> list[Outcome]:
    matches = (finding.find(engine, scene, word) for scene in scenes for word in range(words))
    return [Outcome(False, own[0].chance if own else 0, False) for own in matches]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
