"""Which lesson is under which word, and what the words are called. It holds no features, and outlives any engine."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from . import names
from .errors import Refused

PERSON = "person"
DENIED = "denied"  # a counter-example: a person said that its thing is not that word
type Names = tuple[str, ...]  # the first is shown; the others came with merges


class Entry(NamedTuple):
    word: int
    by: str  # PERSON, DENIED, or the matcher that filed the lesson: only that matcher may move it


@dataclass
class Change:
    """What one action did, as (before, after). It is what the store commits and what `undo` takes back."""

    entries: dict[int, tuple[Entry | None, Entry | None]] = field(default_factory=dict)
    names: dict[int, tuple[Names, Names]] = field(default_factory=dict)

    @property
    def words(self) -> set[int]:
        return {entry.word for pair in self.entries.values() for entry in pair if entry} | set(self.names)

    def inverse(self) -> Change:
        return Change(
            {lesson: (after, before) for lesson, (before, after) in self.entries.items()},
            {word: (after, before) for word, (before, after) in self.names.items()},
        )


class Lexicon:
    """A word exists for as long as it has a lesson. Counter-examples share the lessons' ids, and do not count."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.denials: dict[int, Entry] = {}  # the counter-examples
        self.journal: Change | None = None
        self.renamings = 0  # rises whenever a word's names change
        self._lessons: dict[int, set[int]] = {}
        self._denied: dict[int, set[int]] = {}
        self._names: dict[int, Names] = {}
        self._by_name: dict[str, set[int]] = {}

    def __contains__(self, word: object) -> bool:
        return word in self._lessons

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(self._lessons))

    def __len__(self) -> int:
        return len(self._lessons)

    def lessons(self, word: int) -> list[int]:
        if word not in self._lessons:
            raise Refused("unknown_word", f"there is no word {word}; `showtell words` lists them")
        return sorted(self._lessons[word])

    def counterexamples(self, word: int) -> list[int]:
        return sorted(self._denied.get(word, ()))

    def get(self, lesson: int) -> Entry | None:
        """Of a lesson or a counter-example."""
        return self.entries.get(lesson) or self.denials.get(lesson)

    def entry(self, lesson: int) -> Entry:
        if (entry := self.get(lesson)) is None:
            raise Refused("unknown_lesson", f"there is no lesson {lesson}; `showtell words --lessons` lists them")
        return entry

    def is_last(self, lesson: int) -> bool:
        """Whether its word would go with it."""
        return lesson in self.entries and len(self._lessons[self.entries[lesson].word]) == 1

    def names(self, word: int) -> Names:
        return self._names.get(word, ())

    def bearers(self, name: str) -> list[int]:
        """The words of that name, the exact spelling first. Only names that an older version told apart have two."""
        words = self._by_name.get(names.key(name), ())
        return sorted(words, key=lambda word: (name not in self._names[word], word))

    def named(self, name: str) -> int | None:
        return next(iter(self.bearers(name)), None)

    def put(self, lesson: int, entry: Entry | None) -> None:
        before = self.entries.pop(lesson, None) or self.denials.pop(lesson, None)
        if self.journal is not None:
            self.journal.entries[lesson] = self.journal.entries.get(lesson, (before,))[0], entry
        if before:
            self._members(before)[before.word].remove(lesson)
        if entry:
            (self.denials if entry.by == DENIED else self.entries)[lesson] = entry
            self._members(entry).setdefault(entry.word, set()).add(lesson)
        if before and not self._members(before)[before.word]:
            del self._members(before)[before.word]
            if before.word not in self:
                self.call(before.word, ())

    def call(self, word: int, called: Names) -> None:
        """Set a word's typed names. It is for the caller to see that no other word has them."""
        before = self._names.pop(word, ())
        for key in map(names.key, before):
            self._by_name[key].remove(word)
            if not self._by_name[key]:
                del self._by_name[key]
        distinct: dict[str, str] = {}
        for name in called:
            distinct.setdefault(names.key(name), name)
            self._by_name.setdefault(names.key(name), set()).add(word)
        if distinct:
            self._names[word] = tuple(distinct.values())
        self.renamings += before != self.names(word)
        if self.journal is not None and (before or distinct):
            self.journal.names[word] = self.journal.names.get(word, (before,))[0], self.names(word)

    def _members(self, entry: Entry) -> dict[int, set[int]]:
        return self._denied if entry.by == DENIED else self._lessons
