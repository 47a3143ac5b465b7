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


class _Hearing(NamedTuple):
    layers: Array
    features: Features
    wordness: float
    scale: float  # by which the voice was lowered


class Encoded:
    """A recording, which each encoder hears only when that is asked for, and only once."""

    def __init__(self, models: Models, sound: Sound) -> None:
        self.models, self.sound = models, sound

    @property
    def layers(self) -> Array:
        return self._first.layers

    @property
    def fast(self) -> Features:
        return self._first.features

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

    def as_new_lesson(self) -> Features:
        """Refuses what is no speech. A stored lesson is never judged again."""
        self.require_speech()
        return self.as_lesson

    @property
    def wordness(self) -> tuple[float, float]:
        """The log odds that it is speech: by the fast stage, and by both."""
        return self._first.wordness, (self._first.wordness + self._accurate[1]) / 2

    def require_speech(self) -> None:
        next(self.hearings())

    def hearings(self) -> Iterator[Features]:
        """What the fast stage hears, if it is sure that this is speech; then what both do. Refuses other sounds."""
        plainly, least = thresholds("hearing")["wordness"]
        if self._first.wordness > plainly or len(self.sound) > LONGEST_JUDGED_S * RATE:
            yield self.fast
        elif self.wordness[1] < least:
            raise not_a_word("only a sound such as a cough or a knock")
        yield self.both

    @cached_property
    def _first(self) -> _Hearing:
        """By the fast stage, which hears a high voice again, lowered. Whether it is speech is judged as it came."""
        layers = whisper.layers(self.models, FAST.encoder, self.sound)
        features, wordness = packed(layers, load_weights(FAST.weights))
        if (scale := voice_scale(layers) if wordness > 0 else 1) != 1:
            layers = whisper.layers(self.models, FAST.encoder, self.sound, scale)
            features = packed(layers, load_weights(FAST.weights))[0]
        return _Hearing(layers, features, wordness, scale)

    @cached_property
    def _accurate(self) -> tuple[Features, float]:
        layers = whisper.layers(self.models, ACCURATE.encoder, self.sound, self._first.scale)
        return packed(layers, load_weights(ACCURATE.weights))
