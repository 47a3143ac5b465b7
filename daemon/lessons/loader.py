"""Getting the vocabulary ready, and keeping it so: loading it, and recovering from damage."""

import ctypes
import logging
import sqlite3
import time
from contextlib import suppress

from ...learner.encoders.models import Models
from ...learner.errors import Refused
from ...learner.learner import Learner
from ...learner.memory import Setup
from ..runtime import files
from ..runtime.config import Config, LiveConfig
from ..runtime.events import Events
from . import purge, recovery, schema
from .jobs import Jobs
from .vocabulary import Vocabulary

log = logging.getLogger(__name__)

RETRY_S = 3
VERIFY_FIRST_BYTES = 32 * 2**20  # a larger database is verified after the start instead of before it


class Loader:
    def __init__(self, jobs: Jobs, models: Models, config: LiveConfig, events: Events) -> None:
        self._jobs, self._models, self._config, self._events = jobs, models, config, events
        self._store, self._snapshots, self._worker = jobs.store, jobs.snapshots, jobs.worker
        self._reports: list[str] = []
        self._closing = False
        self._suspicious = self._guessing = False
        self._loaded_at = time.monotonic()
        self.make_learner(config.now)  # so that a wrong engine or option stops the start
        with suppress(OSError, schema.Damaged):
            self._store.check_header()  # and so does a newer format, before anything is touched

    def make_learner(self, config: Config) -> Learner:
        return Learner(Setup(self._models, options=config.engine_options), config.engine, config.matcher)

    def start(self) -> None:
        self._worker.start(self._load, first=True)

    def reload(self) -> None:
        """With the engine and the matcher that the config now names."""
        self._worker.start(self._load)

    def tick(self) -> None:
        self._reports = recovery.reports(self._store.folder) if self._reports else []
        if self._jobs.state == "failed" and time.monotonic() - self._loaded_at > RETRY_S:
            self._loaded_at = float("inf")
            self.start()
        if not self._guessing and (vocabulary := self._jobs.vocabulary) and vocabulary.unguessed() is not None:
            self._guessing = True
            self._worker.start(self._guess)

    def _guess(self) -> None:
        """One spelling, unless the lessons are being changed: the worker never waits for that."""
        self._guessing = False
        if self._jobs.changing.acquire(blocking=False):
            try:
                if (vocabulary := self._jobs.vocabulary) and (lesson := vocabulary.unguessed()) is not None:
                    vocabulary.guesses.make(lesson)
            finally:
                self._jobs.changing.release()

    def close(self) -> None:
        self._closing = True

    def notices(self) -> list[str]:
        troubles = self._store.unfinished, self._store.trouble, self._snapshots.trouble
        return [*self._reports, *filter(None, troubles)]

    def suspect_damage(self) -> None:
        """Have the worker read the whole database, and recover if it must."""
        if not self._suspicious and not self._closing:
            self._suspicious = True
            self._worker.start(self._heal)

    def _load(self, first: bool = False, damage: str | None = None) -> None:
        self._jobs.vocabulary = None
        if self._jobs.state != "failed":
            self._jobs.settled.clear()
            self._announce("starting", Refused("starting", "showtell is loading its lessons; try again in a moment"))
        try:
            try:
                if damage:
                    raise schema.Damaged(damage)
                self._open(first)
            except (sqlite3.DatabaseError, schema.Damaged) as error:
                if not schema.is_damage(error):
                    raise
                recovery.recover(self._store, self._snapshots, str(error))
                self._open(first=False)
            self._jobs.state = "ready"
            self._events.publish("state", state=self._jobs.state)
        except Refused as error:
            self._announce("failed", error)
        except Exception as error:
            log.debug("the lessons cannot be loaded", exc_info=True)
            self._announce(
                "failed", Refused("cannot_start", f"cannot load the lessons in {self._store.folder}: {error}")
            )
        self._loaded_at = time.monotonic()
        self._jobs.settled.set()

    def _open(self, first: bool) -> None:
        store = self._store
        if first:
            with suppress(OSError):
                for left in store.folder.glob(f"**/*{files.SCRATCH}*"):
                    left.unlink()
        if not store.path.exists():
            if store.ids.path.exists() or self._snapshots.all() or any(store.folder.glob("lessons.db-*")):
                raise schema.Damaged("it was missing")
            store.create()
        store.open()
        self._reports = recovery.reports(store.folder)
        small = store.path.stat().st_size < VERIFY_FIRST_BYTES
        if first and small:
            store.verify()
        with suppress(Refused):
            self._snapshots.upgrade_store()
            purge.finish(store, self._snapshots)
            store.drop_unfiled()
        vocabulary = Vocabulary(store, self.make_learner(self._config.now), self._events)
        vocabulary.learner.warm_up()
        for done, total in vocabulary.load():
            if self._closing:
                raise Refused("stopping", "showtell is shutting down")
            message = f"showtell is rebuilding its features: {done} of {total} lessons are done; wait"
            self._announce("rebuilding", Refused("rebuilding", message), quiet=done % 100 != 0)
        self._jobs.vocabulary = vocabulary
        if first and not small:  # only now, or it would slow the loading
            self._snapshots.check_soon()
        with suppress(AttributeError):  # only glibc has it, and only glibc keeps all that loading has freed
            ctypes.CDLL(None).malloc_trim(0)

    def _announce(self, state: str, problem: Refused, quiet: bool = False) -> None:
        if problem.message != self._jobs.problem.message and not quiet:
            log.log(logging.ERROR if state == "failed" else logging.INFO, "%s", problem)
            self._events.publish("state", state=state, message=problem.message)
        self._jobs.state, self._jobs.problem = state, problem

    def _heal(self) -> None:
        try:
            self._store.verify()
        except (sqlite3.DatabaseError, schema.Damaged) as error:
            if schema.is_damage(error):
                self._load(damage=str(error))
        finally:
            self._suspicious = False
