"""The learner and the store, kept in step. Only the worker calls it; any thread may read its plain attributes."""

import logging
import sqlite3
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ...learner import media, names
from ...learner.errors import Refused
from ...learner.learner import Described, Learner, turn
from ...learner.lexicon import DENIED, Change
from ...learner.memory import Features, Ranking
from ...learner.sentences.naming import Named, Said
from ...learner.sentences.utterance import Utterance
from ...learner.speech.phonemes import spell
from ..runtime import replies
from ..runtime.events import Events
from . import history, records
from .features import FeatureCache
from .guesses import Guesses
from .store import Store

log = logging.getLogger(__name__)

CANDIDATES = 5
JOINING = ("merge", "teach", "correct")  # a word that ends in one of these has become part of another


@dataclass
class Edit:
    """A change in the making. With a `summary`, it goes into the history for `undo`."""

    change: Change
    database: sqlite3.Connection
    summary: str = ""
    joins: bool = False
    recut: dict[int, Features] = field(default_factory=dict)  # lessons of whose recording another part is the name


class Vocabulary:
    def __init__(self, store: Store, learner: Learner, events: Events) -> None:
        self.store = store
        self.learner = learner
        self.features = FeatureCache(store, learner)
        self.guesses = Guesses(store, learner)
        self._late_cuts: dict[int, int] = {}
        self.rows: dict[int, records.WordRow] = {}
        self.lesson_count = 0
        self.generation = 0  # rises when the store is changed behind the learner's back
        self._events, self._identity = events, object()
        learner.lesson_ids, learner.word_ids = store.ids.stream("lesson"), store.ids.stream("word")

    @property
    def state(self) -> Hashable:
        """Answers may be cached by it. It changes with the lessons, and with the engine."""
        return self._identity, self.store.revision

    def load(self) -> Iterator[tuple[int, int]]:
        """Teach the empty learner every stored lesson, yielding (done, total) while features are made again."""
        with self.store.reading() as database:
            entries, self.rows = records.read_entries(database), records.read_words(database)
            self.learner.rejections = records.read_rejections(database)
            self.learner.guesses, self._late_cuts = records.read_guesses(database), records.read_late_cuts(database)
        records.check_words(entries, self.rows)
        described: dict[int, Described] = {}
        yield from self.features.fill(list(entries), described)
        for lesson in sorted(entries, key=lambda lesson: turn(entries[lesson])):
            self.learner.put(lesson, entries[lesson], described[lesson])
            self.store.beat()
        for word, row in self.rows.items():
            self.learner.lexicon.call(word, row.names)
        self.lesson_count = len(self.learner.lexicon.entries)

    def catch_up(self, action: str, summary: str) -> Iterator[None]:
        """Read the store on this thread, and give the steps by which the worker makes the learner agree with it."""
        with self.store.reading() as database:
            entries, rows = records.read_entries(database), records.read_words(database)
            rejections = records.read_rejections(database)
            guesses, late_cuts = records.read_guesses(database), records.read_late_cuts(database)
        learner, lexicon = self.learner, self.learner.lexicon
        due = {i: entries.get(i) for i in {*entries, *lexicon.entries, *lexicon.denials}}
        # Counter-examples go last, for one may have been dropped on the way with a word that has come back.
        order = sorted(due, key=lambda i: ((entry := due[i]) is not None and entry.by == DENIED, turn(entry), i))

        def steps() -> Iterator[None]:
            self.generation += 1
            self.rows = rows | self.rows  # so that either set of words can be an answer meanwhile
            for lesson in order:
                if lexicon.get(lesson) != (entry := due[lesson]):
                    described: dict[int, Described] = {}
                    if entry and lesson not in learner.described:
                        list(self.features.fill([lesson], described))
                    learner.put(lesson, entry, described.get(lesson))
                if entry and late_cuts.get(lesson) != self._late_cuts.get(lesson):
                    learner.rehear(lesson, learner.matcher.describe_taught(self.said(lesson).name))
                yield
            for word, row in rows.items():
                if lexicon.names(word) != row.names:
                    lexicon.call(word, row.names)
            self.rows, learner.rejections = rows, rejections
            self.learner.guesses, self._late_cuts = guesses, late_cuts
            self.store.revision = self.store.ids.take("change")  # answers are cached by it, even if the disk is full
            with suppress(Refused), self.store.writing() as database:
                for word in [word for word, row in rows.items() if not row.names and row.phonemes is None]:
                    rows[word] = self._row(word, database) or rows[word]
                    records.write_word(database, word, rows[word])
            self._announce(action, summary)

        return steps()

    @contextmanager
    def changing(self, action: str) -> Iterator[Edit]:
        """What the block does to the learner is committed whole, or taken back whole."""
        with self.learner.changing() as change, self.store.writing() as database:
            edit = Edit(change, database, joins=action in JOINING)
            yield edit
            for lesson, (_, entry) in change.entries.items():
                records.write_entry(database, lesson, entry)
            if action == "undo":
                self._uncut(edit)
            for lesson, sound in edit.recut.items():
                self.features.write(database, lesson, self.learner.described[lesson]._replace(sound=sound))
            recut = {self.learner.lexicon.entries[lesson].word for lesson in edit.recut}
            rows = {word: self._row(word, database, word in recut) for word in change.words | recut}
            for word, row in rows.items():
                records.write_word(database, word, row)
                if row is None or word not in self.rows:
                    records.write_former_word(database, word, None if row else self._former(word, edit))
                self.store.beat()
            if edit.summary:
                lapsed = history.record(database, action, edit.summary, change)
                records.delete_lessons(database, lapsed - self.store.pinned)
            late_cuts = records.read_late_cuts(database) if edit.recut else self._late_cuts
        self._late_cuts = late_cuts
        for lesson, sound in edit.recut.items():
            self.learner.rehear(lesson, sound)
        for word, row in rows.items():
            self.rows.pop(word, None)
            if row:
                self.rows[word] = row
        self._announce(action, edit.summary)

    def store_lesson(self, edit: Edit, number: int, word: int, lesson: records.Lesson, described: Described) -> None:
        """With its features. A counter-example's `word` is negated."""
        records.write_lesson(edit.database, number, word, lesson)
        self.features.write(edit.database, number, described)

    def said(self, lesson: int) -> Said:
        """Of a lesson that has a recording."""
        stored = self.store.lesson(lesson)
        return Said(*(media.read_sound(file) for file in (stored.recording, stored.utterance) if file))

    def note(self, edit: Edit, lesson: int, named: Named) -> None:
        """Keep what a spoken lesson has shown: how it might be spelt, and where the names lie in earlier ones."""
        lexicon = self.learner.lexicon
        if self.guesses.wanted and not lexicon.names(lexicon.entries[lesson].word):
            self.guesses.write(edit.database, lesson, named.spelling)
        for earlier, cut in named.earlier.items():
            if earlier in lexicon.entries:  # a correction may just have replaced it
                records.write_cut(edit.database, earlier, media.flac(cut.name.sound), lesson)
                self.guesses.write(edit.database, earlier, cut.spelling)
                edit.recut[earlier] = cut.name.as_lesson

    def unguessed(self) -> int | None:
        """An example that still wants a guess at its spelling. Any thread may ask."""
        examples = (row.example for row in list(self.rows.values()) if not row.names) if self.guesses.wanted else ()
        return next((lesson for lesson in examples if lesson not in self.learner.guesses), None)

    def _uncut(self, edit: Edit) -> None:
        """Undoing a lesson takes back the cuts that it led to."""
        lexicon = self.learner.lexicon
        for lesson, shown_by in self._late_cuts.items():
            undone = shown_by in edit.change.entries and not lexicon.get(shown_by)
            if undone and lexicon.get(lesson) and (sound := self.said(lesson).utterance) is not None:
                records.write_cut(edit.database, lesson, None)
                whole = Utterance(self.learner.matcher.setup.models, sound)
                self.guesses.write(edit.database, lesson, whole.transcript.spelling())
                edit.recut[lesson] = self.learner.matcher.describe_taught(sound)

    def _announce(self, action: str, summary: str) -> None:
        self.lesson_count = len(self.learner.lexicon.entries)
        # Names stay out of the log, where no purge could reach them.
        log.info("%s (words: %d, lessons: %d)", action, len(self.rows), self.lesson_count, extra={"ACTION": action})
        self._events.publish("changed", action=action, summary=summary, revision=self.store.revision)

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
        name, guess = (called[0], None) if called else (None, self.learner.guesses.get(example) or None)
        return replies.Word(id=word, name=name, example=example, aliases=called[1:], phonemes=phonemes, guess=guess)

    def answer(self, ranking: Ranking) -> replies.Word | None:
        return None if ranking.answer is None else self.word(ranking.answer)

    def verdict(self, ranking: Ranking) -> replies.Verdict:
        best = zip(ranking.words[:CANDIDATES].tolist(), ranking.scores.tolist(), strict=False)
        candidates = [replies.Candidate(word=self.word(word), score=score) for word, score in best]
        answer, close = self.answer(ranking), [self.word(word) for word in ranking.close]
        return replies.Verdict(answer=answer, confidence=ranking.confidence, candidates=candidates, close=close)

    def listing(self) -> replies.Words:
        lexicon = self.learner.lexicon
        listed = [
            replies.ListedWord(
                **vars(self.word(word)), lessons=lexicon.lessons(word), counterexamples=lexicon.counterexamples(word)
            )
            for word in lexicon
        ]
        return replies.Words(words=listed)

    def label(self, word: int) -> str:
        """How a summary speaks of a word, even in the middle of a change."""
        called = self.learner.lexicon.names(word)
        return f'"{called[0]}"' if called else f"word {word}"

    def _former(self, word: int, edit: Edit) -> records.FormerWord:
        went = {new.word for old, new in edit.change.entries.values() if old and new and old.word == word}
        heir = went.pop() if edit.joins and len(went) == 1 else None
        return records.FormerWord(self.rows[word].names if word in self.rows else (), heir)

    def _row(self, word: int, database: sqlite3.Connection, recut: bool = False) -> records.WordRow | None:
        if word not in self.learner.lexicon:
            return None
        called, example, old = self.learner.lexicon.names(word), self.learner.example(word), self.rows.get(word)
        if called:
            return records.WordRow(called, example, None)
        if old and old.example == example and old.phonemes is not None and not recut:
            return records.WordRow((), example, old.phonemes)
        lesson = records.read_lesson(database, example)
        sound = lesson.sound() if lesson else None
        return records.WordRow((), example, None if sound is None else spell(sound))
