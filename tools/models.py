"""Downloads the pretrained weights and builds the encoders from them. Nothing else in showtell uses the network."""

import sys
import tempfile
from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learner.encoders.catalogue import ENCODERS
from ..learner.encoders.models import Encoder, Models, run_once
from ..learner.errors import Refused
from .checkpoints import fetch_files, fetch_weights

LEAST_AGREEMENT = 0.8  # mean cosine between the int8 graph's outputs and the float one's


def fetch_models(folder: Path | None = None) -> list[str]:
    """Build every encoder that is missing or damaged in the folder, and return their names."""
    models = Models(folder)
    wanted = [encoder for encoder in ENCODERS if not _is_sound(models, encoder)]
    for encoder in wanted:
        try:
            models.folder.mkdir(parents=True, exist_ok=True)  # before the download, so that a bad folder fails at once
            with tempfile.TemporaryFile(dir=models.folder) as scratch:  # not in /tmp, which may be memory
                _tell(f"Fetching {encoder.repository}")
                weights: Any = fetch_weights(encoder, scratch)
                models.write(encoder, build(encoder, ChainMap(fetch_files(encoder), weights)))
        except OSError as error:
            cure = "choose another with --folder, or free some space"
            raise Refused("bad_folder", f"cannot write to {models.folder}: {error.strerror}; {cure}") from error
    return [encoder.name for encoder in wanted]


def build(encoder: Encoder, weights: Mapping[str, NDArray[Any]]) -> bytes:
    """The int8 graph where this processor computes it well, else the slower float one."""
    _tell(f"Building {encoder.name}")
    exact = run_once(partial(encoder.build, weights, False), encoder.probe())
    fast = encoder.build(weights, True)
    if (found := agreement(exact, run_once(lambda: fast, encoder.probe()))) >= LEAST_AGREEMENT:
        return fast
    _tell(f"int8 is inexact on this processor (agreement {found:.2f}), so {encoder.name} stays in float and is slower")
    return encoder.build(weights, False)


def agreement(first: Sequence[Any], second: Sequence[Any]) -> float:
    """The mean cosine between two graphs' output vectors, for the output that fares worst."""
    cosines = [
        np.mean(np.vecdot(a, b) / (np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1)))
        for a, b in zip(first, second, strict=True)
    ]
    return float(np.min(cosines))


def _is_sound(models: Models, encoder: Encoder) -> bool:
    try:
        models.checked(encoder)
    except Refused:
        return False
    return True


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
