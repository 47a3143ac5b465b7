"""How likely Whisper takes a name to be before it has heard it.

It writes "four" more readily than "forward", though a person who has typed both may say either.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ..encoders import whisper
from ..encoders.models import Models
from ..encoders.whisper_decoder import Decoder, Text
from ..percepts import RATE, Array
from ..speech.transcript import opening
from ..speech.writing import languages_of, script


class Priors:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._known: dict[str, float] = {}

    def of(self, forms: Mapping[str, set[Text]]) -> Mapping[str, float]:
        """The log chance of each name, in any of its forms, as the transcript of half a second of hiss."""
        if new := {name: own for name, own in forms.items() if name not in self._known}:
            decoder = Decoder(self._models, self._hiss)
            starts = {name: opening(next(iter(languages_of(script(name))), "en")) for name in new}
            decoder.run([starts[name] + form[:-1] for name, own in new.items() for form in own])
            for name, own in new.items():
                chances = [decoder.log_chance(starts[name], form) for form in own]
                self._known[name] = float(np.logaddexp.reduce(chances))
        return self._known

    @cached_property
    def _hiss(self) -> Array:
        sound = np.random.default_rng(0).normal(0, 0.1, RATE // 2).astype(np.float32)
        return whisper.layers(self._models, whisper.BASE, sound)
