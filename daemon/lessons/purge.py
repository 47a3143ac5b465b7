"""Erasing lessons from everywhere: the database, its log and free pages, the undo history and every snapshot.

Deleting overwrites a row, but not the stale copies that were left when it moved between pages. So files are vacuumed.
"""

import math
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from ...learner import names
from ...learner.errors import Refused
from .. import files
from . import records, recovery, schema
from .snapshots import Snapshots
from .store import Store


def traces(store: Store, snapshots: Snapshots, name: str | None, word: int | None, lesson: int | None) -> set[int]:
    """The lessons of a word, or the one lesson, that are on the disk anywhere, forgotten or not."""
    words, found = {word}, set()
    for database in _copies(store, snapshots):
        with suppress(sqlite3.DatabaseError, schema.Damaged):
            if name is not None:
                called = [(i, row.names) for i, row in records.read_words(database).items()]
                called += [(i, old) for s in records.read_steps(database) for i, (old, _) in s.change.names.items()]
                words |= {i for i, known in called if names.key(name) in map(names.key, known)}
            found |= {
                i for i, home in database.execute("SELECT lesson, word FROM entries") if home in words or i == lesson
            }
    return found


def begin(database: sqlite3.Connection, lessons: set[int]) -> None:
    """Erase from the live database, noting the lessons in the same transaction so that a crash cannot spare a copy."""
    database.executemany("REPLACE INTO purging VALUES (?)", [(lesson,) for lesson in lessons])
    _erase(database, lessons)


def finish(store: Store, snapshots: Snapshots) -> None:
    with store.reading() as database:
        lessons = {lesson for (lesson,) in database.execute("SELECT lesson FROM purging")}
    if not lessons:
        return
    snapshots.finish()
    with store.connection() as database:
        for snapshot in snapshots.all():
            try:
                _rewrite(snapshot.path, lessons, store.beat)
            except (sqlite3.Error, schema.Damaged):
                snapshot.path.unlink()
                files.sync(snapshots.folder)
        for kept in recovery.wrecks(store.folder):  # a damaged file cannot be searched, so it goes whole
            for path in kept.glob("*.db*"):
                path.unlink()
            files.sync(kept)
        database.execute("VACUUM")
        if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise Refused("busy", "an export is still reading the lessons, so the purge is unfinished; purge again")
    with store.writing(changes_lessons=False) as database:
        database.execute("DELETE FROM purging")


def _copies(store: Store, snapshots: Snapshots) -> Iterator[sqlite3.Connection]:
    snapshots.finish()
    with store.reading() as database:
        yield database
    for snapshot in snapshots.all():
        with suppress(sqlite3.DatabaseError, schema.Damaged, Refused), snapshot.open() as database:
            yield database


def _erase(database: sqlite3.Connection, lessons: set[int]) -> None:
    homes = {word for lesson, word in database.execute("SELECT lesson, word FROM entries") if lesson in lessons}
    records.delete_lessons(database, lessons)
    records.mend_words(database)
    gone = homes - {word for (word,) in database.execute("SELECT word FROM entries")}
    # A step that involves what is gone cannot be taken back, and its summary may hold the name.
    steps = [s for s in records.read_steps(database) if lessons & set(s.change.entries) or gone & s.change.words]
    database.executemany("DELETE FROM history WHERE id = ?", [(step.id,) for step in steps])


def _rewrite(snapshot: Path, lessons: set[int], beat: Callable[[], None]) -> None:
    """Into a new file, which is a third of the writing that a vacuum in place would be."""
    scratch = files.scratch_for(snapshot)
    try:
        with closing(schema.connect(snapshot, "rw")) as copy:
            if records.read_counters(copy).get("lesson", math.inf) <= min(lessons):
                return  # it was taken before any of them was taught
            copy.set_progress_handler(beat, 2000)
            with copy:
                copy.execute("BEGIN")
                _erase(copy, lessons)
            copy.execute("VACUUM INTO ?", (str(scratch),))
        files.publish(scratch, snapshot)
    finally:
        scratch.unlink(missing_ok=True)
