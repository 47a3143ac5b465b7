"""Vocal tract length normalisation: lowering the resonances of a child to those that Whisper knows best."""

from pathlib import Path

import numpy as np

from ...weights import load_weights
from .head import OUTLIER
from .warp import Array

WEIGHTS = Path(__file__).with_name("vtln.safetensors")
STEPS = 20  # in a unit of scale, each with its own filters


def pooled(layers: Array) -> Array:
    return layers.clip(-OUTLIER, OUTLIER).mean(axis=0)


def voice_scale(layers: Array) -> float:
    """How many times higher than an adult's this voice is. It is 1 for most adults, who need no second hearing."""
    weights = load_weights(WEIGHTS)
    scale = float(np.exp(pooled(layers) @ weights["slope"] + weights["bias"][0]))
    least, most = weights["range"].tolist()
    return round(min(scale, most) * STEPS) / STEPS if scale > least else 1
