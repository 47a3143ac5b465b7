"""The first format of the lesson database and of its snapshots. `migrations` leads from it to the present one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from ...learner.errors import Refused

FORMAT = 2
APPLICATION_ID = 0x53686F77  # "Show"
PAGE_SIZE = 8192

_SCHEMA = f"""
PRAGMA page_size = {PAGE_SIZE};
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
-- As taught, and never changed. `word` and `name` let a lesson be saved when the tables below are damaged.
CREATE TABLE lessons (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, taught_at REAL NOT NULL, word INTEGER, name TEXT,
    x INTEGER NOT NULL, y INTEGER NOT NULL, scale REAL NOT NULL, crc INTEGER NOT NULL,
    recording BLOB, mask BLOB NOT NULL, picture BLOB NOT NULL
);
-- `filed_by` is null for a forgotten lesson that undo can still bring back.
CREATE TABLE entries (lesson INTEGER PRIMARY KEY, word INTEGER NOT NULL, filed_by TEXT);
CREATE TABLE words (id INTEGER PRIMARY KEY, names TEXT NOT NULL, example INTEGER NOT NULL, phonemes TEXT);
CREATE TABLE history (id INTEGER PRIMARY KEY, action TEXT NOT NULL, summary TEXT NOT NULL, change TEXT NOT NULL);
CREATE TABLE features (
    lesson INTEGER NOT NULL, version TEXT NOT NULL, layout TEXT NOT NULL, crc INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (lesson, version)
);
CREATE TABLE purging (lesson INTEGER PRIMARY KEY);
INSERT INTO counters VALUES ('revision', 0);
COMMIT;
"""


class Damaged(Exception):
    """A database cannot be trusted."""


def create_first(path: Path) -> None:
    with closing(connect(path, "rwc")) as database:
        database.executescript(_SCHEMA)


def connect(path: Path, mode: str) -> sqlite3.Connection:
    """`mode` is SQLite's. Transactions are explicit."""
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True, isolation_level=None,
                               check_same_thread=False)  # fmt: skip
    try:
        database.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON; PRAGMA cell_size_check = ON")
    except sqlite3.Error:
        database.close()
        raise
    return database


def check_header(path: Path) -> None:
    """Judge a file without SQLite, which may write to what it opens.

    Never call this on a file that this process has a connection to: closing any descriptor of a file drops all the
    process's locks on it, and the next reader from outside would then take the log for abandoned and delete it.
    """
    with path.open("rb") as file:
        header = file.read(100)
    application = int.from_bytes(header[68:72]) if header.startswith(b"SQLite format 3\0") else 0
    _check(path, application, int.from_bytes(header[60:64]))


def format_of(database: sqlite3.Connection, path: Path) -> int:
    """The format of an open database, which must be one that this version reads."""
    application, found = (database.execute(f"PRAGMA {key}").fetchone()[0] for key in ("application_id", "user_version"))
    _check(path, application, found)
    return found


def _check(path: Path, application: int, found: int) -> None:
    if application != APPLICATION_ID or found < 1:
        raise Damaged("it does not start as a showtell database does")
    if found > FORMAT:
        raise Refused("newer_format", f"{path} has format {found} and this showtell reads {FORMAT}; upgrade showtell")


def is_damage(error: BaseException) -> bool:
    """As against a full disk, a lock or a missing permission."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, Damaged) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
