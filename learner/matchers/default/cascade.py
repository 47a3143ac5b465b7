"""Two encoders, each with its fitted head: a fast one, and an accurate one for what that leaves in doubt."""

from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...encoders import whisper
from ...encoders.models import Encoder, Models
from ...encoders.whisper_decoder import Decoder
from ...memory import Features
from ...percepts import RATE, Array, Sound
from ...speech.transcript import Transcript
from ...speech.word import not_a_word
from ...weights import load_weights, thresholds
from .sounds import Packed, packed, with_transcript
from .vtln import voice_scales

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


class Voice:
    """A recording with its voice lowered by some scale. Each encoder hears it only when asked, and only once."""

    def __init__(self, models: Models, sound: Sound, scale: float) -> None:
        self._layers = partial(whisper.layers, models, sound=sound, scale=scale)

    @cached_property
    def layers(self) -> Array:
        return self._layers(FAST.encoder)

    @cached_property
    def by_fast(self) -> Packed:
        return packed(self.layers, load_weights(FAST.weights))

    @cached_property
    def by_accurate(self) -> Packed:
        return packed(self._layers(ACCURATE.encoder), load_weights(ACCURATE.weights))

    @property
    def fast(self) -> Features:
        return self.by_fast.features

    @property
    def both(self) -> Features:
        return np.hstack([self.fast, self.by_accurate.features])


class Encoded:
    """A recording, and what the encoders and the decoder have made of it so far."""

    def __init__(self, models: Models, sound: Sound) -> None:
        self.models, self.sound = models, sound
        self._natural = Voice(models, sound, 1)

    @cached_property
    def voices(self) -> list[Voice]:
        """One for most adults, and two for a voice that may be a child's. The likelier is first."""
        natural = self._natural
        scales = voice_scales(natural.layers) if natural.by_fast.wordness > 0 else [1]
        return [natural if scale == 1 else Voice(self.models, self.sound, scale) for scale in scales]

    @property
    def layers(self) -> Array:
        return self.voices[0].layers

    @property
    def fast(self) -> Features:
        return self.voices[0].fast

    @property
    def both(self) -> Features:
        return self.voices[0].both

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
        fast = self._natural.by_fast.wordness
        return fast, (fast + self._natural.by_accurate.wordness) / 2

    def require_speech(self) -> None:
        """The accurate stage is asked only if the fast one is in doubt."""
        plainly, least = thresholds("hearing")["wordness"]
        in_doubt = len(self.sound) <= LONGEST_JUDGED_S * RATE and self._natural.by_fast.wordness <= plainly
        if in_doubt and self.wordness[1] < least:
            raise not_a_word("only a sound such as a cough or a knock")
