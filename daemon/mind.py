"""Getting the vocabulary ready, and keeping it so: loading, recovering from damage, and snapshots."""

from __future__ import annotations

import ctypes
import logging
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from ..learner.encoders.models import Models
from ..learner.errors import Refused
from ..learner.learner import Learner
from ..learner.memory import Setup
from . import files
from .config import Config
from .events import Events
from .lessons import purge, recovery, schema
from .lessons.jobs import Jobs
from .lessons.snapshots import Snapshots
from .lessons.store import Store
from .lessons.vocabulary import Vocabulary
from .worker import Worker

log = logging.getLogger(__name__)

RETRY_S = 3
VERIFY_FIRST_BYTES = 32 * 2**20  # a larger database is verified after the start instead of before it


class Mind(Jobs):
    def __init__(self, config: Config, folder: Path, events: Events) -> None:
        worker = Worker()
        store = Store(folder, worker.beat)
        super().__init__(worker, store, Snapshots(store, config.snapshots, self.suspect_damage))
        self.config = config
        self.reports: list[str] = []
        self.events = events
        self.models = Models(config.models, config.threads, self.worker.beat)
        self._closing = False
        self._suspicious = False
        self._loaded_at = self._snapshot_at = time.monotonic()
        self.make_learner(config)  # so that a wrong engine or option stops the start
        with suppress(OSError, schema.Damaged):
            store.check_header()  # and so does a newer format, before anything is touched

    def make_learner(self, config: Config) -> Learner:
        return Learner(Setup(self.models, options=config.engine_options), config.engine, config.matcher)

    def start(self) -> None:
        self.worker.start(self._load, first=True)

    def reconfigure(self, config: Config) -> None:
        old, self.config, self.snapshots.settings = self.config, config, config.snapshots
        if (old.engine, old.matcher, old.engine_options) != (config.engine, config.matcher, config.engine_options):
            self.worker.start(self._load)

    def tick(self) -> None:
        """Called about once a second."""
        now = time.monotonic()
        self.worker.ping()
        self.reports = recovery.reports(self.store.folder) if self.reports else []
        if self.state == "failed" and now - self._loaded_at > RETRY_S:
            self._loaded_at = float("inf")
            self.worker.start(self._load, first=True)
        if self.state == "ready" and now - self._snapshot_at > 60 * self.config.snapshots.every_minutes:
            self._snapshot_at = now
            self.worker.start(self._snapshot_on_time)

    def close(self) -> None:
        self._closing = True
        with self.changing:  # a purge or a restore is let finish
            self.worker.run(lambda: None)
            self._snapshot("shutdown")
        self.snapshots.close()
        self.worker.close()
        self.store.close()
        self.store.ids.close()

    def notices(self) -> list[str]:
        return [
            notice
            for notice in (*self.reports, self.store.unfinished, self.store.trouble, self.snapshots.trouble)
            if notice
        ]

    def suspect_damage(self) -> None:
        """Have the worker read the whole database, and recover if it must."""
        if not self._suspicious and not self._closing:
            self._suspicious = True
            self.worker.start(self._heal)

    def _snapshot_on_time(self) -> None:
        if not self._snapshot("periodic"):
            self._snapshot_at = float("-inf")

    def _snapshot(self, reason: str) -> bool:
        """False if a change is under way, which may be a purge."""
        if not self.changing.acquire(blocking=False):
            return False
        try:
            if self.vocabulary and self.store.revision:
                with suppress(sqlite3.Error, OSError, schema.Damaged):
                    self.snapshots.begin(reason)
        finally:
            self.changing.release()
        return True

    def _load(self, first: bool = False, damage: str | None = None) -> None:
        self.vocabulary = None
        if self.state != "failed":
            self.settled.clear()
            self._announce("starting", Refused("starting", "showtell is loading its lessons; try again in a moment"))
        try:
            try:
                if damage:
                    raise schema.Damaged(damage)
                self._open(first)
            except (sqlite3.DatabaseError, schema.Damaged) as error:
                if not schema.is_damage(error):
                    raise
                recovery.recover(self.store, self.snapshots, str(error))
                self._open(first=False)
            self.state = "ready"
            self.events.publish("state", state=self.state)
        except Refused as error:
            self._announce("failed", error)
        except Exception as error:
            log.debug("the lessons cannot be loaded", exc_info=True)
            self._announce(
                "failed", Refused("cannot_start", f"cannot load the lessons in {self.store.folder}: {error}")
            )
        self._loaded_at = time.monotonic()
        self.settled.set()

    def _open(self, first: bool) -> None:
        store = self.store
        if first:
            with suppress(OSError):
                for left in store.folder.glob(f"**/*{files.SCRATCH}*"):
                    left.unlink()
        if not store.path.exists():
            if store.ids.path.exists() or self.snapshots.all() or any(store.folder.glob("lessons.db-*")):
                raise schema.Damaged("it was missing")
            store.create()
        store.open()
        self.reports = recovery.reports(store.folder)
        small = store.path.stat().st_size < VERIFY_FIRST_BYTES
        if first and small:
            store.verify()
        with suppress(Refused):
            self.snapshots.upgrade_store()
            purge.finish(store, self.snapshots)
            store.drop_unfiled()
        vocabulary = Vocabulary(store, self.make_learner(self.config), self.events)
        vocabulary.learner.engine.warm_up()
        vocabulary.learner.matcher.warm_up()
        for done, total in vocabulary.load():
            if self._closing:
                raise Refused("stopping", "showtell is shutting down")
            message = f"showtell is rebuilding its features: {done} of {total} lessons are done; wait"
            self._announce("rebuilding", Refused("rebuilding", message), quiet=done % 100 != 0)
        self.vocabulary = vocabulary
        if first and not small:  # only now, or it would slow the loading
            self.snapshots.check_soon()
        with suppress(AttributeError):  # only glibc has it, and only glibc keeps all that loading has freed
            ctypes.CDLL(None).malloc_trim(0)

    def _announce(self, state: str, problem: Refused, quiet: bool = False) -> None:
        if problem.message != self.problem.message and not quiet:
            log.log(logging.ERROR if state == "failed" else logging.INFO, "%s", problem)
            self.events.publish("state", state=state, message=problem.message)
        self.state, self.problem = state, problem

    def _heal(self) -> None:
        try:
            self.store.verify()
        except (sqlite3.DatabaseError, schema.Damaged) as error:
            if schema.is_damage(error):
                self._load(damage=str(error))
        finally:
            self._suspicious = False
