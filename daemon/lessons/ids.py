"""Ids that are never reused: not after a restart, a restore or the loss of the database."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..runtime.files import write_durably

KINDS = ("lesson", "word", "question", "sighting", "change")
LEAST_BLOCK = 16


class Ids:
    """Reserves ids in blocks, in a file that no restore touches. A crash skips the rest of a block."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.next = dict.fromkeys(KINDS, 1)
        with suppress(OSError, ValueError, TypeError, AttributeError):  # the database keeps a second record
            self.raise_to(json.loads(path.read_bytes()))
        self._first = dict(self.next)
        self._reserved = dict(self.next)
        self._lock = threading.Lock()

    def raise_to(self, counters: Mapping[str, int]) -> None:
        for kind in KINDS:
            self.next[kind] = max(self.next[kind], counters.get(kind, 1))

    def take(self, kind: str) -> int:
        with self._lock:
            taken = self.next[kind]
            self.next[kind] += 1
            if taken >= self._reserved[kind]:
                self._reserved[kind] = taken + max(LEAST_BLOCK, taken - self._first[kind])
                self._write(self._reserved)
            return taken

    def stream(self, kind: str) -> Iterator[int]:
        return iter(lambda: self.take(kind), None)

    def close(self) -> None:
        """Give back what was reserved and not used."""
        with self._lock:
            if self._reserved != self.next:
                self._reserved = dict(self.next)
                self._write(self._reserved)

    def _write(self, counters: Mapping[str, int]) -> None:
        with suppress(OSError):  # asking must go on when the disk is full
            write_durably(self.path, json.dumps(counters).encode())
