"""Grasps on the Cornell set, from the photograph alone: the segmenter's mask, then the best grasp for it."""

import math
from pathlib import Path

import cv2
import numpy as np

from ...learner.errors import Refused
from ...learner.grasp import Jaws, PixelGrasp, grasps
from ...learner.percepts import Mask, Picture
from ...learner.vision.rooms import RoomSegmenter
from ...learner.vision.segmenter import Segmenter
from .report import Report, Trial

# The gripper that the labels imply, in the set's pixels.
JAWS = Jaws(widest=60, room=4, breadth=10)
MARGIN = 6
PLATE = 16

type Rectangle = tuple[tuple[float, float], tuple[float, float], float]  # as OpenCV has them: clockwise degrees


def run(trial: Trial) -> list[Report]:
    photos = sorted((trial.data / "scenes" / "cornell").glob("*.jpg"))
    third = len(photos) // 3
    segmenter = RoomSegmenter(trial.setup.models)
    report = Report("Grasps on the Cornell set", ["Photographs", "Count", "Right, %", "No grasp offered, %"])
    for part, files in (("First third (tuning)", photos[:third]), ("The rest", photos[third:])):
        files = files[::12] if trial.quick else files
        chosen = [choose(object_mask(segmenter, np.asarray(cv2.imread(str(file))))) for file in files]
        right = [
            grasp is not None and is_right(rectangle(grasp), labels(trial.data, file))
            for grasp, file in zip(chosen, files, strict=True)
        ]
        report.rows.append([part, len(files), 100 * float(np.mean(right)), 100 * chosen.count(None) / len(files)])
    return [report]


def object_mask(segmenter: Segmenter, photo: Picture) -> Mask:
    """Each photograph has one object, but also the board's edges and the floor, which run out of the picture."""

    def likelihood(mask: Mask) -> float:
        cut_off = mask.sum() - mask[2:-2, 2:-2].sum()
        return float(mask.sum() / (1 + cut_off) ** 2)

    masks = (sighting.over(photo) for sighting in segmenter.objects(photo))
    return max(masks, key=likelihood, default=np.zeros(photo.shape[:2], bool))


def choose(mask: Mask) -> PixelGrasp | None:
    try:
        return grasps(mask, JAWS)[0]
    except Refused:
        return None


def rectangle(grasp: PixelGrasp) -> Rectangle:
    return grasp.centre, (grasp.width + 2 * MARGIN, PLATE), math.degrees(grasp.angle)


def labels(data: Path, photo: Path) -> list[Rectangle]:
    rows = np.loadtxt(data / "grasps" / "cornell" / f"{photo.stem}.txt", ndmin=2).tolist()
    return [(((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0, y1 - y0), 90 - (k - 1) * 10) for k, x0, y0, x1, y1 in rows]


def is_right(guess: Rectangle, good: list[Rectangle]) -> bool:
    """The set's rule: within 30 degrees of a labelled rectangle, with an intersection over union above 0.25."""
    for label in good:
        if abs(math.remainder(guess[2] - label[2], 180)) < 30 - 1e-6:
            shared = cv2.intersectConvexConvex(cv2.boxPoints(guess), cv2.boxPoints(label))[0]
            if shared > 0.25 * (math.prod(guess[1]) + math.prod(label[1]) - shared):
                return True
    return False
