"""The speech encoders, Whisper's (Radford et al. 2022): a spectrogram in, some layers' outputs for every 20 ms out."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..percepts import RATE, Sound
from .mel import BANDS, SILENCE, log_mel
from .models import Encoder, Models

LEAD = 3  # frames of silence either side of the sound


def layers(models: Models, encoder: Encoder, sound: Sound, scale: float = 1) -> NDArray[np.float32]:
    """Frames by the outputs of its chosen layers, side by side. `scale` is `log_mel`'s."""
    return models.session(encoder).run(["layers"], _inputs(sound, scale))[0][0, LEAD:-LEAD]


def _inputs(sound: Sound, scale: float = 1) -> dict[str, NDArray[Any]]:
    mel = log_mel(sound, scale)
    padded = np.full((1, BANDS, mel.shape[1] + 4 * LEAD), SILENCE, np.float32)
    padded[0, :, 2 * LEAD : -2 * LEAD] = mel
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


def _tensors(chosen: tuple[int, ...]) -> tuple[str, ...]:
    parts = "conv", "embed_positions.", *(f"layers.{index}." for index in range(max(chosen) + 1))
    return tuple(f"model.encoder.{part}" for part in parts)


# The layers are those whose outputs tell words apart best, counted from 0.
BASE_LAYERS, SMALL_LAYERS = (3, 4, 5), (7, 8, 9)
BASE = Encoder(
    name="whisper-base-1",
    repository="openai/whisper-base",
    revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
    tensors=_tensors(BASE_LAYERS),
    sha256="f3d3356a9192d38176a26cbf4947b46310007f3b10edfe48f6dc308934d18ff2",
    build=partial(_build, BASE_LAYERS),
    probe=_probe,
)
SMALL = Encoder(
    name="whisper-small-1",
    repository="openai/whisper-small",
    revision="973afd24965f72e36ca33b3055d56a652f456b4d",
    tensors=_tensors(SMALL_LAYERS),
    sha256="06412a0121d942c033a552897327fde34834a1382cff893f8deeb4c7469b4aee",
    build=partial(_build, SMALL_LAYERS),
    probe=_probe,
)
