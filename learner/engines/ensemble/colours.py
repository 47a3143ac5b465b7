"""An object's main colours: ranges of HSV, each with its share of the object."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ...percepts import Sighting

HUES = 12  # ranges of 30 degrees, the first centred on red
BLACK, GREY, WHITE = HUES, HUES + 1, HUES + 2
RANGES = HUES + 3
DARK, PALE, BRIGHT = 50, 50, 190  # of 255: below DARK in value or PALE in saturation, hue means nothing
MAIN = 0.05  # a smaller share is not a main colour


def main_colours(sighting: Sighting) -> NDArray[np.float64]:
    hue, saturation, value = cv2.cvtColor(sighting.picture, cv2.COLOR_BGR2HSV)[sighting.mask].T
    hues = (hue.astype(int) * HUES + 90) // 180 % HUES  # OpenCV's hue runs to 180
    ranges = np.where(value < DARK, BLACK, np.where(saturation >= PALE, hues, np.where(value < BRIGHT, GREY, WHITE)))
    shares = np.bincount(ranges, minlength=RANGES) / len(ranges)
    return np.where(shares >= MAIN, shares, 0)


def colour_match(these: NDArray[np.float64], those: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each pair, the share of the two objects that has the same main colours."""
    return np.asarray(np.minimum(these[:, None], those).sum(axis=2))
