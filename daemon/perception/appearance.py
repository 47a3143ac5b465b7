"""Cheap ways to tell whether two sightings are of one thing, whatever the engine and whether or not it has a name."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ...learner.percepts import Picture, Sighting
from ...learner.vision.change import lies_in

SIDE = 64  # pixels, to which a sighting is shrunk
# Directions in Lab. Lightness counts for half, as it varies with the place on the table.
AXES = np.array([[0.5, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0.7, 0.7], [0, 0.7, -0.7]], np.float32)
QUANTILES = np.linspace(0.1, 0.9, 9)
DISTURBED = 0.03  # the share of a thing's pixels that must differ for it to count as touched


@dataclass(frozen=True, eq=False)
class Appearance:
    """It does not change when the thing is slid or turned on the table."""

    colours: NDArray[np.float64]
    area: float
    elongation: float

    @classmethod
    def of(cls, sighting: Sighting) -> Appearance:
        small = sighting.shrunk(SIDE)
        lab = cv2.cvtColor(small.picture, cv2.COLOR_BGR2Lab)[small.mask]
        narrow, long = np.linalg.eigvalsh(np.cov(np.argwhere(small.mask).T, bias=True)) + 1
        area = np.count_nonzero(sighting.mask) * sighting.scale**2
        return cls(np.quantile(lab @ AXES.T, QUANTILES, axis=0), area, math.sqrt(long / narrow))

    def colour_gap(self, other: Appearance) -> float:
        """The sliced Wasserstein distance between their colours, in levels of 255."""
        return float(np.abs(self.colours - other.colours).mean())

    def shape_gap(self, other: Appearance) -> float:
        return abs(math.log(self.area / other.area)) + abs(math.log(self.elongation / other.elongation))


def is_undisturbed(sighting: Sighting, frame: Picture) -> bool:
    return lies_in(sighting, frame, DISTURBED)
