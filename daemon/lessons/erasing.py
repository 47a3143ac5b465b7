"""Taking what a purge has chosen out of one database: the live one, or a snapshot."""

import sqlite3

from ...learner import names
from ...learner.lexicon import Change
from . import history, records
from .ownership import Erasure

NAMELESS = "a purged name"


def erase(database: sqlite3.Connection, erasure: Erasure, live: bool) -> None:
    """Inside the caller's transaction. Doing it twice is harmless."""
    words, formers = records.read_words(database), records.read_former_words(database)
    steps = history.every_step(database)
    spelled = {name for row in words.values() for name in row.names}
    spelled |= {name for former in formers.values() for name in former.names}
    spelled |= {name for step in steps for pair in step.change.names.values() for called in pair for name in called}
    hidden = set(filter(erasure.hides, spelled))

    records.delete_lessons(database, erasure.lessons)
    for lesson in erasure.typed:
        records.erase_typed_name(database, lesson)
    taken = {names.key(name) for row in words.values() for name in row.names}
    for word, row in words.items():
        if hidden.intersection(row.names):  # in a snapshot, so it takes the names that it was given later
            later = tuple(name for name in erasure.renamed.get(word, ()) if names.key(name) not in taken)
            left = tuple(name for name in row.names if name not in hidden) or later
            taken.update(map(names.key, left))
            records.write_word(database, word, row._replace(names=left))
    for word, former in formers.items():
        if word in erasure.words:
            records.write_former_word(database, word, None)
        elif hidden.intersection(former.names):
            left = tuple(name for name in former.names if name not in hidden)
            records.write_former_word(database, word, former._replace(names=left))
    records.mend_words(database)

    # A snapshot's word may have had no lessons but these, and then its steps lead nowhere either.
    gone = erasure.words | (set(words) - set(records.read_words(database)))
    before = history.read(database, "history")
    after = _surviving(before, erasure.lessons, gone, hidden)
    if live or steps != after + _surviving(history.read(database, "undone"), erasure.lessons, gone, hidden):
        database.execute("DELETE FROM history")
        database.execute("DELETE FROM undone")
        for step in reversed(after):
            history.push(database, "history", step.action, step.summary, step.change)
        if not after or after[0].action != history.PURGE:
            history.push(database, "history", history.PURGE, "a purge", Change())
    records.delete_lessons(database, history.unreachable(database))


def _surviving(steps: list[history.Step], lessons: set[int], words: set[int], hidden: set[str]) -> list[history.Step]:
    """A step that would bring back an erased word or name goes, with the older steps that lie behind it."""
    kept = []
    stuck_lessons: set[int] = set()
    stuck_words: set[int] = set()
    for step in steps:
        entries = {lesson: pair for lesson, pair in step.change.entries.items() if lesson not in lessons}
        change = Change(entries, step.change.names)
        quoted = {name for pair in change.names.values() for called in pair for name in called}
        blocked = stuck_lessons.intersection(entries) or stuck_words.intersection(change.names)
        if blocked or change.words & words or quoted & hidden:
            stuck_lessons.update(entries)
            stuck_words.update(change.names)
        elif entries or step.action == history.PURGE:
            summary = step.summary
            for name in sorted(hidden, key=len, reverse=True):
                summary = summary.replace(f'"{name}"', NAMELESS)
            kept.append(step._replace(summary=summary, change=change))
    return kept
