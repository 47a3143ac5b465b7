"""The steps that `undo` walks back, and those that `redo` makes again."""

import json
import re
import sqlite3
from typing import Literal, NamedTuple

from ...learner.lexicon import Change, Entry
from .schema import Damaged

Stack = Literal["history", "undone"]
STACKS: tuple[Stack, ...] = ("history", "undone")

DEPTH = 100
PURGE = "purge"  # a step that holds nothing: it stands where `undo` must not pass unasked
_OPENING, _CLOSING = re.compile('(?<= )"'), re.compile('"(?=[ ;]|$)')


class HistoryStep(NamedTuple):
    id: int
    action: str
    summary: str
    change: Change

    def quoted(self) -> set[str]:
        """The names in its summary. A name may hold quotation marks too, so this gives every reading."""
        starts = [found.end() for found in _OPENING.finditer(self.summary)]
        ends = [found.start() for found in _CLOSING.finditer(self.summary)]
        return {self.summary[start:end] for start in starts for end in ends if start < end}


def read(database: sqlite3.Connection, stack: Stack, clause: str = "") -> list[HistoryStep]:
    """The top first."""
    rows = database.execute(f"SELECT id, action, summary, change FROM {stack} ORDER BY id DESC {clause}")
    return [HistoryStep(step, action, summary, _change(text)) for step, action, summary, text in rows]


def top(database: sqlite3.Connection, stack: Stack) -> HistoryStep | None:
    return next(iter(read(database, stack, "LIMIT 1")), None)


def every_step(database: sqlite3.Connection) -> list[HistoryStep]:
    return [step for stack in STACKS for step in read(database, stack)]


def forgotten_from(database: sqlite3.Connection) -> dict[int, int]:
    """The word that undoing would give each forgotten lesson back to, wherever an undone import had put it since."""
    latest = {i: pair for step in reversed(read(database, "history")) for i, pair in step.change.entries.items()}
    return {lesson: before.word for lesson, (before, after) in latest.items() if before and not after}


def push(database: sqlite3.Connection, stack: Stack, action: str, summary: str, change: Change) -> None:
    text = json.dumps({"entries": change.entries, "names": change.names})
    database.execute(f"INSERT INTO {stack} VALUES (NULL, ?, ?, ?)", (action, summary, text))


def drop(database: sqlite3.Connection, stack: Stack, steps: list[HistoryStep]) -> None:
    database.executemany(f"DELETE FROM {stack} WHERE id = ?", [(step.id,) for step in steps])


def record(database: sqlite3.Connection, action: str, summary: str, change: Change) -> set[int]:
    """Add a new step, after which nothing can be redone. Gives the lessons that no step can bring back any more."""
    push(database, "history", action, summary, change)
    old, undone = read(database, "history", f"LIMIT -1 OFFSET {DEPTH}"), read(database, "undone")
    drop(database, "history", old)
    drop(database, "undone", undone)
    is_forgotten = "SELECT 1 FROM entries WHERE lesson = ? AND filed_by IS NULL"
    touched = {lesson for step in old + undone for lesson in step.change.entries}
    return unreachable(database, {i for i in touched if database.execute(is_forgotten, (i,)).fetchone()})


def unreachable(database: sqlite3.Connection, forgotten: set[int] | None = None) -> set[int]:
    """Those of these forgotten lessons, or of all, that no step holds."""
    if forgotten is None:
        forgotten = {lesson for (lesson,) in database.execute("SELECT lesson FROM entries WHERE filed_by IS NULL")}
    return forgotten and forgotten - {lesson for step in every_step(database) for lesson in step.change.entries}


def _change(text: str) -> Change:
    try:
        stored = json.loads(text)
        return Change(
            {int(i): (old and Entry(*old), new and Entry(*new)) for i, (old, new) in stored["entries"].items()},
            {int(word): (tuple(old), tuple(new)) for word, (old, new) in stored["names"].items()},
        )
    except (ValueError, TypeError, KeyError) as error:
        raise Damaged(f"the undo history is garbled ({error})") from error
