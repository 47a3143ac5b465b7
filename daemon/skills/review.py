"""How well each word is known, found by trials on a scratch engine. The robot's own engine is never touched.

The trials use only what every engine offers: `learn`, `forget` and `rank`. Each is a generator that yields after a call
to the engine, and runs on the worker in short slices, so a command waits for one slice at most.
"""

import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from ...learner.engines.base import Engine
from ...learner.errors import Refused
from ...learner.memory import Features
from ...learner.registry import make_engine
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..runtime.caller import Caller

SLICE_S = 0.005
TRIAL_S = 10.0  # of the processor, for learning the lessons, and again for holding them out
LIKENESS_S = 2.0
CURVE_AT = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)  # lessons per word
CURVE_TRIES = 100
MOST_HELD_OUT = 20  # of one word's lessons
MOST_COMPARED = 200  # likewise
RIVAL_CHANCE = 0.25  # an "I don't know" that leans this far towards another word is a confusion too


class DescribedLesson(NamedTuple):
    id: int
    word: int
    look: Features


class CurveTally(NamedTuple):
    lessons_per_word: int
    tried: int
    right: int


@dataclass
class Record:
    """How one word's lessons fared when each was held out."""

    tried: int = 0
    missed: list[int] = field(default_factory=list)
    rivals: Counter[int] = field(default_factory=Counter)


@dataclass
class Findings:
    revision: int = 0
    learned: dict[int, list[DescribedLesson]] = field(default_factory=dict)
    curve: list[CurveTally] = field(default_factory=list)
    records: dict[int, Record] = field(default_factory=dict)
    complete: bool = False  # or else the time ran out


def learn_in_rounds(engine: Engine, words: Sequence[Sequence[DescribedLesson]], findings: Findings) -> Iterator[None]:
    """Learn every word's first lesson, then every word's second, and so on, testing on those still to come."""
    for depth, lessons in enumerate(_rounds(words), 1):
        for lesson in lessons:
            engine.learn(*lesson)
            findings.learned.setdefault(lesson.word, []).append(lesson)
            yield
        if depth in CURVE_AT and (unseen := [lesson for word in words for lesson in word[depth:]]):
            tried, right = Random(0).sample(unseen, min(len(unseen), CURVE_TRIES)), 0
            for lesson in tried:
                right += engine.rank(lesson.look).answer == lesson.word
                yield
            findings.curve.append(CurveTally(depth, len(tried), right))


def hold_out(engine: Engine, findings: Findings) -> Iterator[None]:
    """Leave one out, newest first and a word at a time, so that all words are tried before any is tried twice."""
    newest = [lessons[::-1][:MOST_HELD_OUT] for lessons in findings.learned.values() if len(lessons) > 1]
    for lessons in _rounds(newest[::-1]):
        for lesson in lessons:
            engine.forget(lesson.id)
            yield
            ranking, record = engine.rank(lesson.look), findings.records.setdefault(lesson.word, Record())
            record.tried += 1
            if ranking.answer != lesson.word:
                record.missed.append(lesson.id)
                rival = ranking.first
                if rival is not None and rival != lesson.word and (ranking.known or ranking.confidence > RIVAL_CHANCE):
                    record.rivals[rival] += 1
            yield
            engine.learn(*lesson)
            yield


def set_apart(engine: Engine, words: Sequence[Sequence[DescribedLesson]]) -> Iterator[None]:
    """Learn each lesson as a word of its own, so that the engine ranks lessons."""
    for lessons in _rounds([word[::-1][:MOST_COMPARED] for word in words]):
        for lesson in lessons:
            engine.learn(lesson.id, lesson.id, lesson.look)
            yield


def _rounds(words: Sequence[Sequence[DescribedLesson]]) -> Iterator[list[DescribedLesson]]:
    return ([lesson for lesson in lessons if lesson] for lessons in zip_longest(*words))


class Reviewer:
    """Called from the threads of requests."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._one_at_a_time = threading.Lock()
        self._last: tuple[Hashable, Findings] | None = None  # and for which state of which vocabulary

    def findings(self, caller: Caller) -> Findings:
        """For the lessons as they were when the trials began."""
        with self._one_at_a_time:
            state, revision = self._jobs.run(lambda vocabulary: (vocabulary.state, vocabulary.store.revision))
            if self._last is None or self._last[0] != state:
                findings = Findings(revision)
                engine, words = self._jobs.run(lambda known: _scratch(known, list(known.learner.lexicon)))
                learned = self._pace(learn_in_rounds(engine, list(words.values()), findings), TRIAL_S, caller)
                findings.complete = self._pace(hold_out(engine, findings), TRIAL_S, caller) and learned
                findings.learned = {}  # features must not outlive a purge
                self._last = state, findings
            return self._last[1]

    def nearest(self, look: Features, words: Sequence[int], caller: Caller) -> dict[int, list[int]]:
        """Each word's lessons, the most like `look` first."""
        engine, lessons = self._jobs.run(lambda known: _scratch(known, words))
        self._pace(set_apart(engine, list(lessons.values())), LIKENESS_S, caller)
        order = self._jobs.run(lambda _: engine.rank(look)).words.tolist()
        owner = {lesson.id: word for word, own in lessons.items() for lesson in own}
        return {word: [lesson for lesson in order if owner[lesson] == word] for word in lessons}

    def _pace(self, trial: Iterator[None], seconds: float, caller: Caller) -> bool:
        """Run a trial for at most this much of the processor's time, and say whether it ended."""

        def one_slice(_: Vocabulary) -> float | None:
            began = time.thread_time()
            for _step in trial:
                if (spent := time.thread_time() - began) > SLICE_S:
                    return spent
            return None

        while seconds > 0:
            if (spent := self._jobs.run(one_slice)) is None:
                return True
            seconds -= spent
            if caller.gone.wait(SLICE_S / 2):  # the rest lets requests reach the worker's queue
                raise Refused("cancelled", "the review was stopped, as its caller has gone")
        return False


def _scratch(vocabulary: Vocabulary, words: Sequence[int]) -> tuple[Engine, Mapping[int, list[DescribedLesson]]]:
    """An empty engine like the robot's, and the lessons of those words that still exist."""
    learner = vocabulary.learner
    lessons = {
        word: [
            DescribedLesson(lesson, word, learner.described[lesson].look) for lesson in learner.lexicon.lessons(word)
        ]
        for word in words
        if word in learner.lexicon
    }
    return make_engine(learner.engine_name, learner.engine.setup), lessons
