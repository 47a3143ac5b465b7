"""What happens on the robot, for whoever watches."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic_core import to_jsonable_python

type Event = dict[str, Any]


class Events:
    def __init__(self) -> None:
        self._watchers: list[Callable[[Event], None]] = []
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._watchers)

    def publish(self, kind: str, /, **fields: Any) -> None:
        if watchers := self._watchers:
            event = {"event": kind, "time": round(time.time(), 3), **to_jsonable_python(fields)}
            for watcher in watchers:
                watcher(event)

    @contextmanager
    def watched(self, watcher: Callable[[Event], None]) -> Iterator[None]:
        """`watcher` runs on the publisher's thread, so it must not wait."""
        with self._lock:
            self._watchers = [*self._watchers, watcher]
        try:
            yield
        finally:
            with self._lock:
                self._watchers = [other for other in self._watchers if other is not watcher]
