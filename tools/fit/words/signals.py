"""Random raw material for synthetic sounds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft

from ....learner.percepts import RATE

Signal = NDArray[np.floating]


def between(rng: Generator, low: float, high: float) -> float:
    """Uniform on a logarithmic scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def clock(seconds: float) -> Signal:
    return np.arange(max(1, int(seconds * RATE))) / RATE


def wander(rng: Generator, length: int, knots: int) -> Signal:
    """A curve through normally distributed points."""
    return np.interp(np.linspace(0, knots - 1, length), np.arange(knots), rng.normal(size=knots))


def levelled(signal: Signal) -> Signal:
    return signal / (np.sqrt(np.mean(signal**2)) + 1e-12)


def filtered(signal: Signal, hertz: Any, decibels: Any) -> Signal:
    size = fft.next_fast_len(len(signal) + 400, real=True)
    gains = 10 ** (np.interp(fft.rfftfreq(size, 1 / RATE), hertz, decibels) / 20)
    return fft.irfft(fft.rfft(signal, size) * gains, size)[: len(signal)]


def coloured(rng: Generator, signal: Signal, spread_db: float, tilt_db: float = 0.0) -> Signal:
    """Through a random equaliser, which also falls by `tilt_db` an octave."""
    hertz = np.geomspace(60, RATE / 2, rng.integers(5, 16))
    return filtered(signal, hertz, rng.normal(0, spread_db, len(hertz)) - tilt_db * np.log2(hertz / 500))


def resonant(rng: Generator, signal: Signal, peaks: list[float]) -> Signal:
    """Through a throat or a box with these resonances."""
    hertz = np.linspace(0, RATE / 2, 400)
    gains = sum(between(rng, 0.15, 1) / (1 + ((hertz - peak) / between(rng, 60, 350)) ** 2) for peak in peaks)
    return filtered(signal, hertz, 20 * np.log10(gains + between(rng, 0.003, 0.08)))


def buzz(pitch: Signal, fall: float) -> Signal:
    """Harmonics of a moving pitch, whose strength falls as this power of their number."""
    numbers = np.arange(1, int(np.clip(RATE / 2 / pitch.max(), 1, 30)) + 1, dtype=np.float32)
    phase = (2 * np.pi * (pitch.cumsum() / RATE % 1)).astype(np.float32)
    return levelled(numbers**-fall @ np.sin(numbers[:, None] * phase))


def struck(time: Signal, attack: float, decay: float) -> Signal:
    return np.minimum(time / attack, 1) * np.exp(-np.maximum(time - attack, 0) / decay)


def laid(parts: Sequence[Signal], starts: list[int], length: int) -> Signal:
    track = np.zeros(length)
    for part, start in zip(parts, starts, strict=True):
        track[start : start + len(part)] += part[: max(0, length - start)]
    return track
