"""Who owns what. This is the one place that decides what a purge erases.

- A lesson owns its picture, mask, recording and features, the name that was typed with it or guessed for it, and what
  it ruled out. It is known by its key, so it is one lesson under every id that it has had.
- A word owns its names, its counter-examples, and the lessons that were last under it, forgotten or not. A word that is
  merged into another hands all that on. What was undone does not count: see `history.forgotten_from`.
- A name means the words that have it, or had it when they went. A former or guessed name is only text.
- A step of history owns nothing. It keeps forgotten lessons on the disk, and quotes names, in its summary too.

Where the database and its snapshots disagree, the newest to know a lesson or a word is right.
"""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel

from ...learner import names
from ...learner.lexicon import DENIED, Names
from . import history, records


def spelled(database: sqlite3.Connection) -> set[str]:
    """Every name in one copy, but for those typed with its lessons. A purge both finds and erases names by this."""
    found = {name for word in records.read_words(database).values() for name in word.names}
    found.update(name for former in records.read_former_words(database).values() for name in former.names)
    found.update(filter(None, records.read_guesses(database).values()))
    for step in history.every_step(database):
        found.update(step.quoted(), *(called for pair in step.change.names.values() for called in pair))
    return found


class Erasure(BaseModel):
    """What one purge takes out of every copy. It is stored until the last is done, so it holds no erased text."""

    lessons: set[int]
    words: set[int] = set()
    digests: set[str] = set()  # of names
    typed: set[int] = set()  # lessons that stay, and lose the name that was typed with them
    renamed: dict[int, Names] = {}  # words that stay and once had such a name, with the names that they have now

    def hides(self, name: str) -> bool:
        return _digest(names.key(name)) in self.digests

    def spares(self, database: sqlite3.Connection) -> bool:
        """Whether a copy was taken before any of this existed."""
        counters = records.read_counters(database)
        ids = {"lesson": self.lessons | self.typed, "word": self.words | set(self.renamed)}
        is_older = all(counters.get(kind, 1) <= number for kind in ids for number in ids[kind])
        return is_older and not any(map(self.hides, spelled(database)))


class Holdings:
    """What is on the disk, in all the copies together. Read the database first, then each snapshot, newest first."""

    def __init__(self) -> None:
        self.living: dict[int, Names] = {}
        self._filed: dict[str, bool] = {}  # the keys that the robot knows now; false for a counter-example
        self._spelled: set[str] = set()
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._typed: dict[str, str] = {}
        self._home: dict[str, int] = {}
        self._visited: dict[str, set[int]] = defaultdict(set)  # every word that a lesson is known to have been under
        self._last: dict[int, records.FormerWord] = {}
        self._ever: dict[int, set[str]] = defaultdict(set)

    def read(self, database: sqlite3.Connection, live: bool) -> None:
        keys = dict(database.execute("SELECT id, key FROM lessons ORDER BY key"))  # which reads only the index
        for lesson, key in keys.items():
            if lesson not in self._ids[key]:
                self._ids[key].add(lesson)
                word, name = database.execute("SELECT word, name FROM lessons WHERE id = ?", (lesson,)).fetchone()
                self._visited[key].add(abs(word or 0))
                if name is not None:
                    self._typed[key] = name
        left = history.forgotten_from(database)
        for lesson, word, by in database.execute("SELECT lesson, word, filed_by FROM entries").fetchall():
            if lesson in keys:
                home = word if by else left.get(lesson, word)
                self._home.setdefault(keys[lesson], home)
                self._visited[keys[lesson]].update((word, home))
                if live and by:
                    self._filed[keys[lesson]] = by != DENIED
        words = {word: records.FormerWord(row.names, None) for word, row in records.read_words(database).items()}
        if live:
            self.living = {word: row.names for word, row in words.items()}
        for word, row in (records.read_former_words(database) | words).items():
            self._last.setdefault(word, row)
            self._ever[word].update(row.names)
        for step in history.every_step(database):
            for word, (before, after) in step.change.names.items():
                self._ever[word].update(before, after)
        self._spelled |= spelled(database)

    def forgotten(self) -> list[tuple[int, int, str | None]]:
        """Each lesson that only the undo history or a snapshot still holds, with its last word and that word's name."""
        homes = {max(self._ids[key]): word for key, word in self._home.items() if key not in self._filed}
        called = {word: last.names[0] for word, last in self._last.items() if last.names}
        return [(lesson, word, called.get(word)) for lesson, word in sorted(homes.items())]

    def of_name(self, name: str, bearer: int | None) -> tuple[Erasure, list[str]]:
        """`bearer` is the word that has the name now. Each of these gives the erasure, and the names in it."""
        key = names.key(name)
        gone = (word for word, last in self._last.items() if word not in self.living and last.heir is None)
        words = {word for word in gone if key in map(names.key, self._last[word].names)}
        return self._erasure(words | ({bearer} if bearer else set()), set(), {key})

    def of_word(self, word: int) -> tuple[Erasure, list[str]]:
        return self._erasure({word} if word in self._last or word in self._home.values() else set(), set(), set())

    def of_lesson(self, lesson: int) -> tuple[Erasure, list[str]]:
        keys = {key for key, ids in self._ids.items() if lesson in ids}
        homes = {self._owner(self._home[key]) for key in keys if key in self._home}
        others = {key: self._owner(word) for key, word in self._home.items() if key not in keys}
        # A word goes with its last lesson: the last that the robot knows, or if it has gone already, the last stored.
        staying = {word for key, word in others.items() if self._filed.get(key) or word not in self.living}
        return self._erasure(homes - staying, keys, set())

    def _erasure(self, chosen: set[int], keys: set[str], asked: set[str]) -> tuple[Erasure, list[str]]:
        words = chosen | {word for word in self._last if chosen.intersection(self._line(word))}
        keys = keys | {key for key, word in self._home.items() if word in words}
        # Words that these lessons passed through, and that nothing else remembers.
        others = {word for key, visited in self._visited.items() if key not in keys for word in visited}
        passed = {word for key in keys for word in self._visited[key]} - others - set(self.living)
        words |= {word for word in passed if word in self._last and self._last[word].heir is None}
        kept = (set(self.living) | others) - words
        in_use = _keys(name for word in kept for name in self.living.get(word, ()))
        owned = _keys(name for word in kept if word in self._last for name in self._last[word].names)
        quoted = _keys(name for word in kept for name in self._ever.get(word, ()))
        quoted |= _keys(name for key, name in self._typed.items() if key not in keys)
        own = _keys(name for word in chosen if word in self._last for name in self._last[word].names)
        former = _keys(name for word in words for name in self._ever.get(word, ()))
        texts = (asked - in_use) | (own - owned) | (former - quoted)
        erased = {name for name in {*self._typed.values(), *self._spelled} if names.key(name) in texts}
        retyped = {key for key, name in self._typed.items() if name in erased} - keys
        erasure = Erasure(
            lessons={lesson for key in keys for lesson in self._ids[key]},
            words=words,
            digests=set(map(_digest, texts)),
            typed={lesson for key in retyped for lesson in self._ids[key]},
            renamed={
                word: tuple(name for name in self._last.get(word, ((),))[0] if name not in erased)
                for word, called in self._ever.items()
                if called & erased and word not in words
            },
        )
        return erasure, sorted(erased)

    def _line(self, word: int) -> list[int]:
        """The word, its heir, that word's heir, and so on."""
        line = [word]
        while (last := self._last.get(line[-1])) and last.heir is not None and last.heir not in line:
            line.append(last.heir)
        return line

    def _owner(self, word: int) -> int:
        return self._line(word)[-1]


def _keys(called: Iterable[str]) -> set[str]:
    return set(map(names.key, set(called)))


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
