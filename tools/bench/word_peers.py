"""What a user could pick instead: local-wake for recorded words, and a transcript for typed names."""

import re
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.utils import default_process

from ...learner.encoders.whisper import BASE
from ...learner.memory import Features, Memory, Ranking, Setup
from ...learner.percepts import RATE, Sound

PADDING = RATE // 2
DIGITS = "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"


class LocalWake(Memory[Sound]):
    """Its own features and distance, with one comparison for each stored recording, as in `lwake listen`."""

    version = "local-wake"

    def __init__(self, setup: Setup) -> None:
        from lwake import features

        super().__init__(setup)
        self._lwake = features
        self._lessons: dict[int, tuple[int, Features]] = {}

    def warm_up(self) -> None:
        features = self.describe(np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32))
        self._lwake.dtw_cosine_normalized_distance(features, features)

    def describe(self, percept: Sound) -> Features:
        return self._lwake.extract_embedding_features(y=np.pad(percept, PADDING))

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._lessons[lesson] = word, features

    def forget(self, lesson: int) -> None:
        del self._lessons[lesson]

    def rank(self, features: Features) -> Ranking:
        """The scores only put the words in order; they are not chances."""
        nearest: dict[int, float] = {}
        for word, stored in self._lessons.values():
            distance = self._lwake.dtw_cosine_normalized_distance(features, stored)
            nearest[word] = min(distance, nearest.get(word, np.inf))
        return Ranking.of(list(nearest), np.exp(-np.array(list(nearest.values()))), known=True)


class Transcriber:
    """Whisper-base on CTranslate2, in int8 and with no beam, told that the speech is English."""

    def __init__(self, setup: Setup) -> None:
        from ctranslate2.converters import TransformersConverter
        from faster_whisper import WhisperModel

        with TemporaryDirectory() as folder:
            converter = TransformersConverter(BASE.repository, copy_files=["tokenizer.json"], revision=BASE.revision)
            converter.convert(folder, quantization="int8", force=True)
            self._model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=setup.models.threads)

    def transcribe(self, sound: Sound) -> str:
        options = {"beam_size": 1, "temperature": 0, "without_timestamps": True, "max_new_tokens": 24}
        return "".join(segment.text for segment in self._model.transcribe(sound, "en", **options)[0])

    def match(self, text: str, names: list[str]) -> str:
        text = re.sub(r"\b\d\b", lambda digit: DIGITS[int(digit[0])], text)
        return max(names, key=partial(ratio, text, processor=default_process))
