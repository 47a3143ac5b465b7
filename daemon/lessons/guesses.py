"""How the recordings of unnamed words would be spelt. They are cached among the features, and go with their lesson."""

import sqlite3
from contextlib import suppress

from ...learner.errors import Refused
from ...learner.learner import Learner
from ...learner.matchers.default import DefaultMatcher
from ...learner.names import MAX_NAME
from ...learner.sentences.utterance import Utterance
from . import records
from .store import Store


class Guesses:
    def __init__(self, store: Store, learner: Learner) -> None:
        self._store, self._learner = store, learner
        self.wanted = isinstance(learner.matcher, DefaultMatcher)  # the others need no Whisper, and shall not load it

    def write(self, database: sqlite3.Connection, lesson: int, spelling: str) -> None:
        self._learner.guesses[lesson] = spelling = spelling[:MAX_NAME]
        records.write_guess(database, lesson, spelling)

    def make(self, lesson: int) -> None:
        """For a lesson that was imported, or stored without one. It is not tried twice."""
        self._learner.guesses[lesson] = ""
        with suppress(Refused):  # the disk may be full
            if (sound := self._store.lesson(lesson).sound()) is not None:
                spelling = Utterance(self._learner.matcher.setup.models, sound).transcript.spelling()
                self._learner.guesses[lesson] = spelling
                with self._store.writing(changes_lessons=False) as database:
                    self.write(database, lesson, spelling)
