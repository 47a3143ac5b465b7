"""The snapshots that nobody asks for: the periodic ones, and the one at shutdown."""

import sqlite3
import time
from contextlib import suppress

from ..runtime.config import LiveConfig
from .jobs import Jobs
from .schema import Damaged


class SnapshotSchedule:
    def __init__(self, jobs: Jobs, config: LiveConfig) -> None:
        self._jobs, self._config = jobs, config
        self._last = time.monotonic()

    def tick(self) -> None:
        now = time.monotonic()
        if self._jobs.state == "ready" and now - self._last > 60 * self._config.now.snapshots.every_minutes:
            self._last = now
            self._jobs.worker.start(self._periodic)

    def close(self) -> None:
        with self._jobs.changing:  # a purge or a restore is let finish
            self._jobs.worker.run(self._take, "shutdown")

    def _periodic(self) -> None:
        if not self._jobs.changing.acquire(blocking=False):  # a purge may be under way, so try at the next tick
            self._last = float("-inf")
            return
        try:
            self._take("periodic")
        finally:
            self._jobs.changing.release()

    def _take(self, reason: str) -> None:
        if self._jobs.vocabulary and self._jobs.store.revision:
            with suppress(sqlite3.Error, OSError, Damaged):
                self._jobs.snapshots.begin(reason)
