"""Which lesson is under which word, and what the words are called. It holds no features, and outlives any engine."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from . import names
from .errors import Refused

PERSON = "person"
Names: TypeAlias = tuple[str, ...]  # the first is shown; the others came with merges


class Entry(NamedTuple):
    word: int
    by: str  # PERSON, or the matcher that filed the lesson: only that matcher may move it


@dataclass
class Change:
    """What one action did, as (before, after). It is what the store commits and what `undo` takes back."""

    entries: dict[int, tuple[Entry | None, Entry | None]] = field(default_factory=dict)
    names: dict[int, tuple[Names, Names]] = field(default_factory=dict)

    @property
    def words(self) -> set[int]:
        return {entry.word for pair in self.entries.values() for entry in pair if entry} | set(self.names)


class Lexicon:
    """A word exists for as long as it has a lesson."""

    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.journal: Change | None = None
        self._lessons: dict[int, set[int]] = {}
        self._names: dict[int, Names] = {}
        self._by_name: dict[str, int] = {}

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

    def entry(self, lesson: int) -> Entry:
        if lesson not in self.entries:
            raise Refused("unknown_lesson", f"there is no lesson {lesson}; `showtell words --lessons` lists them")
        return self.entries[lesson]

    def names(self, word: int) -> Names:
        return self._names.get(word, ())

    def named(self, name: str) -> int | None:
        return self._by_name.get(names.key(name))

    def put(self, lesson: int, entry: Entry | None) -> None:
        before = self.entries.pop(lesson, None)
        if self.journal is not None:
            self.journal.entries[lesson] = self.journal.entries.get(lesson, (before,))[0], entry
        if before:
            self._lessons[before.word].remove(lesson)
        if entry:
            self.entries[lesson] = entry
            self._lessons.setdefault(entry.word, set()).add(lesson)
        if before and not self._lessons[before.word]:
            del self._lessons[before.word]
            self.call(before.word, ())

    def call(self, word: int, called: Names) -> None:
        """Set a word's typed names, leaving out any that another word has."""
        before = self._names.pop(word, ())
        for name in before:
            del self._by_name[names.key(name)]
        free = {}
        for name in called:
            if (key := names.key(name)) not in self._by_name:
                self._by_name[key], free[key] = word, name
        if free:
            self._names[word] = tuple(free.values())
        if self.journal is not None and (before or free):
            self.journal.names[word] = self.journal.names.get(word, (before,))[0], self.names(word)
