"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..percepts import RATE, Sound

BANDS = 80
HOP = 160
SILENCE = -0.75  # what digital silence reads as

_WINDOW = 400
_DECADES = 8
_TAPER = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)


@cache
def _filters(scale: float) -> NDArray[np.float32]:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz and logarithmic above."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / growth, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(growth * (mels - 15)))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE) / scale
    return np.array([np.interp(hertz, edge, [0, 2 / np.ptp(edge), 0]) for edge in sliding_window_view(edges, 3)], "f4")


def log_mel(sound: Sound, scale: float = 1) -> NDArray[np.float32]:
    """Bands by steps of 10 ms, levelled so that a whisper and a shout read alike.

    Every frequency is divided by `scale`.
    """
    windows = sliding_window_view(np.pad(sound - sound.mean(), _WINDOW // 2), _WINDOW)[::HOP]
    spectra = np.fft.rfft(windows * _TAPER)
    power = np.log10(_filters(scale) @ (spectra.real**2 + spectra.imag**2).T + 1e-20)
    return (np.maximum(power - power.max() + _DECADES, 0) / 4 + SILENCE).astype(np.float32)
