"""A thing's colours, in a form that a brighter or dimmer lamp changes little."""

import numpy as np

from ..percepts import Array

HUES = 24
GREY = 0.03, 0.25  # the saturation up to which a pixel counts only as a grey, and from which only as a hue
VIVID = 0.15, 0.45  # the same for a pale hue and a vivid one, such as pink and red
POWER = 0.4  # of each count, so that a small patch of colour, such as a cap, still tells

_ANGLES = np.linspace(0, 2 * np.pi, HUES, endpoint=False, dtype=np.float32)
_SPREAD = 0.6 * _ANGLES[1]
_LEVELS = np.log(np.array([50, 105, 220], np.float32))  # of black, grey and white
_OPPONENTS = np.array([[0, -0.87, 0.87], [-1, 0.5, 0.5]], np.float32).T  # green to red, and blue to yellow
_DARK = 60  # added to a pixel's brightness, so that the noise in a black one is not taken for a tint
SIZE = 2 * HUES + len(_LEVELS)


def colours(pixels: Array, masks: Array | None = None) -> Array:
    """A soft histogram of hues and greys, of all the pixels or of those in each mask.

    It is a unit vector, so that the product of two is their overlap, from 0 to 1.
    """
    red, yellow, level = tints(pixels.astype(np.float32)).T[..., None]
    saturation = np.hypot(red, yellow)
    coloured, vivid = (((saturation - low) / (high - low)).clip(0, 1) for low, high in (GREY, VIVID))
    hues = coloured * _shares((np.cos(np.arctan2(yellow, red) - _ANGLES) - 1) / _SPREAD**2)
    greys = (1 - coloured) * _shares(-0.5 * ((level - _LEVELS) / 0.35) ** 2)
    shares = np.hstack([hues * vivid, hues * (1 - vivid), greys])
    counts = (shares.sum(axis=0) if masks is None else masks.astype(np.float32) @ shares) ** POWER
    return counts / np.linalg.norm(counts, axis=-1, keepdims=True)


def tints(pixels: Array) -> Array:
    """For each pixel: how red it is, how yellow, and the log of its brightness."""
    opposed = pixels @ _OPPONENTS / (pixels.sum(axis=1, keepdims=True) + _DARK)
    return np.column_stack([opposed, np.log(pixels.max(axis=1) + 10)])


def _shares(logits: Array) -> Array:
    nearness = np.exp(logits.clip(-30))
    return nearness / nearness.sum(axis=1, keepdims=True)
