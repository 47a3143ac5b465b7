"""The learner and the store, kept in step. Only the worker calls it; any thread may read its plain attributes."""

from __future__ import annotations

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...learner import names
from ...learner.errors import Refused
from ...learner.hearing.phonemes import spell
from ...learner.learner import Described, Learner
from ...learner.lexicon import Change
from ...learner.memory import Ranking
from .. import replies
from ..events import Events
from . import records
from .features import FeatureCache
from .store import Store

log = logging.getLogger(__name__)

CANDIDATES = 5


@dataclass
class Edit:
    """A change in the making. With a `summary`, it goes into the history for `undo`."""

    change: Change
    database: sqlite3.Connection
    summary: str = ""


class Vocabulary:
    def __init__(self, store: Store, learner: Learner, events: Events) -> None:
        self.store = store
        self.learner = learner
        self.features = FeatureCache(store, learner)
        self.rows: dict[int, records.WordRow] = {}
        self.lesson_count = 0
        self._events = events
        learner.lesson_ids, learner.word_ids = store.ids.stream("lesson"), store.ids.stream("word")

    def load(self) -> Iterator[tuple[int, int]]:
        """Teach the empty learner every stored lesson, yielding (done, total) while features are made again."""
        with self.store.reading() as database:
            entries, self.rows = records.read_entries(database), records.read_words(database)
        records.check_words(entries, self.rows)
        described: dict[int, Described] = {}
        yield from self.features.fill(list(entries), described)
        for lesson, entry in entries.items():
            self.learner.put(lesson, entry, described[lesson])
            self.store.beat()
        for word, row in self.rows.items():
            self.learner.lexicon.call(word, row.names)
        self.lesson_count = len(entries)

    @contextmanager
    def changing(self, action: str) -> Iterator[Edit]:
        """What the block does to the learner is committed whole, or taken back whole."""
        with self.learner.changing() as change, self.store.writing() as database:
            edit = Edit(change, database)
            yield edit
            for lesson, (_, entry) in change.entries.items():
                records.write_entry(database, lesson, entry)
            rows = {word: self._row(word, database) for word in change.words}
            for word, row in rows.items():
                records.write_word(database, word, row)
                self.store.beat()
            if edit.summary:
                records.write_step(database, action, edit.summary, change)
                self.store.trim_history(database)
        for word, row in rows.items():
            self.rows.pop(word, None)
            if row:
                self.rows[word] = row
        self.lesson_count = len(self.learner.lexicon.entries)
        # Names stay out of the log, where no purge could reach them.
        log.info("%s (words: %d, lessons: %d)", action, len(self.rows), self.lesson_count, extra={"ACTION": action})
        self._events.publish("changed", action=action, summary=edit.summary, revision=self.store.revision)

    def resolve(self, name: str | None, word: int | None) -> int:
        """The id of a word that must exist."""
        if (name is None) == (word is None):
            raise Refused("bad_request", "give the word either by its typed name or by its id")
        if word is None:
            word = self.learner.lexicon.named(names.clean(name or ""))
        if word is None:
            raise Refused("unknown_word", f'no word is called "{name}"; teach it first, or see `showtell words`')
        self.learner.lexicon.lessons(word)
        return word

    def word(self, word: int) -> replies.Word:
        called, example, phonemes = self.rows[word]
        name = called[0] if called else None
        return replies.Word(id=word, name=name, example=example, aliases=called[1:], phonemes=phonemes)

    def answer(self, ranking: Ranking) -> replies.Word | None:
        return None if ranking.answer is None else self.word(ranking.answer)

    def verdict(self, ranking: Ranking) -> replies.Verdict:
        best = zip(ranking.words[:CANDIDATES].tolist(), ranking.scores.tolist(), strict=False)
        candidates = [replies.Candidate(word=self.word(word), score=score) for word, score in best]
        return replies.Verdict(answer=self.answer(ranking), confidence=ranking.confidence, candidates=candidates)

    def listing(self) -> replies.Words:
        lexicon = self.learner.lexicon
        listed = [replies.ListedWord(**vars(self.word(word)), lessons=lexicon.lessons(word)) for word in lexicon]
        return replies.Words(words=listed)

    def label(self, word: int) -> str:
        """How a summary speaks of a word, even in the middle of a change."""
        called = self.learner.lexicon.names(word)
        return f'"{called[0]}"' if called else f"word {word}"

    def _row(self, word: int, database: sqlite3.Connection) -> records.WordRow | None:
        if word not in self.learner.lexicon:
            return None
        called, example, old = self.learner.lexicon.names(word), self.learner.example(word), self.rows.get(word)
        if called:
            return records.WordRow(called, example, None)
        if old and old.example == example and old.phonemes is not None:
            return records.WordRow((), example, old.phonemes)
        lesson = records.read_lesson(database, example)
        sound = lesson.sound() if lesson else None
        return records.WordRow((), example, None if sound is None else spell(sound))
