"""The learning that the daemon and every evaluation share: an engine, a word matcher and the lexicon, kept in step."""

import heapq
import itertools
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from . import names
from .errors import Refused
from .lexicon import DENIED, PERSON, Change, Entry, Lexicon
from .matchers.base import Filing
from .memory import Features, Ranking, Setup
from .percepts import Sighting, Sound
from .registry import make_engine, make_matcher

LESSON_SIDE = 512  # a lesson's picture is kept at most this long
SPELLING = "spelling"  # filed a recording by how it is written. No matcher moves it, as none can read


class Described(NamedTuple):
    """A lesson's features. It has no sound if its name was only typed."""

    look: Features
    sound: Features | None = None


@dataclass(frozen=True)
class FiledLesson:
    lesson: int
    word: int
    new_word: bool
    unsure: tuple[int, ...]


def turn(entry: Entry | None) -> int:
    """The order in which to put many: lessons arrive, then counter-examples, and then what goes is dropped.

    So a word which loses one lesson and regains another keeps its name and its counter-examples throughout.
    """
    return 2 if entry is None else int(entry.by == DENIED)


class Learner:
    """To ask, use `engine.recognise(sighting)`; to hear, `matcher.recognise(sound)`."""

    def __init__(self, setup: Setup, engine: str = "default", matcher: str | None = None) -> None:
        self.engine_name = engine
        self.engine = make_engine(engine, setup)
        self.matcher_name = matcher or self.engine.matcher
        self.matcher = make_matcher(self.matcher_name, replace(setup, options={}))
        self.lexicon = Lexicon()
        self.described: dict[int, Described] = {}
        self.lesson_ids: Iterator[int] = itertools.count(1)
        self.word_ids: Iterator[int] = itertools.count(1)
        self.rejections: dict[int, int] = {}  # for each correction, the answer that it said was wrong
        self.guesses: dict[int, str] = {}  # how each lesson's recording might be spelt
        self.unrecorded: set[int] = set()  # the words that have no recording
        self._recorded: dict[int, set[int]] = {}
        self._examples: dict[int, int] = {}
        self._dropped: dict[int, Described] = {}

    def warm_up(self) -> None:
        for part in (self.engine, self.engine.segmenter, self.matcher):
            part.warm_up()

    def describe(self, sighting: Sighting, sound: Sound | None = None) -> Described:
        """`sound` is a word as `isolate_word` cuts it."""
        heard = None if sound is None else self.matcher.describe(sound)
        return Described(self.engine.describe(sighting.shrunk(LESSON_SIDE)), heard)

    def teach(
        self,
        described: Described,
        name: str | None = None,
        word: int | None = None,
        rejected: int | None = None,
        spelt: int | None = None,
    ) -> FiledLesson:
        """File a lesson under `word`, else the typed name, else its sound.

        A correction gives the `rejected` answer. `spelt` is a word whose spelling was heard.
        """
        name = None if name is None else names.clean(name)
        by = PERSON if name is not None or word is not None else self.matcher_name
        unsure: tuple[int, ...] = ()
        if word is not None:
            self.lexicon.lessons(word)
        elif name is not None:
            word = self.lexicon.named(name) or self.unnamed_match(described.sound, rejected)
        elif described.sound is None:
            raise Refused("no_name", "a lesson needs a typed name or a recording")
        else:
            filing = self._file(described, rejected)
            word, unsure = filing.word, filing.unsure
            taken = word is not None and (spelt not in self.unrecorded or (filing.clear and self.lexicon.names(word)))
            if spelt not in (None, rejected) and not taken:
                word, by, unsure = spelt, SPELLING, (word, *unsure) if word else unsure
        lesson, started = next(self.lesson_ids), None
        if word is None:
            word = started = next(self.word_ids)
        self.put(lesson, Entry(word, by), described)
        if rejected is not None:
            self.rejections[lesson] = rejected
        if name is not None and not self.lexicon.names(word):
            self.lexicon.call(word, (name,))
        made = {started} | (self._regroup(lesson) if described.sound is not None else set())
        word = self.lexicon.entries[lesson].word
        return FiledLesson(lesson, word, word in made, tuple(w for w in unsure if w != word and w in self.lexicon))

    def deny(self, look: Features, word: int) -> int:
        """Add a counter-example, and give its id."""
        self.lexicon.lessons(word)
        if not self.engine.takes_counterexamples:
            cure = "give the thing's right name instead"
            raise Refused("unsupported", f'the engine "{self.engine_name}" cannot learn what a thing is not; {cure}')
        lesson = next(self.lesson_ids)
        self.put(lesson, Entry(word, DENIED), Described(look))
        return lesson

    def clear_match(self, sound: Features | None, rejected: int | None = None) -> int | None:
        """The word that a recording clearly is, by its sound alone."""
        filing = Filing(None) if sound is None else self.matcher.file(sound, None, rejected)
        return filing.word if filing.clear else None

    def clear_word(self, sound: Sound) -> bool:
        return self.clear_match(self.matcher.describe(sound)) is not None

    def unnamed_match(self, sound: Features | None, rejected: int | None = None) -> int | None:
        word = self.clear_match(sound, rejected)
        return None if word is None or self.lexicon.names(word) else word

    def example(self, word: int) -> int:
        """The lesson with the word's most typical recording; its first lesson if it has none."""
        if word not in self._examples:
            lessons = self.lexicon.lessons(word)
            recorded = [lesson for lesson in lessons if self.described[lesson].sound is not None]
            self._examples[word] = self.matcher.typical(recorded) if len(recorded) > 1 else (recorded or lessons)[0]
        return self._examples[word]

    def put(self, lesson: int, entry: Entry | None, described: Described | None = None) -> None:
        """Add, move or drop one lesson or counter-example. A new one needs its features."""
        before = self.lexicon.get(lesson)
        if before and entry and before.word == entry.word:
            self.lexicon.put(lesson, entry)
            return
        if before and self.lexicon.is_last(lesson):
            for counterexample in self.lexicon.counterexamples(before.word):
                self.put(counterexample, None)
        self.lexicon.put(lesson, entry)
        if before:
            described = self.described.pop(lesson)
            if self.lexicon.journal is not None:
                self._dropped[lesson] = described
            self._examples.pop(before.word, None)
            (self.engine.forget_counterexample if before.by == DENIED else self.engine.forget)(lesson)
            if described.sound is not None:
                self.matcher.forget(lesson)
                self._recorded[before.word].remove(lesson)
            self._count(before.word)
        if entry:
            assert described is not None
            self.described[lesson] = described
            self._examples.pop(entry.word, None)
            learn = self.engine.learn_counterexample if entry.by == DENIED else self.engine.learn
            learn(lesson, entry.word, described.look)
            if described.sound is not None:
                self.matcher.learn(lesson, entry.word, described.sound)
                self._recorded.setdefault(entry.word, set()).add(lesson)
            self._count(entry.word)

    def recorded(self, most: int) -> list[int]:
        """The latest lessons that have a recording."""
        return heapq.nlargest(most, itertools.chain.from_iterable(self._recorded.values()))

    def rehear(self, lesson: int, sound: Features) -> None:
        """Give a lesson another cut of its recording."""
        self.matcher.forget(lesson)
        self.described[lesson] = self.described[lesson]._replace(sound=sound)
        self.matcher.learn(lesson, self.lexicon.entries[lesson].word, sound)

    def bequeath(self, word: int, heir: int) -> None:
        """Hand on the counter-examples of a word that is about to become part of another."""
        for lesson in self.lexicon.counterexamples(word):
            self.put(lesson, Entry(heir, DENIED))

    def settle(self, lessons: Iterable[int], word: int) -> None:
        """Put lessons under a word on a person's say-so. No matcher moves them again."""
        for lesson in lessons:
            self.put(lesson, Entry(word, PERSON))

    def revert(self, change: Change, dropped: Mapping[int, Described]) -> None:
        """Take a change back, except where a later one has overtaken it. `dropped` describes the lessons it removed."""
        renamed = {word: before for word, (before, after) in change.names.items() if self.lexicon.names(word) == after}
        due = {i: before for i, (before, after) in change.entries.items() if self.lexicon.get(i) == after}
        described = {i: self.described.get(i) or dropped.get(i) for i in due}  # counter-examples may go with a word
        for lesson in sorted(due, key=lambda lesson: (turn(due[lesson]), lesson)):
            entry = due[lesson]
            if not (entry and entry.by == DENIED and entry.word not in self.lexicon):
                self.put(lesson, entry, described[lesson])
        for word, called in renamed.items():
            if word in self.lexicon:
                self.lexicon.call(word, called)

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """Record what is done inside the block, and take it all back if the block fails."""
        change = self.lexicon.journal = Change()
        try:
            yield change
        except BaseException:
            self.lexicon.journal = None
            self.revert(change, self._dropped)
            raise
        finally:
            self.lexicon.journal, self._dropped = None, {}

    def movable(self, lesson: int) -> bool:
        return self.lexicon.entries[lesson].by == self.matcher_name

    def rejected(self, lesson: int) -> int | None:
        return self.rejections.get(lesson)

    def sight(self, lesson: int) -> Ranking:
        return self.engine.rank(self.described[lesson].look)

    def _count(self, word: int) -> None:
        if not self._recorded.get(word):
            self._recorded.pop(word, None)
        (self.unrecorded.add if word in self.lexicon and word not in self._recorded else self.unrecorded.discard)(word)

    def _file(self, described: Described, rejected: int | None) -> Filing:
        assert described.sound is not None
        # In a correction sight has just been wrong, so it is no witness.
        sight = self.engine.rank(described.look) if rejected is None else None
        return self.matcher.file(described.sound, sight, rejected)

    def _regroup(self, lesson: int) -> set[int]:
        """Make the matcher's moves, and return the words that they started."""
        started = set()
        for move in self.matcher.regroup(lesson, self):
            movable = [moved for moved in move.lessons if self.movable(moved)]
            if movable:
                word = next(self.word_ids) if move.word is None else move.word
                if move.word is None:
                    started.add(word)
                home = self.lexicon.entries[movable[0]].word
                if move.word is not None and sorted(movable) == self.lexicon.lessons(home):
                    self.bequeath(home, word)
                for moved in movable:
                    self.put(moved, Entry(word, self.matcher_name))
        return started
