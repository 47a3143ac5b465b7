"""Verified, rotated copies of the lesson database, made without holding up the robot."""

import logging
import re
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...learner.errors import Refused
from ..runtime import files, replies
from ..runtime.config import LiveConfig
from ..runtime.worker import lower_priority
from . import migrations, records, schema
from .store import Store

log = logging.getLogger(__name__)

SPARE_BYTES = 64 * 2**20  # a snapshot always leaves this much of the disk for lessons
QUICK_BYTES = 32 * 2**20  # a store this small is copied in a moment
WAY_BACK = "before-restore"
NAMED = ("manual", WAY_BACK, "before-upgrade")  # a person may count on these: each is a copy of its own, and goes last
_NAME = re.compile(r"(\d+)-\d{8}T\d{6}Z-([a-z-]+)")


class Snapshot(NamedTuple):
    number: int  # gives the order, as the clock cannot be trusted to
    reason: str
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    def open(self) -> closing[sqlite3.Connection]:
        return closing(migrations.read_as_current(self.path, "ro&immutable=1"))

    def info(self) -> replies.SnapshotInfo:
        size = 0
        with suppress(FileNotFoundError):  # rotated away just now
            size = self.path.stat().st_size
        return replies.SnapshotInfo(name=self.name, number=self.number, reason=self.reason, bytes=size)

    def problem(self, beat: Callable[[], None]) -> str | None:
        """Why it cannot be restored, if it cannot."""
        try:
            with self.open() as database:
                records.verify(database, beat)
        except (sqlite3.Error, schema.Damaged, Refused, OSError) as error:
            return str(error)
        return None


class Snapshots:
    def __init__(self, store: Store, config: LiveConfig) -> None:
        self.folder = store.folder / "snapshots"
        self.on_damage: Callable[[], None] = lambda: None  # called when a copy or a check finds the database damaged
        self.trouble: str | None = None  # why the last one failed, until one succeeds
        self.protected: Snapshot | None = None  # about to be restored, so not to be rotated away
        self._store = store
        self._config = config
        self._copier = ThreadPoolExecutor(1, "snapshots", lower_priority)
        self._pending: list[Future[Any]] = []
        self._lock = threading.Lock()

    def all(self) -> list[Snapshot]:
        """Newest first."""
        named = ((_NAME.fullmatch(path.stem), path) for path in self.folder.glob("*.db"))
        return sorted((Snapshot(int(match[1]), match[2], path) for match, path in named if match), reverse=True)

    def find(self, name: str | None) -> Snapshot:
        """By name or number; the newest if none is given."""
        for snapshot in self.all():
            if name in (None, snapshot.name, snapshot.path.name) or str(name).lstrip("0") == str(snapshot.number):
                return snapshot
        cause = "there is no snapshot yet" if name is None else f'there is no snapshot "{name}"'
        raise Refused("unknown_snapshot", f"{cause}; `showtell snapshot --list` lists them")

    def begin(self, reason: str) -> Future[Snapshot]:
        """Fix the lessons as they are at this moment, and copy them in the background."""
        with self._lock:
            self._pending = [copy for copy in self._pending if not copy.done()]
            self._pending.append(self._copier.submit(self._take, self._store.reader(), reason))
            return self._pending[-1]

    def before(self, action: str) -> None:
        """In a burst of changes to a large store, the copies in hand and the undo history stand in for more."""
        patience_s = 0.25 if self._store.path.stat().st_size < QUICK_BYTES else 0
        if not wait(self._pending[:-1], patience_s).not_done:
            self.begin(f"before-{action}")

    def upgrade_store(self) -> None:
        """Bring a database of an older format to the present one, once there is a snapshot of it as it was."""
        if self._store.outdated:
            self.begin("before-upgrade").result()
            self._store.upgrade()

    def check_soon(self) -> None:
        """Verify the live database in the background."""

        def check() -> None:
            try:
                self._store.verify()
            except sqlite3.DatabaseError, schema.Damaged:
                self.on_damage()

        self._pending.append(self._copier.submit(check))

    def finish(self) -> None:
        """Wait for the copies in hand."""
        wait(self._pending)

    def close(self) -> None:
        self._copier.shutdown()

    def _take(self, source: sqlite3.Connection, reason: str) -> Snapshot:
        try:
            with closing(source):
                snapshot = (reason not in NAMED and self._twin(source)) or self._copy(source, reason)
        except (sqlite3.Error, OSError, schema.Damaged) as error:
            self.trouble = f"no snapshot was taken: {getattr(error, 'strerror', None) or error}"
            log.warning("%s", self.trouble)
            if schema.is_damage(error):
                self.on_damage()
            raise Refused("cannot_write", self.trouble) from error
        self.trouble = None
        return snapshot

    def _twin(self, source: sqlite3.Connection) -> Snapshot | None:
        """The newest snapshot, if nothing has changed since."""
        for newest in self.all()[:1]:
            try:
                with newest.open() as database:
                    if records.read_counters(database)["revision"] == records.read_counters(source)["revision"]:
                        return newest
            except sqlite3.Error, schema.Damaged, Refused, KeyError:
                pass
        return None

    def _copy(self, source: sqlite3.Connection, reason: str) -> Snapshot:
        files.make_folder(self.folder)
        self._make_room(source.execute("PRAGMA page_count").fetchone()[0] * schema.PAGE_SIZE)
        number = max((snapshot.number for snapshot in self.all()), default=0) + 1
        path = self.folder / f"{number:06}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{reason}.db"
        scratch = files.scratch_for(path)
        try:
            with closing(schema.connect(scratch, "rwc")) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                source.backup(copy, pages=256, progress=lambda *_: self._store.beat())
                copy.execute("PRAGMA journal_mode = DELETE")
            with Snapshot(number, reason, scratch).open() as copy:
                records.verify(copy, self._store.beat)
            files.publish(scratch, path)
        finally:
            scratch.unlink(missing_ok=True)
        self._rotate()
        return Snapshot(number, reason, path)

    def _make_room(self, size: int) -> None:
        """Give up old snapshots for the new one, but not in vain, and never the newest."""
        short = size + SPARE_BYTES - shutil.disk_usage(self.folder).free
        spare = self._expendable()
        if short > sum(snapshot.path.stat().st_size for snapshot in spare):
            raise OSError(0, f"the disk is nearly full; free {-(-short // 2**20)} MB")
        while short > 0:
            short -= _remove(spare.pop())

    def _rotate(self) -> None:
        """Each reason has its own count, so that a run of one change cannot push out the snapshots of another."""
        everything, settings = self.all(), self._config.now.snapshots
        total = sum(snapshot.path.stat().st_size for snapshot in everything)
        for snapshot in reversed(self._expendable()):
            newer = sum(other.reason == snapshot.reason and other.number > snapshot.number for other in everything)
            if newer >= settings.keep or total > settings.budget_mb * 2**20:
                total -= _remove(snapshot)

    def _expendable(self) -> list[Snapshot]:
        """The last goes first. The newest never goes, nor does the way back from the last restore."""
        everything = self.all()
        kept = self.protected, next((snapshot for snapshot in everything if snapshot.reason == WAY_BACK), None)
        return sorted((old for old in everything[1:] if old not in kept), key=lambda old: old.reason not in NAMED)


def _remove(snapshot: Snapshot) -> int:
    size = snapshot.path.stat().st_size
    snapshot.path.unlink()
    return size
