"""The speech encoders, Whisper's (Radford et al. 2022): a spectrogram in, some layers' outputs for every 20 ms out."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..hearing.mel import BANDS, SILENCE, log_mel
from ..percepts import RATE, Sound
from .models import Encoder, Models

_LEAD = 3  # frames of silence either side of the sound


def layers(models: Models, encoder: Encoder, sound: Sound) -> NDArray[np.float32]:
    """Frames by the outputs of its chosen layers, side by side."""
    return models.session(encoder).run(["layers"], _inputs(sound))[0][0, _LEAD:-_LEAD]


def _inputs(sound: Sound) -> dict[str, NDArray[Any]]:
    mel = log_mel(sound)
    padded = np.full((1, BANDS, mel.shape[1] + 4 * _LEAD), SILENCE, np.float32)
    padded[0, :, 2 * _LEAD : -2 * _LEAD] = mel
    return {"mel": padded}


def _probe() -> dict[str, NDArray[Any]]:
    """Half a second of a buzz whose pitch falls and whose resonance rises, much as in "why"."""
    time = np.linspace(0, 1, RATE // 2)
    harmonics = np.arange(1, 30)[:, None] * (140 - 30 * time)
    strength = 1 / (1 + ((harmonics - 500) / 150) ** 2) + 0.4 / (1 + ((harmonics - 900 - 1400 * time) / 150) ** 2)
    buzz = (strength * np.sin(2 * np.pi * harmonics.cumsum(axis=1) / RATE)).sum(axis=0)
    return _inputs((0.1 * buzz * np.sin(np.pi * time)).astype(np.float32))


def _build(chosen: tuple[int, ...], weights: Any, int8: bool) -> bytes:
    from .whisper_graph import build  # here, so that the daemon never loads onnx

    return build(weights, int8, chosen, _probe()["mel"])


# The layers are those whose outputs tell words apart best, counted from 0.
BASE = Encoder(
    name="whisper-base-1",
    repository="openai/whisper-base",
    sha256="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    build=partial(_build, (3, 4, 5)),
    probe=_probe,
)
SMALL = Encoder(
    name="whisper-small-1",
    repository="openai/whisper-small",
    sha256="1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    build=partial(_build, (7, 8, 9)),
    probe=_probe,
)
