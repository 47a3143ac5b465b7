"""Replacing a damaged or missing database with the newest sound snapshot, plus whatever can be saved."""

import itertools
import json
import logging
import os
import re
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from pydantic import ValidationError

from ...learner import names
from ...learner.lexicon import DENIED, PERSON, Entry
from ..runtime import files
from . import erasing, migrations, records, schema
from .ownership import Erasure
from .snapshots import Snapshot, Snapshots
from .store import Store

log = logging.getLogger(__name__)

REPORT = "report.txt"
QUOTED = re.compile(r'(?<=\d \()"(?:[^"\\\n]|\\["\\])*"(?=\))')  # the name of a lost lesson, in a report
# A table's row in the schema: its type, its name twice, its root page, and its statement.
_TABLE = re.compile(rb"table([a-z_]+)\1(.{1,4}?)CREATE TABLE \1 ", re.DOTALL)


def wrecks(folder: Path) -> list[Path]:
    """The folders in which damaged databases were kept, each with its report."""
    return sorted(folder.glob("damaged-*"))


def reports(folder: Path) -> list[str]:
    return [(kept / REPORT).read_text().strip() for kept in wrecks(folder) if (kept / REPORT).exists()]


def recover(store: Store, snapshots: Snapshots, cause: str) -> None:
    """The old files stay where they are until the new database is whole, so a crash here only repeats the work."""
    snapshots.finish()
    scratch, copy = files.scratch_for(store.path), files.scratch_for(store.folder / "wreck.db")
    kept = next(path for n in itertools.count(1) if not (path := store.folder / f"damaged-{n}").exists())
    with store.unwritable():
        store.close()
        try:
            base, passed_over = _start_from_snapshot(snapshots, scratch, store.beat)
            with closing(schema.connect(scratch, "rw")) as database:
                migrations.upgrade(database, scratch)
                with closing(_open_wreck(store.path, copy, database)) as wreck:
                    database.execute("BEGIN")
                    outcome = _Salvage(wreck, database, store).run()
                    database.execute("COMMIT")
            files.make_folder(kept)
            start = f"snapshot {base.name}" if base else "nothing, as there was no sound snapshot"
            report = (
                f"On {time.strftime('%Y-%m-%d')} the lesson database could not be used: {cause}. It was rebuilt from "
                f"{start}{passed_over}. {outcome} The old files are in {kept}; delete that folder to clear this notice."
            )
            files.write_durably(kept / REPORT, report.encode())
            for old in filter(Path.exists, _family(store.path)[:2]):
                os.link(old, kept / old.name)
            files.sync(kept)
            for side in _family(store.path)[1:]:
                side.unlink(missing_ok=True)
            files.sync(store.folder)
            files.publish(scratch, store.path)
            store.replaced()
        finally:
            for path in (*_family(scratch), *_family(copy)):
                path.unlink(missing_ok=True)
    log.warning("the lesson database was rebuilt; see %s", kept / REPORT)  # which may name lost lessons' words


def _family(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in ("", "-wal", "-shm", "-journal")]


def _start_from_snapshot(snapshots: Snapshots, scratch: Path, beat: Callable[[], None]) -> tuple[Snapshot | None, str]:
    damaged = ""
    for snapshot in snapshots.all():
        if snapshot.problem(beat):
            damaged += f"; {snapshot.name} was damaged too"
        else:
            shutil.copyfile(snapshot.path, scratch)
            return snapshot, damaged
    migrations.create(scratch)
    return None, damaged


def _open_wreck(path: Path, copy: Path, sound: sqlite3.Connection) -> sqlite3.Connection:
    """Open a copy that has a new first page, which is the page that says where the tables are.

    The first format's tables are always in the same place. Later ones are sought in what is left of the old page.
    """
    schema.create_first(copy)
    roots: dict[str, int] = {}
    with suppress(FileNotFoundError), path.open("rb") as file:  # the store is closed, so this drops no lock
        roots = {name.decode(): int.from_bytes(root) for name, root in _TABLE.findall(file.read(schema.PAGE_SIZE))}
    with closing(schema.connect(copy, "rw")) as new:
        fixed = {name for (name,) in new.execute("SELECT name FROM sqlite_master")}
        new.execute("PRAGMA writable_schema = ON")
        for name, statement in sound.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"):
            if name in roots and name not in fixed:
                new.execute(
                    "INSERT INTO sqlite_master VALUES ('table', ?, ?, ?, ?)", (name, name, roots[name], statement)
                )
    blank = copy.read_bytes()
    first = bytearray(blank[: schema.PAGE_SIZE])
    first[28:32] = bytes(4)  # "take the size from the file"
    for source, target in zip(_family(path)[:2], _family(copy), strict=False):
        if source.exists():
            shutil.copyfile(source, target)
    with copy.open("r+b") as file:
        file.write(first)
        file.truncate(max(len(blank), file.seek(0, os.SEEK_END)))
    wreck = sqlite3.connect(copy)
    _attempt(lambda: wreck.execute("PRAGMA writable_schema = ON"))  # which also reads a file that is cut short
    return wreck


def _attempt[T](read: Callable[[], T]) -> T | None:
    with suppress(sqlite3.DatabaseError, schema.Damaged, MemoryError):
        return read()
    return None


class _Salvage:
    """Brings a snapshot's copy as near to the wreck's last state as can be read."""

    def __init__(self, wreck: sqlite3.Connection, database: sqlite3.Connection, store: Store) -> None:
        self._wreck, self._database, self._store = wreck, database, store
        self._saved = 0

    def run(self) -> str:
        counters = records.read_counters(self._database)
        last = _attempt(lambda: records.read_counters(self._wreck)) or {}
        last = {name: value for name, value in last.items() if isinstance(value, int)}
        for record in (counters, last):
            self._store.ids.raise_to(record)
        # A blank first page over a missing file reads as a database at revision 0, which is no witness.
        index = _attempt(self._index) if last.get("revision", 0) >= max(1, counters["revision"]) else None
        outcome = self._follow(*index) if index else self._add_later(counters.get("lesson", 1))
        if not self._save_rejections() and self._saved:
            outcome += " What their corrections ruled out could not be read."
        self._save_purging()
        records.mend_words(self._database)
        for stale in ("history", "undone", "entries WHERE filed_by IS NULL"):
            self._database.execute(f"DELETE FROM {stale}")
        renewed = {"revision": self._store.ids.take("change"), **self._store.ids.next}
        self._database.executemany("REPLACE INTO counters VALUES (?, ?)", renewed.items())
        return f"Later lessons saved: {self._saved}. {outcome} Earlier changes can no longer be undone."

    def _index(self) -> tuple[dict[int, Entry], dict[int, records.WordRow]]:
        entries, words = records.read_entries(self._wreck), records.read_words(self._wreck)
        records.check_words(entries, words)
        return entries, words

    def _follow(self, entries: dict[int, Entry], words: dict[int, records.WordRow]) -> str:
        """The wreck still says which lessons there were, so what is lost can be named."""
        self._database.execute("DELETE FROM entries")
        self._database.execute("DELETE FROM words")
        lost = []
        for lesson, entry in entries.items():
            if records.has_lesson(self._database, lesson) or self._save(lesson):
                records.write_entry(self._database, lesson, entry)
            else:
                called = words[entry.word].names
                lost.append(
                    f"{lesson} ({json.dumps(called[0], ensure_ascii=False) if called else f'word {entry.word}'})"
                )
        for word, row in words.items():
            records.write_word(self._database, word, row)
        more = f" and {len(lost) - 20} more" if len(lost) > 20 else ""
        return f"Lessons lost: {', '.join(lost[:20])}{more}." if lost else "No lesson was lost."

    def _add_later(self, first: int) -> str:
        """Try every id given out since the snapshot, and file what reads under the word that it was taught as."""
        words = records.read_words(self._database)
        named = {names.key(name): word for word, row in words.items() for name in row.names}
        unread = 0
        for lesson in range(first, self._store.ids.next["lesson"]):
            if not self._save(lesson):
                unread += 1
                continue
            word, name = self._database.execute("SELECT word, name FROM lessons WHERE id = ?", (lesson,)).fetchone()
            if word is not None and word <= 0:
                records.write_entry(self._database, lesson, Entry(-word, DENIED))
                continue
            word = word or self._store.ids.take("word")
            word = named.setdefault(names.key(name), word) if name else word
            if word not in words or (name and not words[word].names):
                words[word] = records.WordRow((name,) if name else (), lesson, None)
                records.write_word(self._database, word, words[word])
            records.write_entry(self._database, lesson, Entry(word, PERSON))
        return f"Lost: up to {unread} lessons taught after it, and any renaming, merging or forgetting done after it."

    def _save_rejections(self) -> bool:
        rejections = _attempt(lambda: records.read_rejections(self._wreck))
        for lesson, word in (rejections or {}).items():
            if isinstance(word, int) and records.has_lesson(self._database, lesson):
                records.write_rejection(self._database, lesson, word)
        return rejections is not None

    def _save_purging(self) -> None:
        """What a later purge must know, and any purge that had yet to reach the snapshot."""
        for word, former in (_attempt(lambda: records.read_former_words(self._wreck)) or {}).items():
            if isinstance(former.heir, int | None):
                records.write_former_word(self._database, word, former)
        for (text,) in _attempt(lambda: self._wreck.execute("SELECT erasure FROM erasures").fetchall()) or []:
            with suppress(ValidationError):
                erasing.begin(self._database, Erasure.model_validate_json(text))

    def _save(self, lesson: int) -> bool:
        self._store.beat()
        found = _attempt(lambda: records.read_lesson(self._wreck, lesson))
        if found is None or self._database.execute("SELECT 1 FROM lessons WHERE key = ?", (found.key,)).fetchone():
            return False
        (word,) = self._wreck.execute("SELECT word FROM lessons WHERE id = ?", (lesson,)).fetchone()
        records.write_lesson(self._database, lesson, word, found)
        self._saved += 1
        return True
