"""Synthetic rooms and microphones."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from ....learner.percepts import RATE, Sound
from ...bench.conditions import faster
from .noises import background
from .signals import Signal, between, clock, coloured, filtered, levelled


def recorded(rng: Generator, sound: Signal, speech: Sequence[Signal], harshness: float = 1.0) -> Sound:
    """The sound from a throat of another size, in another room, on another microphone. `speech` makes babble."""
    return in_a_room(rng, faster(sound, between(rng, 0.85, 1.35 if rng.random() < 0.25 else 1.15)), speech, harshness)


def in_a_room(rng: Generator, sound: Signal, speech: Sequence[Signal], harshness: float) -> Sound:
    def sometimes(chance: float) -> bool:
        return rng.random() < chance * harshness

    sound = np.pad(sound, rng.integers(0, RATE // 3, 2))
    if sometimes(0.5):
        sound = fftconvolve(sound, _echoes(rng))[: len(sound) + RATE // 8]
    noise_db = rng.uniform(3, 20) if sometimes(0.6) else rng.uniform(25, 60)
    sound = levelled(sound) + 10 ** (-noise_db / 20) * background(rng, len(sound), speech)
    sound = coloured(rng, sound, rng.uniform(0, 6), rng.normal(0, 1.5))
    if sometimes(0.2):
        top = rng.choice([3400, 3800, 3800, 5500])
        sound = filtered(sound, np.array([0, rng.uniform(50, 400), top, top + 250]), np.array([-40, 0, 0, -80]))
    gain = between(rng, 1.5, 12) if sometimes(0.12) else 0.5
    return np.clip(gain * sound / np.abs(sound).max(), -1, 1).astype(np.float32)


def _echoes(rng: Generator) -> Signal:
    """An impulse response: the direct sound, a few reflections, and a tail whose treble dies first."""
    seconds = between(rng, 0.15, 1.1)  # to fall by 60 dB
    time = clock(seconds)
    grains = rng.normal(size=len(time)) * (rng.random(len(time)) < 0.02 + (time / 0.05) ** 2) * (time > 0.002)
    bass = filtered(grains, np.array([500, 4000]), np.array([0, -30]))
    tail = bass * 1000 ** (-time / seconds) + (grains - bass) * 1000 ** (-time / seconds / rng.uniform(0.4, 1))
    response = tail / np.linalg.norm(tail)
    response[0] += 10 ** (rng.uniform(-12, 10) / 20)
    return response
