"""An object's colours, in a form that a brighter or dimmer lamp changes little."""

import numpy as np

from ...vision.shapes import Array
from .crops import Crop

_TINTS = np.linspace(-0.6, 0.6, 7, dtype=np.float32)
_LEVELS = np.log(np.array([45, 110, 250], np.float32))
_OPPONENTS = np.array([[0, -0.87, 0.87], [-1, 0.5, 0.5]], np.float32).T  # green to red, and blue to yellow
_DARK = 60  # added to a pixel's brightness, so that the noise in a black one is not taken for a tint
SIZE = len(_TINTS) ** 2 * len(_LEVELS)


def colours(crop: Crop) -> Array:
    """The square root of a soft histogram, so that the product of two is their overlap, from 0 to 1."""
    cover = crop.cover[::4, ::4]
    red, yellow, level = tints(crop.picture[::4, ::4][cover >= min(250, cover.max())].astype(np.float32)).T
    tint = _shares(red, _TINTS, 0.09)[:, :, None] * _shares(yellow, _TINTS, 0.09)[:, None]
    counts = _shares(level, _LEVELS, 0.45).T @ tint.reshape(len(level), -1)
    return np.sqrt(counts.ravel() / counts.sum())


def tints(pixels: Array) -> Array:
    """For each pixel: how red it is, how yellow, and the log of its brightness."""
    opposed = pixels @ _OPPONENTS / (pixels.sum(axis=1, keepdims=True) + _DARK)
    return np.column_stack([opposed, np.log(pixels.max(axis=1) + 10)])


def _shares(values: Array, centres: Array, width: float) -> Array:
    nearness = np.exp(-0.5 * ((values.clip(centres[0], centres[-1])[:, None] - centres) / width) ** 2)
    return nearness / nearness.sum(axis=1, keepdims=True)
