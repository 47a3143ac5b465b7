"""Two encoders, each with its fitted head: a fast one, and an accurate one for what that leaves in doubt."""

from pathlib import Path
from typing import NamedTuple

from ...encoders import whisper
from ...encoders.models import Encoder, Models
from ...memory import Features
from ...percepts import Sound
from ...weights import load_weights
from .sounds import packed


class Stage(NamedTuple):
    encoder: Encoder
    width: int  # of the encoder's frames
    weights: Path

    def warm_up(self, models: Models) -> None:
        models.session(self.encoder)
        load_weights(self.weights)

    def encode(self, models: Models, sound: Sound) -> tuple[Features, float]:
        """The frames, and the log odds that they are speech."""
        return packed(whisper.layers(models, self.encoder, sound), load_weights(self.weights))


FAST = Stage(whisper.BASE, 3 * 512, Path(__file__).with_name("fast.safetensors"))
ACCURATE = Stage(whisper.SMALL, 3 * 768, Path(__file__).with_name("accurate.safetensors"))
STAGES = FAST, ACCURATE
