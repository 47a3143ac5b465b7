"""Two encoders, each with its fitted head: a fast one, and an accurate one for what that leaves in doubt."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...encoders import whisper
from ...encoders.models import Encoder, Models
from ...encoders.whisper_decoder import Decoder
from ...memory import Features
from ...percepts import RATE, Sound
from ...speech.transcript import Transcript
from ...speech.word import not_a_word
from ...weights import load_weights, thresholds
from .sounds import packed, with_transcript
from .vtln import voice_scale
from .warp import Array

LONGEST_JUDGED_S = 4  # the heads were fitted on words, and cannot say whether anything longer is speech


class Stage(NamedTuple):
    encoder: Encoder
    width: int  # of the encoder's frames
    weights: Path

    def warm_up(self, models: Models) -> None:
        models.session(self.encoder)
        load_weights(self.weights)


FAST = Stage(whisper.BASE, 3 * 512, Path(__file__).with_name("fast.safetensors"))
ACCURATE = Stage(whisper.SMALL, 3 * 768, Path(__file__).with_name("accurate.safetensors"))
STAGES = FAST, ACCURATE


class Encoded:
    """A recording, which each encoder hears only when that is asked for, and only once."""

    def __init__(self, models: Models, sound: Sound) -> None:
        self.models, self.sound = models, sound

    @property
    def layers(self) -> Array:
        return self._normalised[0]

    @property
    def fast(self) -> Features:
        return self._fast[0]

    @property
    def both(self) -> Features:
        return np.hstack([self.fast, self._accurate[0]])

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript(Decoder(self.models, self.layers))

    @cached_property
    def as_lesson(self) -> Features:
        written = self.transcript
        sureness = written.languages[written.language] + written.log_chance(0, len(written))
        return with_transcript(self.both, written.text, sureness)

    @property
    def wordness(self) -> tuple[float, float]:
        """The log odds that it is speech: by the fast stage, and by both."""
        return self._fast[1], (self._fast[1] + self._accurate[1]) / 2

    def require_speech(self) -> None:
        next(self.hearings())

    def hearings(self) -> Iterator[Features]:
        """What the fast stage hears, if it is sure that this is speech; then what both do. Refuses other sounds."""
        plainly, least = thresholds("hearing")["wordness"]
        if self._fast[1] > plainly or len(self.sound) > LONGEST_JUDGED_S * RATE:
            yield self.fast
        elif self.wordness[1] < least:
            raise not_a_word("only a sound such as a cough or a knock")
        yield self.both

    @cached_property
    def _normalised(self) -> tuple[Array, float]:
        """The fast encoder's frames, and the scale by which a high voice has been lowered."""
        layers = whisper.layers(self.models, FAST.encoder, self.sound)
        scale = voice_scale(layers)
        return layers if scale == 1 else whisper.layers(self.models, FAST.encoder, self.sound, scale), scale

    @cached_property
    def _fast(self) -> tuple[Features, float]:
        return packed(self.layers, load_weights(FAST.weights))

    @cached_property
    def _accurate(self) -> tuple[Features, float]:
        layers = whisper.layers(self.models, ACCURATE.encoder, self.sound, self._normalised[1])
        return packed(layers, load_weights(ACCURATE.weights))
