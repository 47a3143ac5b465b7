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
_KNEE = 6500  # Hz. The top bands share what lies above, as Whisper is misled if they are empty


@cache
def _filters(scale: float) -> NDArray[np.float32]:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz and logarithmic above."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / growth, BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(growth * (mels - 15)))
    edges = np.interp(edges, [0, _KNEE / scale, RATE / 2], [0, _KNEE, RATE / 2])
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    return np.array([np.interp(hertz, edge, [0, 2 / np.ptp(edge), 0]) for edge in sliding_window_view(edges, 3)], "f4")


@cache
def _taper(scale: float) -> NDArray[np.float32]:
    """Shorter for a higher voice, so that it spans as many periods of the pitch."""
    margin = round(_WINDOW * (1 - 1 / scale) / 2)
    return np.pad(np.hanning(_WINDOW - 2 * margin + 1)[:-1], margin).astype(np.float32)


def log_mel(sound: Sound, scale: float = 1) -> NDArray[np.float32]:
    """Bands by steps of 10 ms, levelled so that a whisper and a shout read alike.

    The voice is lowered by `scale`, which is at least 1.
    """
    windows = sliding_window_view(np.pad(sound - sound.mean(), _WINDOW // 2), _WINDOW)[::HOP]
    spectra = np.fft.rfft(windows * _taper(scale))
    power = np.log10(_filters(scale) @ (spectra.real**2 + spectra.imag**2).T + 1e-20)
    return (np.maximum(power - power.max() + _DECADES, 0) / 4 + SILENCE).astype(np.float32)
