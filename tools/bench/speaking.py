"""Synthetic speech in voices that nothing was fitted on, and a learner that is taught as the daemon's is."""

import subprocess
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from ...learner.errors import Refused
from ...learner.learner import Described, Learner
from ...learner.media import read_sound
from ...learner.memory import Features, Ranking
from ...learner.percepts import RATE, Sound
from ...learner.sentences.listener import Listener
from ...learner.sentences.naming import NameFinder, Said
from ...learner.sentences.patterns import Patterns
from ...learner.sentences.utterance import Speech
from ..evaluate.measures import filed_right
from .objects import everyday
from .report import Trial

VOICES = "slt", "rms", "awb"  # flite's: an American woman and man, and a Scottish man


@cache
def say(text: str, voice: str, slowness: float = 1.1) -> Sound:
    line = ["flite", "-voice", voice, "--setf", f"duration_stretch={slowness}", "-t", text, "-o", "/dev/stdout"]
    try:
        return read_sound(subprocess.run(line, capture_output=True, check=True).stdout)
    except FileNotFoundError:
        raise Refused("no_peers", "the spoken benchmarks need flite; run `make bench`") from None


def joined(*parts: Sound | float) -> Sound:
    """A number is that many seconds of silence."""
    return np.concatenate([np.zeros(int(p * RATE)) if isinstance(p, float) else p for p in parts], dtype=np.float32)


def trimmed(sound: Sound) -> Sound:
    loud = np.flatnonzero(np.abs(sound) > 0.04 * np.abs(sound).max())
    return sound[max(0, loud[0] - RATE // 50) : loud[-1] + RATE // 50]


def chunks(stream: Sound) -> Iterator[Sound]:
    return (stream[start : start + RATE // 10] for start in range(0, len(stream), RATE // 10))


class Student:
    """It is taught words by their spelling or by voice, each of one category of everyday150."""

    def __init__(self, trial: Trial) -> None:
        self.listener: Listener = trial.kept.setdefault("listener", Listener(trial.setup.models, Patterns()))
        self.learner, self._trial = Learner(trial.setup), trial
        self.truths: dict[int, str] = {}  # by lesson
        self._said: dict[int, Said] = {}
        self._names = NameFinder(self.listener)

    def type(self, name: str) -> None:
        self.truths[self.learner.teach(Described(self._any_look), name).lesson] = name

    def teach(self, truth: str, sound: Sound, category: int, picture: int = 0) -> int | None:
        """The lesson, unless it is refused."""
        learner, look = self.learner, self._look(category, picture)
        try:
            named = self._names.find(learner, sound, look, self._said.__getitem__)
            lesson = learner.teach(Described(look, named.features(learner)), spelt=named.spelt).lesson
        except Refused:
            return None
        self.truths[lesson], self._said[lesson] = truth, Said(named.name.sound, named.utterance)
        learner.guesses[lesson] = named.spelling
        for earlier, cut in named.earlier.items():
            self._said[earlier] = Said(cut.name.sound, cut.utterance)
            learner.rehear(earlier, cut.name.as_lesson)
            learner.guesses[earlier] = cut.spelling
        return lesson

    def utterance(self, sound: Sound) -> Speech:
        """So that several students can be asked, for the cost of one hearing."""
        try:
            return self.listener.utterance(sound)
        except Refused:
            return sound

    def hear(self, said: Speech) -> Ranking:
        try:
            return self.listener.hear(self.learner, said)
        except Refused:
            return Ranking()

    def answer(self, said: Speech) -> str | None:
        return self.truth(self.hear(said).answer)

    def truth(self, word: int | None) -> str | None:
        """What the word's first lesson was of."""
        return None if word is None else self.truths[self.learner.lexicon.lessons(word)[0]]

    def word(self, lesson: int | None) -> int | None:
        return None if lesson is None else self.learner.lexicon.entries[lesson].word

    def filed(self, lessons: list[int | None], truths: list[str]) -> list[bool]:
        """As many are true as there are lessons that are filed right."""
        right = round(len(lessons) * filed_right(truths, list(map(self.word, lessons))))
        return [place < right for place in range(len(lessons))]

    @cached_property
    def _any_look(self) -> Features:
        return self._look(0, 0)

    def _look(self, category: int, picture: int) -> Features:
        pictures = everyday(self._trial)
        categories = list(pictures.files.values())
        looks = pictures.features(categories[-1 - category % len(categories)][picture])
        assert looks is not None
        return looks[0]
