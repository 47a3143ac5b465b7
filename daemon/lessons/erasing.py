"""Taking what a purge has chosen out of one database: the live one, or a snapshot."""

import sqlite3

from ...learner import names
from ...learner.lexicon import Change
from . import history, records
from .ownership import Erasure, spelled

NAMELESS = "a purged name"


def begin(database: sqlite3.Connection, erasure: Erasure) -> None:
    """Erase from the live database, and leave a note there, so that a crash cannot spare a copy."""
    erase(database, erasure, live=True)
    database.execute("INSERT INTO erasures (erasure) VALUES (?)", (erasure.model_dump_json(),))


def erase(database: sqlite3.Connection, erasure: Erasure, live: bool) -> None:
    """Inside the caller's transaction. Doing it twice is harmless."""
    words, formers = records.read_words(database), records.read_former_words(database)
    steps = history.every_step(database)
    hidden = set(filter(erasure.hides, spelled(database)))

    records.delete_lessons(database, erasure.lessons)
    for lesson in erasure.typed:
        records.erase_typed_name(database, lesson)
    for lesson, guess in records.read_guesses(database).items():
        if guess in hidden:
            records.write_guess(database, lesson, "")
    taken = {names.key(name) for row in words.values() for name in row.names}
    given: set[str] = set()
    for word, row in words.items():
        if hidden.intersection(row.names):  # in a snapshot, so it takes the names that it was given later
            later = tuple(name for name in erasure.renamed.get(word, ()) if names.key(name) not in taken)
            left = tuple(name for name in row.names if name not in hidden) or later
            taken.update(map(names.key, left))
            given.update(left)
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
    after, undone = (
        _surviving(history.read(database, stack), erasure.lessons, gone, hidden, given) for stack in history.STACKS
    )
    if live or steps != after + undone:
        database.execute("DELETE FROM history")
        database.execute("DELETE FROM undone")
        for step in reversed(after):
            history.push(database, "history", step.action, step.summary, step.change)
        if not after or after[0].action != history.PURGE:
            history.push(database, "history", history.PURGE, "a purge", Change())
    records.delete_lessons(database, history.unreachable(database))


def _surviving(
    steps: list[history.HistoryStep], lessons: set[int], words: set[int], hidden: set[str], given: set[str]
) -> list[history.HistoryStep]:
    """A step that would bring back an erased word or name goes, and so stays done for good.

    An older step can be undone around it only if the two share no lesson, word or name. Else it goes too.
    """
    kept = []
    stuck_lessons: set[int] = set()
    stuck_words, stuck_names = set(words), set(map(names.key, hidden | given))
    for step in steps:
        entries = {lesson: pair for lesson, pair in step.change.entries.items() if lesson not in lessons}
        change = Change(entries, step.change.names)
        keys = {names.key(name) for pair in change.names.values() for called in pair for name in called}
        is_blocked = stuck_lessons.intersection(entries) or stuck_words & change.words or stuck_names & keys
        if is_blocked or not (entries or step.action == history.PURGE):
            stuck_lessons.update(entries)
            stuck_words |= change.words
            stuck_names |= keys
        else:
            summary = step.summary
            for name in sorted(hidden, key=len, reverse=True):
                summary = summary.replace(f'"{name}"', NAMELESS)
            kept.append(step._replace(summary=summary, change=change))
    return kept
