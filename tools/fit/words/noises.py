"""Synthetic sounds that are not words."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.signal import istft, stft

from ....learner.percepts import RATE
from ...bench.conditions import faster
from .signals import Signal, between, buzz, clock, coloured, laid, levelled, resonant, struck, wander


def blow(rng: Generator) -> Signal:
    """A clap, knock, tick or clink."""
    decay = between(rng, 0.002, 0.12)
    time = clock(6 * decay + 0.02)
    body = coloured(rng, rng.normal(size=len(time)), 8, rng.uniform(-3, 12)) * struck(time, 0.0005, decay)
    lowest = between(rng, 80, 2500)
    modes = [np.sin(2 * np.pi * between(rng, lowest, min(6 * lowest, 7500)) * time) for _ in range(rng.integers(1, 7))]
    ring = sum(mode * np.exp(-time / decay / rng.uniform(0.3, 1.2)) for mode in modes)
    return levelled(body) + between(rng, 0.05, 5) * levelled(np.asarray(ring))


def patter(rng: Generator, seconds: float) -> Signal:
    """Dishes, a fire or rain."""
    length, kinds = int(seconds * RATE), [blow(rng) for _ in range(4)]
    count = int(between(rng, 2, 80) * seconds) + 1
    parts = [kinds[rng.integers(4)] * between(rng, 0.05, 1) for _ in range(count)]
    return levelled(laid(parts, rng.integers(0, length, count).tolist(), length)) + 0.3 * rush(rng, seconds)


def rush(rng: Generator, seconds: float) -> Signal:
    """A fan, a tap, wind or waves."""
    length = int(seconds * RATE)
    swell = np.exp(between(rng, 0.02, 1) * wander(rng, length, int(rng.integers(2, 20))))
    return levelled(coloured(rng, rng.normal(size=length), 5, rng.uniform(-2, 7)) * swell)


def motor(rng: Generator, seconds: float) -> Signal:
    length = int(seconds * RATE)
    pitch = between(rng, 12, 450) * np.exp(between(rng, 0.003, 0.3) * wander(rng, length, int(rng.integers(2, 8))))
    turn = (pitch * np.exp(0.03 * wander(rng, length, 200))).cumsum() / RATE % 1
    firing = np.exp(-turn / between(rng, 0.02, 0.5)) * (1 + between(rng, 0.1, 2) * rng.normal(size=length))
    swell = (pitch / pitch.mean()) ** rng.uniform(0, 5)
    return levelled(coloured(rng, firing - firing.mean(), 7) * swell) + between(rng, 0.05, 1) * rush(rng, seconds)


def note(rng: Generator) -> Signal:
    """A beep, whistle, siren, bell or chord."""
    time = clock(between(rng, 0.06, 1.2))
    sweep = between(rng, 0.001, 0.4) * np.sin(2 * np.pi * between(rng, 0.3, 25) * time + rng.uniform(0, 6))
    pitch, fall = between(rng, 130, 4000) * np.exp(sweep), rng.uniform(0.5, 4)
    chord = sum(buzz(pitch * 2 ** (step / 12), fall) for step in rng.integers(-7, 5, rng.choice([1, 1, 2, 3])))
    return coloured(rng, chord * struck(time, between(rng, 0.002, 0.05), between(rng, 0.08, 10)), 6)


def _throat(rng: Generator) -> list[float]:
    return [between(rng, *band) for band in ((300, 900), (1000, 2000), (2100, 3200), (3300, 5500))]


def cough(rng: Generator) -> Signal:
    """A burst of breath, mostly with a grunt at its end."""
    time = clock(rng.uniform(0.2, 0.55))
    length, throat = len(time), _throat(rng)
    pitch = between(rng, 130, 450) * np.exp(0.1 * wander(rng, length, 60) - rng.uniform(0, 1.5) * time)
    burst = struck(time, between(rng, 0.003, 0.03), between(rng, 0.02, 0.08))
    grunt = np.exp(-(((time / time[-1] - rng.uniform(0.5, 0.85)) / rng.uniform(0.06, 0.18)) ** 2))
    breath = rng.normal(size=length) * (burst + between(rng, 0.05, 0.6) * struck(time, 0.02, between(rng, 0.08, 0.4)))
    voice = buzz(pitch, rng.uniform(0.7, 2)) * (between(rng, 0.05, 1.5) * burst + between(rng, 0.02, 0.8) * grunt)
    return resonant(rng, (breath + voice) * np.minimum((time[-1] - time) / 0.04, 1), throat)


def sneeze(rng: Generator) -> Signal:
    time = clock(rng.uniform(0.15, 0.5))
    hiss = resonant(rng, rng.normal(size=len(time)), [between(rng, 1800, 6500) for _ in range(3)])
    spray = levelled(hiss * struck(time, between(rng, 0.005, 0.06), between(rng, 0.04, 0.2)))
    parts = [between(rng, 0.01, 0.6) * levelled(call(rng, 0.3)), spray, between(rng, 0.1, 2) * levelled(cough(rng))]
    start = len(parts[0]) + int(rng.integers(RATE // 6))
    parts.append(between(rng, 0.02, 1.5) * levelled(call(rng, 0.3)))
    return laid(parts, [0, start, *(start + int(rng.integers(RATE // part)) for part in (8, 5))], start + RATE // 2)


def call(rng: Generator, longest: float = 1.5) -> Signal:
    """A bark, a cry or a crow: one high, rough arch of pitch through a throat that hardly moves."""
    time = clock(between(rng, 0.1, longest))
    length, arch = len(time), np.sin(np.pi * np.linspace(0, 1, len(time)) ** rng.uniform(0.35, 1)).clip(0)
    jitter = between(rng, 0.005, 0.12) * wander(rng, length, 2 + length // 80)
    pitch = between(rng, 280, 1000) * np.exp(rng.uniform(0.1, 0.8) * (arch - 1) + jitter)
    source = buzz(pitch, rng.uniform(0.3, 1.5)) + between(rng, 0.03, 1.5) * rng.normal(size=length)
    return resonant(rng, source * arch ** between(rng, 0.3, 3), [rng.uniform(1, 1.4) * f for f in _throat(rng)])


def outburst(rng: Generator, speech: Signal) -> Signal:
    """A real vowel made into a yelp, a growl or a huff, so that sounding natural is not enough to be a word."""
    middle = int(np.abs(speech).argmax())
    vowel = faster(speech[max(0, middle - 1000) : middle + 3000], rng.choice([between(rng, 1.8, 3), 0.45, 1, 1]))
    vowel = np.pad(vowel, (0, max(0, 1600 - len(vowel))))
    spectra = stft(vowel, nperseg=128)[2]
    breath = istft(np.abs(spectra) * np.exp(2j * np.pi * rng.random(spectra.shape)))[1][: len(vowel)]
    voiced = between(rng, 0.02, 0.3) if 3500 < len(vowel) < 4500 else between(rng, 0.3, 10)
    time = np.arange(len(vowel)) / RATE
    shape = struck(time, between(rng, 0.003, 0.03), between(rng, 0.04, 0.3)) * np.minimum((time[-1] - time) / 0.03, 1)
    return coloured(rng, (levelled(breath) + voiced * levelled(vowel)) * shape, 4, rng.uniform(-6, 0))


def babble(rng: Generator, seconds: float, speech: Sequence[Signal]) -> Signal:
    length = int((seconds + 1) * RATE)
    count = int(between(rng, 6, 25) * (seconds + 1))
    parts = [levelled(speech[index]) for index in rng.integers(len(speech), size=count).tolist()]
    return levelled(laid(parts, rng.integers(0, length, count).tolist(), length)[-int(seconds * RATE) :])


def background(rng: Generator, length: int, speech: Sequence[Signal]) -> Signal:
    seconds = length / RATE + 0.01
    if rng.random() < 0.25:
        return babble(rng, seconds, speech)[:length]
    return levelled((rush, rush, patter, motor)[rng.integers(4)](rng, seconds)[:length])


def not_word(rng: Generator, speech: Sequence[Signal]) -> Signal:
    """A lasting sound, or a short one up to four times over."""
    if rng.random() < 0.2:
        return (rush, patter, motor, motor)[rng.integers(4)](rng, rng.uniform(0.4, 1.5))
    kinds = blow, note, cough, cough, sneeze, call, lambda rng: call(rng, 0.3), None, None
    kind = kinds[int(rng.integers(len(kinds)))]
    once = levelled(kind(rng) if kind else outburst(rng, speech[int(rng.integers(len(speech)))]))
    parts = [between(rng, 0.4, 1) * faster(once, rng.uniform(0.95, 1.05)) for _ in range(rng.choice([1, 1, 2, 3, 4]))]
    starts = np.cumsum([0] + [len(part) + int(between(rng, 0.02, 0.3) * RATE) for part in parts])
    return laid(parts, starts[:-1].tolist(), min(int(starts[-1]), 3 * RATE // 2))
