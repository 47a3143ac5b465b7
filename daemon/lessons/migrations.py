"""The steps from each format of the database to the next. A new database is made by taking them all.

To add a format: write its step, raise `schema.FORMAT`, and store a state and an export of it in tests/fixtures. A
released step is never changed, and uses no code that may change. It is told where to make its tables: in `main` to
upgrade the file, or in `temp` to read as the present format a file that must stay as it is.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from . import schema


def _to_2(database: sqlite3.Connection, where: str) -> None:
    """Redo, lasting corrections, names said in sentences, and what a whole purge must know.

    Counter-examples need no table: their `entries.filed_by` is "denied", and their `lessons.word` is negated.
    """
    for table in (
        "undone (id INTEGER PRIMARY KEY, action TEXT NOT NULL, summary TEXT NOT NULL, change TEXT NOT NULL)",
        "corrections (lesson INTEGER PRIMARY KEY, rejected INTEGER NOT NULL)",
        "former_words (id INTEGER PRIMARY KEY, names TEXT NOT NULL, heir INTEGER)",  # the word that it was merged into
        "erasures (id INTEGER PRIMARY KEY, erasure TEXT NOT NULL)",  # purges that have yet to reach every snapshot
        # The name, where a lesson's recording is a sentence. `shown_by` is a later lesson that showed where to cut.
        "cuts (lesson INTEGER PRIMARY KEY, shown_by INTEGER, crc INTEGER NOT NULL, recording BLOB NOT NULL)",
    ):
        database.execute(f"CREATE TABLE {where}.{table}")
    living = {word for (word,) in database.execute("SELECT id FROM words")}
    try:
        for action, text in database.execute("SELECT action, change FROM history ORDER BY id").fetchall():
            change = json.loads(text)
            left = {old[0]: new and new[0] for old, new in change["entries"].values() if old}
            for word in set(left) - living:
                called = json.dumps(change["names"].get(str(word), [[]])[0])
                heir = left[word] if action in ("merge", "teach", "correct") and left[word] != word else None
                database.execute("REPLACE INTO former_words VALUES (?, ?, ?)", (word, called, heir))
    except (ValueError, TypeError, KeyError) as error:
        raise schema.Damaged(f"the undo history is garbled ({error})") from error
    if purging := [lesson for (lesson,) in database.execute("SELECT lesson FROM purging")]:
        database.execute("INSERT INTO erasures (erasure) VALUES (?)", (json.dumps({"lessons": purging}),))
    if where == "main":
        database.execute("DROP TABLE purging")


STEPS: dict[int, Callable[[sqlite3.Connection, str], None]] = {2: _to_2}


def create(path: Path) -> None:
    schema.create_first(path)
    with closing(schema.connect(path, "rw")) as database:
        upgrade(database, path)


def upgrade(database: sqlite3.Connection, path: Path) -> None:
    """In one transaction, so that a kill leaves the old format or the new."""
    if (found := schema.format_of(database, path)) < schema.FORMAT:
        with database:
            database.execute("BEGIN IMMEDIATE")
            for number in range(found + 1, schema.FORMAT + 1):
                STEPS[number](database, "main")
            database.execute(f"PRAGMA user_version = {schema.FORMAT}")


def read_as_current(path: Path, mode: str) -> sqlite3.Connection:
    """A connection that sees the file as it is at this moment, and in the present format. The file is not written."""
    database = schema.connect(path, mode)
    try:
        database.executescript("PRAGMA temp_store = MEMORY; BEGIN")
        database.execute("SELECT 1 FROM counters").fetchall()
        for number in range(schema.format_of(database, path) + 1, schema.FORMAT + 1):
            STEPS[number](database, "temp")
    except BaseException:
        database.close()
        raise
    return database
