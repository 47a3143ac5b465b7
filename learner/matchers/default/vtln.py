"""Vocal tract length normalisation: lowering the resonances of a child to those that Whisper knows best."""

from pathlib import Path

import numpy as np

from ...percepts import Array
from ...weights import load_weights
from .head import OUTLIER

WEIGHTS = Path(__file__).with_name("vtln.safetensors")
LOWERED = 1.25, 1.5  # the least that is worth a second hearing, and the most
STEPS = 20  # in a unit of scale, each with its own filters


def pooled(layers: Array) -> Array:
    return layers.clip(-OUTLIER, OUTLIER).mean(axis=0)


def voice_scales(layers: Array) -> list[float]:
    """By how much to lower this voice, likeliest first. A high one is also tried as it is: it may be an adult's."""
    weights = load_weights(WEIGHTS)
    scale = float(np.exp(pooled(layers) @ weights["slope"] + weights["bias"][0]))
    perhaps, surely = weights["child"].tolist()
    lowered = round(float(np.clip(scale, *LOWERED)) * STEPS) / STEPS
    return [1] if scale < perhaps else [1, lowered] if scale < surely else [lowered, 1]
