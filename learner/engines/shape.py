"""The shape of an object, from its edge pixels in the slices and layers of a circle."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..percepts import Mask, Picture, Sighting

SLICES = 40
LAYERS = 40
WEAK_EDGE, STRONG_EDGE = 40, 100  # Canny's thresholds on the Sobel gradient


@dataclass(frozen=True, eq=False)
class Shape:
    """The five shape spaces. None changes with an object's place, size or angle."""

    slices: NDArray[np.float64]  # share of the edge pixels in each slice
    layers: NDArray[np.float64]  # and in each layer, from the centre out
    radii: NDArray[np.float64]  # "normalized radii": each slice's mean radius over the largest such mean
    spread: NDArray[np.float64]  # the standard deviation of `radii`: one number
    deviations: NDArray[np.float64]  # of the radius within each slice, over the largest such deviation


def find_edges(picture: Picture) -> Mask:
    return np.asarray(cv2.Canny(cv2.GaussianBlur(picture, (5, 5), 1), WEAK_EDGE, STRONG_EDGE, L2gradient=True) > 0)


def both_shapes(sighting: Sighting) -> tuple[Shape, Shape]:
    """From the outline alone, and with the edges inside it. Any segmenter's mask will do, holes or none."""
    mask = sighting.mask.astype(np.uint8)
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    outline = cv2.drawContours(np.zeros_like(mask), outlines, -1, 1) > 0
    inside = cv2.erode(mask, np.ones((7, 7), np.uint8)) > 0  # clear of Canny's own copy of the outline
    return shape_of(outline), shape_of(outline | find_edges(sighting.picture) & inside)


def shape_of(edges: Mask) -> Shape:
    y, x = np.nonzero(edges)
    offsets = (x - x.mean()) + 1j * (y - y.mean())
    radius = _over_largest(np.abs(offsets))
    in_slice = np.floor(np.angle(offsets) / (2 * np.pi) * SLICES).astype(int) % SLICES
    in_layer = np.minimum(radius * LAYERS, LAYERS - 1).astype(int)
    counts = np.bincount(in_slice, minlength=SLICES)
    means = np.bincount(in_slice, radius, SLICES) / np.maximum(counts, 1)
    variances = np.bincount(in_slice, (radius - means[in_slice]) ** 2, SLICES) / np.maximum(counts, 1)
    radii = _largest_first(_over_largest(means))
    return Shape(
        slices=_largest_first(counts / len(x)),
        layers=np.bincount(in_layer, minlength=LAYERS) / len(x),
        radii=radii,
        spread=np.array([radii.std()]),
        deviations=_largest_first(_over_largest(np.sqrt(variances))),
    )


def _over_largest(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(values / (values.max() or 1))


def _largest_first(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.roll(values, -values.argmax())
