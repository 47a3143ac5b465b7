"""The live lesson database. One thread writes at a time; any may read. Only SQLite ever opens the file."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ...learner.errors import Refused
from ..runtime import files
from . import history, migrations, records, schema
from .ids import Ids


class Store:
    def __init__(self, folder: Path, beat: Callable[[], None]) -> None:
        """`beat` is called while a long statement makes progress."""
        self.folder = folder
        self.path = folder / "lessons.db"
        self.ids = Ids(folder / "ids.json")
        self.beat = beat
        self.revision = 0  # the id of the last change to the lessons or words
        self.trouble: str | None = None  # why the last write failed, until one succeeds
        self.unfinished: str | None = None  # why a purge has yet to reach every file
        self.outdated = False  # in an older format, which is read but not written
        self.pinned: set[int] = set()  # forgotten lessons that an import is about to bring back
        self._writer: sqlite3.Connection | None = None
        self._turn = threading.RLock()
        self._opened = False

    def check_header(self) -> None:
        """Does nothing once SQLite has had the file: see `schema.check_header`."""
        if not self._opened:
            schema.check_header(self.path)

    def replaced(self) -> None:
        """Another file has taken the old one's name."""
        self._opened = False

    def open(self) -> None:
        self.check_header()
        with self.reading():  # which refuses a newer format that is still in the log, before anything is written
            pass
        with suppress(Refused), self.connection():  # a disk that takes no writes can still be read from
            pass
        with self.reading() as database:
            self.outdated = schema.format_of(database, self.path) < schema.FORMAT
            counters = records.read_counters(database)
        if not isinstance(counters.get("revision"), int):
            raise schema.Damaged("its counters are garbled")
        self.ids.raise_to(counters)
        self.revision = counters["revision"]

    def create(self) -> None:
        with self.unwritable():
            migrations.create(files.scratch_for(self.path))
            files.publish(files.scratch_for(self.path), self.path)

    def upgrade(self) -> None:
        with self.connection() as database:
            migrations.upgrade(database, self.path)
            self.outdated = False
            with suppress(sqlite3.OperationalError):  # so that an older showtell finds the format in the header
                database.execute("PRAGMA wal_checkpoint(FULL)")

    def close(self) -> None:
        with self._turn:
            if self._writer is not None:
                self._writer.close()
                self._writer = None

    def reader(self) -> sqlite3.Connection:
        """A connection that sees the lessons as they are now, whatever is written later."""
        log = self.path.with_name(self.path.name + "-wal")
        # With no log to replay, "immutable" reads a disk on which SQLite cannot make its index file.
        frozen = self._writer is None and not (log.exists() and log.stat().st_size)
        self._opened = True
        return migrations.read_as_current(self.path, "ro&immutable=1" if frozen else "ro")

    def reading(self) -> closing[sqlite3.Connection]:
        return closing(self.reader())

    def verify(self) -> None:
        with self.reading() as database:
            records.verify(database, self.beat)

    def lesson(self, lesson: int) -> records.Lesson:
        with self.reading() as database:
            found = records.read_lesson(database, lesson)
        if found is None:
            raise Refused("unknown_lesson", f"there is no lesson {lesson}; `showtell words --lessons` lists them")
        return found

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """The writer, outside any transaction."""
        with self._turn, self.unwritable():
            try:
                yield self._connected()
            except sqlite3.OperationalError:
                self.close()  # one opened on a read-only disk stays read-only, so the next write starts afresh
                raise
        self.trouble = None

    @contextmanager
    def writing(self, changes_lessons: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        if self.outdated:
            raise Refused("cannot_write", "the lessons are still in an older format; see `showtell status`")
        with self.connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database
            revision = self.ids.take("change") if changes_lessons else self.revision
            counters = {**self.ids.next, "revision": revision}
            database.executemany("REPLACE INTO counters VALUES (?, ?)", counters.items())
        self.revision = revision

    def drop_unfiled(self) -> None:
        """Remove what an unfinished import stored or pinned."""
        self.pinned = set()
        with self.reading() as database:
            rows = database.execute("SELECT id FROM lessons ORDER BY key")  # which reads only the index
            unfiled = {row[0] for row in rows} - {row[0] for row in database.execute("SELECT lesson FROM entries")}
            unfiled |= history.unreachable(database)
        if unfiled:
            with self.writing(changes_lessons=False) as database:
                records.delete_lessons(database, unfiled)

    @contextmanager
    def unwritable(self) -> Iterator[None]:
        """Turn a failed write into a refusal."""
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            self.trouble = f"cannot write to {self.folder} ({cause}); free some space or make it writable"
            raise Refused("cannot_write", f"{self.trouble}. Nothing was changed") from error

    def _connected(self) -> sqlite3.Connection:
        if self._writer is None:
            self._opened = True
            self._writer = schema.connect(self.path, "rw")
            self._writer.executescript("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16000000")
            self._writer.execute("SELECT 1 FROM counters").fetchall()
            self._writer.set_progress_handler(self.beat, 2000)
        return self._writer
