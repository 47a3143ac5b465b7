"""How loud each moment of a recording is, and which moments stand out from the room."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..percepts import RATE, Sound

type Levels = NDArray[np.float32]  # decibels against full scale, one for each step
type Span = tuple[int, int]  # the first step, and one past the last

STEP = RATE // 100
WINDOW = 2 * STEP
SILENT_DB = -85.0  # about two counts of a 16-bit recording
MURMUR = 0.7  # distant talk has deep lulls, so it is judged by the level that it stays under this often
RANGE_DB = 38.0  # no part of a word is further than this below its vowel
NEAR_DB = 16.0  # every syllable or two, the near voice comes this close to its loudest
CLING = 25  # steps either side of those moments, in which its consonants and echoes lie
LULLS, PEAK = 0.1, 0.985  # the quantiles of the level that stand for a room's quiet, and for the loudest sound
ABOVE_MURMUR_DB = 11  # by which that sound must stand out, for the murmur to be taken as the room
ENOUGH_S = 1.5, 2.2, 0.45  # to judge a room's lulls, its murmur, and other talk

_TAPER = np.hanning(WINDOW).astype(np.float32)
_HERTZ = np.fft.rfftfreq(WINDOW, 1 / RATE)
# Hum and rumble say nothing about speech, and hiss says little.
_WEIGHTS = (np.interp(_HERTZ, [100, 300, 4000, 6000], [0, 1, 1, 0.5]) * 2 / WINDOW / (_TAPER**2).sum()).astype("f4")


def steps(seconds: float) -> int:
    return round(seconds * RATE / STEP)


def levels(sound: Sound) -> Levels:
    """One level for every window that fits in the sound."""
    if len(sound) < WINDOW:
        return np.zeros(0, np.float32)
    windows = sliding_window_view(sound, WINDOW)[::STEP]
    spectra = np.fft.rfft((windows - windows.mean(axis=1, keepdims=True)) * _TAPER)
    return 10 * np.log10((spectra.real**2 + spectra.imag**2) @ _WEIGHTS + 1e-12)


def quantile(level: Levels, share: float) -> float:
    place = int(share * (len(level) - 1))
    return float(np.partition(level, place)[place])


def background(level: Levels) -> float:
    """The level of the room: its lulls, or its murmur where that goes on far from a much louder sound."""
    live = level[level > SILENT_DB - 15]
    # A microphone may start with zeros, so they count only where nothing else lasts.
    lulls = quantile(live if len(live) > steps(ENOUGH_S[0]) else level, LULLS)
    far = level[np.abs(np.arange(len(level)) - level.argmax()) > steps(1.0)]
    if len(far) > steps(ENOUGH_S[1]) and (murmur := quantile(far, MURMUR)) < quantile(level, PEAK) - ABOVE_MURMUR_DB:
        return max(lulls, murmur)
    return lulls


def sustained(level: Levels) -> Levels:
    """The running median over 70 ms, which keeps vowels and drops clicks."""
    return np.sort(sliding_window_view(np.pad(level, 3, mode="reflect"), 7))[:, 3]


def threshold(room: float, peak: float) -> float:
    """The level above which a moment belongs to the sound that reaches `peak`."""
    return max(room + max(3.0, 0.25 * (peak - room)), peak - RANGE_DB)


def clutter(held: Levels, peak: float) -> float:
    """The level that other sounds, such as a television, reach while the voice that reaches `peak` is quiet."""
    near = np.convolve(held > peak - NEAR_DB, np.ones(2 * CLING + 1))[CLING:-CLING] > 0
    if len(others := held[~near]) < steps(ENOUGH_S[2]):
        return -np.inf
    # Talk seldom rises far above its murmur. What does is a weak syllable of the near voice.
    return min(quantile(others, 0.97) + 1, quantile(others, MURMUR) + 8)


def spans(active: NDArray[np.bool_], bridge: int = 0) -> list[Span]:
    """The stretches that are true, joined across gaps of up to `bridge` steps."""
    where = np.flatnonzero(active)
    if not len(where):
        return []
    breaks = np.flatnonzero(np.diff(where) > bridge + 1)
    return list(zip(where[np.r_[0, breaks + 1]].tolist(), (where[np.r_[breaks, -1]] + 1).tolist(), strict=True))
