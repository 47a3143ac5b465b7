"""Two encoders, each with its fitted head: a quick one, and a keen one for what that leaves in doubt."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from ...encoders import whisper
from ...encoders.models import Encoder, Models
from ...memory import Features
from ...percepts import Sound
from .sounds import packed


class Ear(NamedTuple):
    encoder: Encoder
    width: int  # of the encoder's frames
    weights: Path

    def warm_up(self, models: Models) -> None:
        models.session(self.encoder)
        fitted(self.weights)

    def listen(self, models: Models, sound: Sound) -> tuple[Features, float]:
        """The frames, and the log odds that they are speech."""
        return packed(whisper.layers(models, self.encoder, sound), fitted(self.weights))


QUICK = Ear(whisper.BASE, 3 * 512, Path(__file__).with_name("quick.safetensors"))
KEEN = Ear(whisper.SMALL, 3 * 768, Path(__file__).with_name("keen.safetensors"))
EARS = QUICK, KEEN


@cache
def fitted(path: Path) -> Mapping[str, Any]:
    return {name: array.astype(np.float32) for name, array in load_file(path).items()}
