"""Erasing from everywhere: the database, its log and free pages, the undo history and every snapshot.

Deleting overwrites a row, but not the stale copies that were left when it moved between pages. So files are vacuumed.
That is slow, so it is done on the caller's thread: changes wait for it, and questions do not.
"""

import json
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from ...learner import names
from ...learner.errors import Refused
from ..runtime import files, replies
from ..runtime.worker import in_background
from . import erasing, migrations, recovery, schema
from .edits import counted
from .jobs import Jobs
from .ownership import Erasure, Holdings
from .snapshots import Snapshots
from .store import Store

SLACK_BYTES = 2**20


def purge(jobs: Jobs, name: str | None, word: int | None, lesson: int | None, preview: bool) -> replies.Purged:
    """Purge a name, a word or a lesson, even one that was forgotten earlier and lingers in snapshots."""
    store, snapshots = jobs.store, jobs.snapshots
    with jobs.alone(writes=not preview):
        if not preview:
            finish(store, snapshots)
        holdings = in_background(_holdings, store, snapshots)
        if name is not None:
            name = names.clean(name)
            erasure, texts = holdings.of_name(name, jobs.run(lambda known: known.learner.lexicon.named(name)))
        else:
            erasure, texts = holdings.of_word(word) if word is not None else holdings.of_lesson(lesson or 0)
        wrecks = [kept.name for kept in recovery.wrecks(store.folder) if any(kept.glob("*.db*"))]  # which may hold it
        if not (erasure.lessons or erasure.words or texts or wrecks):
            raise Refused(
                "unknown_word", "nothing of that is stored anywhere; `showtell words --lessons` lists what is"
            )
        going = sorted(erasure.words & set(holdings.living))
        words, known = jobs.run(
            lambda known: ([known.word(i) for i in going], sorted(filter(known.learner.lexicon.get, erasure.lessons)))
        )
        copies = _holding(snapshots, erasure)
        what = counted(len(erasure.lessons), "lesson") + f" and {counted(len(texts), 'name')}" * bool(texts)
        if not preview:
            _require_room(store, copies)
            with store.writing() as database:
                erasing.begin(database, erasure)
            jobs.catch_up("purge", "")
            in_background(finish, store, snapshots)
    return replies.Purged(
        action="purge",
        summary=f"{'would erase' if preview else 'erased'} {what} for good",
        lessons=sorted(erasure.lessons),
        forgotten=sorted(erasure.lessons.difference(known)),
        words=words,
        names=texts,
        snapshots=[copy.stem for copy in copies],
        damaged=wrecks,
    )


def forgotten(jobs: Jobs) -> replies.Forgotten:
    """What a purge could still erase, though the robot no longer knows it."""
    with jobs.alone(writes=False):
        lessons = in_background(_holdings, jobs.store, jobs.snapshots).forgotten()
    return replies.Forgotten(lessons=[replies.ForgottenLesson(id=i, word=word, name=name) for i, word, name in lessons])


def finish(store: Store, snapshots: Snapshots) -> None:
    """Carry the purges that have begun to every file."""
    with store.reading() as database:
        erasures = [Erasure.model_validate_json(text) for (text,) in database.execute("SELECT erasure FROM erasures")]
    if not erasures:
        return
    snapshots.finish()
    try:
        with store.connection() as database:
            for erasure in erasures:
                for path in _holding(snapshots, erasure):
                    _rewrite(path, erasure, store.beat)
                for kept in recovery.wrecks(store.folder):
                    _clear_wreck(kept, erasure)
            database.execute("VACUUM")
            _empty_log(database)
            database.execute("DELETE FROM erasures")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except Refused as error:
        cause = getattr(error.__cause__, "strerror", None) or error.__cause__ or error
        store.unfinished = (
            f"a purge is unfinished ({cause}): the robot has forgotten, but the files still hold traces; "
            "mend that, then purge again or restart"
        )
        raise Refused("purge_unfinished", store.unfinished) from error
    store.unfinished = None


def _holdings(store: Store, snapshots: Snapshots) -> Holdings:
    holdings = Holdings()
    snapshots.finish()
    with store.reading() as database:
        holdings.read(database, live=True)
    for snapshot in snapshots.all():
        with suppress(sqlite3.DatabaseError, schema.Damaged, Refused), snapshot.open() as database:
            holdings.read(database, live=False)
    return holdings


def _holding(snapshots: Snapshots, erasure: Erasure) -> list[Path]:
    """The snapshots that may hold any of it."""
    paths = []
    for snapshot in snapshots.all():
        with suppress(sqlite3.DatabaseError, schema.Damaged, Refused), snapshot.open() as database:
            if erasure.spares(database):
                continue
        paths.append(snapshot.path)
    return paths


def _require_room(store: Store, copies: list[Path]) -> None:
    """A vacuum writes the database twice, and snapshots are rewritten one at a time."""
    with store.unwritable():
        with store.reading() as database:
            size = database.execute("PRAGMA page_count").fetchone()[0] * schema.PAGE_SIZE
        needed = 2 * max([size, *(copy.stat().st_size for copy in copies)]) + SLACK_BYTES
        if (short := needed - shutil.disk_usage(store.folder).free) > 0:
            raise OSError(0, f"a purge needs {-(-short // 2**20)} MB more to rewrite the files")


def _rewrite(snapshot: Path, erasure: Erasure, beat: Callable[[], None]) -> None:
    """Into a new file, which is a third of the writing that a vacuum in place would be."""
    scratch = files.scratch_for(snapshot)
    try:
        with closing(schema.connect(snapshot, "rw")) as copy:
            copy.set_progress_handler(beat, 2000)
            migrations.upgrade(copy, snapshot)
            with copy:
                copy.execute("BEGIN")
                erasing.erase(copy, erasure, live=False)
            copy.execute("VACUUM INTO ?", (str(scratch),))
        files.publish(scratch, snapshot)
    except (sqlite3.DatabaseError, schema.Damaged, Refused) as error:
        if isinstance(error, sqlite3.DatabaseError) and not schema.is_damage(error):
            raise
        snapshot.unlink()  # what cannot be read cannot be searched, so it goes whole
        files.sync(snapshot.parent)
    finally:
        scratch.unlink(missing_ok=True)


def _clear_wreck(kept: Path, erasure: Erasure) -> None:
    """A damaged database goes whole too. Its report quotes the names of the lessons that were lost."""
    for path in kept.glob("*.db*"):
        path.unlink()
    files.sync(kept)
    if (report := kept / recovery.REPORT).exists():
        text = recovery.QUOTED.sub(
            lambda name: erasing.NAMELESS if erasure.hides(json.loads(name[0])) else name[0], report.read_text()
        )
        files.write_durably(report, text.encode())


def _empty_log(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise Refused("busy", "another program is reading lessons.db")
