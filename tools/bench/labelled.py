"""The public sets whose things are outlined, and the rule that keeps tuning apart from reporting."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from ...learner.percepts import Picture
from ..folders import PICTURES, by_name, files_in

IGNORED, TABLE = 0, 1  # a thing's label is higher


def thirds[T](entries: Sequence[T]) -> tuple[Sequence[T], Sequence[T]]:
    """The first third of a set's entries, which may be tuned on, and the rest, which is reported on."""
    return entries[: len(entries) // 3], entries[len(entries) // 3 :]


def labelled_scenes(data: Path, name: str, every: int = 1) -> list[list[tuple[Picture, Picture]]]:
    """Pictures with their labels, of the first third and of the rest."""

    def read(path: Path) -> tuple[Picture, Picture]:
        folder = data / "masks" / name / ("" if name == "osd" else path.parent.name)
        mask = np.asarray(cv2.imread(str(folder / f"{path.stem}.png"), cv2.IMREAD_GRAYSCALE))
        return np.asarray(cv2.imread(str(path))), mask if name == "osd" else TABLE + (mask > 127).view(np.uint8)

    if name == "osd":
        entries = [[path] for path in files_in(data / "scenes/osd", PICTURES)]
    else:
        entries = list(by_name(data / "objects" / name, PICTURES).values())
    return [[read(path) for path in [p for entry in part for p in entry][::every]] for part in thirds(entries)]
