"""Lessons, features and words as rows, and back."""

import json
import sqlite3
import time
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...learner import media
from ...learner.learner import LESSON_SIDE
from ...learner.lexicon import DENIED, Entry, Names
from ...learner.memory import Features
from ...learner.percepts import Sighting, Sound
from . import history
from .schema import Damaged

_COLUMNS = "key, taught_at, name, x, y, scale, recording, mask, picture"
_GUESS = "spelling 1"  # the version under which guesses lie among the features


class Lesson(NamedTuple):
    """A lesson as it was taught: PNG and FLAC files, so that any later encoder can start from the same truth."""

    key: str  # the same on every robot that the lesson is carried to
    taught_at: float
    name: str | None
    x: int
    y: int
    scale: float
    recording: bytes | None  # of the name alone
    mask: bytes
    picture: bytes
    utterance: bytes | None = None  # all that was said, if that was more

    @classmethod
    def of(cls, sighting: Sighting, sound: Sound | None, name: str | None, utterance: Sound | None = None) -> Lesson:
        kept = sighting.shrunk(LESSON_SIDE)
        recording, whole = (None if each is None else media.flac(each) for each in (sound, utterance))
        mask, picture = media.png(kept.mask.view(np.uint8) * 255), media.png(kept.picture)
        return cls(uuid.uuid4().hex, time.time(), name, *kept.origin, kept.scale, recording, mask, picture, whole)

    def sighting(self) -> Sighting:
        mask = media.read_picture(self.mask)[0][..., 0] > 127
        return Sighting(media.read_picture(self.picture)[0], mask, (self.x, self.y), self.scale)

    def sound(self) -> Sound | None:
        return None if self.recording is None else media.read_sound(self.recording)

    def crc(self) -> int:
        crc = zlib.crc32(f"{self.key} {self.name}".encode())
        for part in (self.utterance or self.recording or b"", self.mask, self.picture):
            crc = zlib.crc32(part, crc)
        return crc


class WordRow(NamedTuple):
    names: Names
    example: int
    phonemes: str | None  # of the example, for a word with no typed name


class FormerWord(NamedTuple):
    """A word that has gone, so that a purge can still tell what is its own."""

    names: Names
    heir: int | None  # the word that it became part of


def read_lesson(database: sqlite3.Connection, lesson: int) -> Lesson | None:
    row = database.execute(f"SELECT crc, {_COLUMNS} FROM lessons WHERE id = ?", (lesson,)).fetchone()
    if row is None:
        return None
    found = Lesson(*row[1:])
    files = found.recording or b"", found.mask, found.picture
    if not all(isinstance(file, bytes) for file in files) or found.crc() != row[0]:
        raise Damaged(f"lesson {lesson} fails its checksum")
    with suppress(sqlite3.DatabaseError):  # without its cut a lesson is still whole
        for crc, name in database.execute("SELECT crc, recording FROM cuts WHERE lesson = ?", (lesson,)).fetchall():
            if isinstance(name, bytes) and zlib.crc32(name) == crc:
                return found._replace(recording=name, utterance=found.recording)
    return found


def has_lesson(database: sqlite3.Connection, lesson: int) -> bool:
    return database.execute("SELECT 1 FROM lessons WHERE id = ?", (lesson,)).fetchone() is not None


def write_lesson(database: sqlite3.Connection, lesson: int, word: int | None, taught: Lesson) -> None:
    """`word` is only for salvage: None if not known yet, and at most 0 for a counter-example, whose word is negated."""
    statement = f"INSERT INTO lessons (id, word, crc, {_COLUMNS}) VALUES ({', '.join('?' * 12)})"
    whole = taught._replace(recording=taught.utterance or taught.recording)
    database.execute(statement, (lesson, word, taught.crc(), *whole[:-1]))
    if taught.utterance:
        write_cut(database, lesson, taught.recording)


def write_cut(database: sqlite3.Connection, lesson: int, name: bytes | None, shown_by: int | None = None) -> None:
    """Which part of a lesson's recording is the name. With None, all of it is."""
    if name is None:
        database.execute("DELETE FROM cuts WHERE lesson = ?", (lesson,))
    else:
        database.execute("REPLACE INTO cuts VALUES (?, ?, ?, ?)", (lesson, shown_by, zlib.crc32(name), name))


def read_late_cuts(database: sqlite3.Connection) -> dict[int, int]:
    """The lessons that were cut after they were taught, each with the lesson that showed where."""
    return dict(database.execute("SELECT lesson, shown_by FROM cuts WHERE shown_by IS NOT NULL"))


def delete_lessons(database: sqlite3.Connection, lessons: set[int]) -> None:
    database.executemany("DELETE FROM cuts WHERE lesson = ?", [(lesson,) for lesson in lessons])
    for table, column in (("lessons", "id"), ("entries", "lesson"), ("features", "lesson"), ("corrections", "lesson")):
        database.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(lesson,) for lesson in lessons])


def erase_typed_name(database: sqlite3.Connection, lesson: int) -> None:
    if (found := read_lesson(database, lesson)) and found.name is not None:
        database.execute(
            "UPDATE lessons SET name = NULL, crc = ? WHERE id = ?", (found._replace(name=None).crc(), lesson)
        )


def read_rejections(database: sqlite3.Connection) -> dict[int, int]:
    return dict(database.execute("SELECT lesson, rejected FROM corrections"))


def write_rejection(database: sqlite3.Connection, lesson: int, word: int) -> None:
    database.execute("REPLACE INTO corrections VALUES (?, ?)", (lesson, word))


def read_entries(database: sqlite3.Connection) -> dict[int, Entry]:
    rows = database.execute("SELECT lesson, word, filed_by FROM entries WHERE filed_by IS NOT NULL ORDER BY lesson")
    return {lesson: Entry(word, by) for lesson, word, by in rows}


def write_entry(database: sqlite3.Connection, lesson: int, entry: Entry | None) -> None:
    if entry is None:
        database.execute("UPDATE entries SET filed_by = NULL WHERE lesson = ?", (lesson,))
    else:
        database.execute("REPLACE INTO entries VALUES (?, ?, ?)", (lesson, *entry))


def read_words(database: sqlite3.Connection) -> dict[int, WordRow]:
    rows = database.execute("SELECT id, names, example, phonemes FROM words")
    try:
        return {word: WordRow(tuple(json.loads(names)), example, phonemes) for word, names, example, phonemes in rows}
    except (ValueError, TypeError, sqlite3.OperationalError) as error:
        raise Damaged(f"the list of words is garbled ({error})") from error


def write_word(database: sqlite3.Connection, word: int, row: WordRow | None) -> None:
    if row is None:
        database.execute("DELETE FROM words WHERE id = ?", (word,))
    else:
        database.execute("REPLACE INTO words VALUES (?, ?, ?, ?)", (word, json.dumps(row.names), *row[1:]))


def read_former_words(database: sqlite3.Connection) -> dict[int, FormerWord]:
    rows = database.execute("SELECT id, names, heir FROM former_words")
    try:
        return {word: FormerWord(tuple(json.loads(names)), heir) for word, names, heir in rows}
    except (ValueError, TypeError, sqlite3.OperationalError) as error:
        raise Damaged(f"the list of former words is garbled ({error})") from error


def write_former_word(database: sqlite3.Connection, word: int, former: FormerWord | None) -> None:
    if former is None:
        database.execute("DELETE FROM former_words WHERE id = ?", (word,))
    else:
        database.execute("REPLACE INTO former_words VALUES (?, ?, ?)", (word, json.dumps(former.names), former.heir))


def read_features(database: sqlite3.Connection, version: str, lesson: int | None = None) -> dict[int, Features]:
    """Every cached array of one version, or one lesson's. A damaged one is left out, and so is made again."""
    where, values = ("", (version,)) if lesson is None else (" AND lesson = ?", (version, lesson))
    rows = database.execute(f"SELECT lesson, layout, crc, data FROM features WHERE version = ?{where}", values)
    return {
        found: np.ndarray(*_layout(layout), buffer=data)
        for found, layout, crc, data in rows
        if isinstance(data, bytes) and zlib.crc32(data, zlib.crc32(str(layout).encode())) == crc
    }


def write_features(database: sqlite3.Connection, lesson: int, version: str, features: Features) -> None:
    layout, data = json.dumps([features.shape, features.dtype.str]), features.tobytes()
    crc = zlib.crc32(data, zlib.crc32(layout.encode()))
    older = version.rpartition(" ")[0] + " "  # the same engine or matcher, at any version
    database.execute("DELETE FROM features WHERE lesson = ? AND instr(version, ?) = 1", (lesson, older))
    database.execute("INSERT INTO features VALUES (?, ?, ?, ?, ?)", (lesson, version, layout, crc, data))


def read_guesses(database: sqlite3.Connection) -> dict[int, str]:
    """How each lesson's recording would be spelt. An empty guess, unlike a missing one, is not made again."""
    return {lesson: text.tobytes().decode() for lesson, text in read_features(database, _GUESS).items()}


def write_guess(database: sqlite3.Connection, lesson: int, spelling: str) -> None:
    write_features(database, lesson, _GUESS, np.frombuffer(spelling.encode(), np.uint8))


@lru_cache(maxsize=1024)
def _layout(text: str) -> tuple[tuple[int, ...], np.dtype]:
    shape, dtype = json.loads(text)
    return tuple(shape), np.dtype(dtype)


def read_counters(database: sqlite3.Connection) -> dict[str, int]:
    return dict(database.execute("SELECT name, value FROM counters"))


def verify(database: sqlite3.Connection, beat: Callable[[], None]) -> None:
    """Read everything, and raise if anything is wrong."""
    database.set_progress_handler(beat, 200)
    (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise Damaged(verdict.splitlines()[-1])
    for (lesson,) in database.execute("SELECT lesson FROM entries").fetchall():
        if read_lesson(database, lesson) is None:
            raise Damaged(f"lesson {lesson} is missing")
    history.every_step(database)
    read_former_words(database)
    check_words(read_entries(database), read_words(database))


def check_words(entries: dict[int, Entry], words: dict[int, WordRow]) -> None:
    homes = {word: entries[row.example].word for word, row in words.items() if row.example in entries}
    if {entry.word for entry in entries.values()} != set(words) or homes != {word: word for word in words}:
        raise Damaged("its words and lessons do not agree")


def mend_words(database: sqlite3.Connection) -> None:
    """After lessons were taken out behind the learner's back: drop empty words, and give the others an example."""
    filed = f"filed_by != '{DENIED}'"  # which is not true of null either
    database.execute(f"DELETE FROM words WHERE id NOT IN (SELECT word FROM entries WHERE {filed})")
    database.execute(f"UPDATE entries SET filed_by = NULL WHERE NOT {filed} AND word NOT IN (SELECT id FROM words)")
    database.execute(f"""
        UPDATE words SET phonemes = NULL, example = (
            SELECT lesson FROM entries JOIN lessons ON lessons.id = lesson
            WHERE entries.word = words.id AND {filed} ORDER BY recording IS NULL, lesson)
        WHERE NOT EXISTS (SELECT 1 FROM entries WHERE lesson = example AND word = words.id AND {filed})
    """)
