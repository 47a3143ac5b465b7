"""Whether a scene has changed. Noise, a flickering lamp and a hunting exposure or white balance are no change."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..percepts import Box, Mask, Picture, Sighting

CELL = 4  # pixels along the side of a cell, whose mean has a quarter of their noise
MOST_CELLS = 160  # along a picture, so that a large frame is judged as one of 640 pixels is
LEVELS = 14  # of any colour, by which a cell must differ
GAIN = 0.75, 1 / 0.75  # the least and the most by which light or exposure may scale each colour
BURNT_OUT = 250
SPECK = 0.0002  # of the picture: about 8 by 8 pixels of 640 by 480


def changed(before: Picture, after: Picture, within: Mask | None = None, share: float = SPECK) -> bool:
    """Whether more than this share of the picture, or of the part `within`, has changed."""
    return before.shape != after.shape or bool(_changed_cells(before, after, within)[1] > share)


def lies_in(sighting: Sighting, frame: Picture, share: float = SPECK) -> bool:
    """Whether a frame shows the sighting's pixels in the same place, all but this share of them."""
    (x, y), (height, width) = sighting.origin, sighting.mask.shape
    return not changed(sighting.picture, frame[y : y + height, x : x + width], sighting.mask, share)


def changed_box(before: Picture, after: Picture) -> Box | None:
    """Round all that has changed, between two pictures of one size."""
    cells, share = _changed_cells(before, after, None)
    if share <= SPECK:
        return None
    box = np.multiply(
        cv2.boundingRect(cells.view(np.uint8)), np.tile(np.divide(before.shape[1::-1], cells.shape[::-1]), 2)
    )
    return tuple(box.round().astype(int).tolist())


def _changed_cells(before: Picture, after: Picture, within: Mask | None) -> tuple[Mask, float]:
    """With their share of the cells that are judged."""
    cell = max(CELL, max(before.shape) / MOST_CELLS)
    size = [max(1, round(side / cell)) for side in before.shape[1::-1]]
    old, new = (cv2.resize(one, size, interpolation=cv2.INTER_AREA).astype(np.float32) for one in (before, after))
    judged = np.ones(old.shape[:2], bool)
    if within is not None:
        judged = cv2.resize(within.astype(np.float32), size, interpolation=cv2.INTER_AREA) > 0
    # The light is read from the surroundings, or else a darker thing in the same place would pass for a dimmer lamp.
    lit = judged if judged.all() else ~judged
    gain = np.array([_gain(old[lit, colour], new[lit, colour]) for colour in range(3)], np.float32)
    # What is burnt out in the brighter picture says only "at least this bright", so the darker is scaled up.
    old = cv2.resize(cv2.transform(before, np.diag(np.maximum(gain, 1))), size, interpolation=cv2.INTER_AREA)
    new = cv2.resize(cv2.transform(after, np.diag(np.maximum(1 / gain, 1))), size, interpolation=cv2.INTER_AREA)
    blue, green, red = cv2.split(cv2.absdiff(old, new))
    cells = judged & (cv2.max(cv2.max(blue, green), red) > LEVELS)
    return cells, float(cells[judged].mean())


def _gain(old: NDArray[np.float32], new: NDArray[np.float32]) -> float:
    usable = np.maximum(old, new) < BURNT_OUT
    return float(np.clip(np.median((new[usable] + 1) / (old[usable] + 1)), *GAIN)) if usable.any() else 1.0
