"""Vocal tract length normalisation: lowering the resonances of a child to those that Whisper knows best."""

from pathlib import Path

import numpy as np

from ...weights import load_weights
from .head import OUTLIER
from .warp import Array

WEIGHTS = Path(__file__).with_name("vtln.safetensors")
STEP = 0.05


def pooled(layers: Array) -> Array:
    return layers.clip(-OUTLIER, OUTLIER).mean(axis=0)


def voice_scale(layers: Array) -> float:
    """How many times higher than an adult's this voice is. It is 1 for most adults, who need no second hearing."""
    weights = load_weights(WEIGHTS)
    scale = float(np.exp(pooled(layers) @ weights["slope"] + weights["bias"][0]))
    return STEP * round(min(scale, float(weights["range"][1])) / STEP) if scale > weights["range"][0] else 1
