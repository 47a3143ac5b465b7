"""Requests take the arm one at a time, in order, and can all be dropped at once."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...hal.arm.mover import Interrupted
from ...learner.errors import Refused

MOST_WAITING = 8
GLANCE_S = 0.02  # how often a waiting request checks that its client is still there


class Stop(threading.Event):
    """Set when one request must end. Whoever looks at it also notices that the request's client has hung up."""

    def __init__(self, gone: threading.Event, on_gone: Callable[[], object]) -> None:
        super().__init__()
        self._gone, self._on_gone = gone, on_gone
        self.has_arm = False  # until then, a client that hangs up only leaves the queue

    def is_set(self) -> bool:
        if self._gone.is_set() and not super().is_set():
            if self.has_arm:
                self._on_gone()
            self.set()
        return super().is_set()

    def wait(self, timeout: float | None = None) -> bool:
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while not self.is_set() and (left := end - time.monotonic()) > 0:
            super().wait(min(left, GLANCE_S))
        return self.is_set()


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()  # never held for long, so that `drop_all` does not wait
        self._in_hand: list[Stop] = []
        self._line: list[Stop] = []

    def __len__(self) -> int:
        return len(self._line)

    @contextmanager
    def admit(self, stop: Stop) -> Iterator[None]:
        """From here on `drop_all` reaches the request, even while it still listens for its word."""
        with self._changed:
            if len(self._in_hand) > MOST_WAITING:
                raise Refused("busy", f"{MOST_WAITING} moves are waiting for the arm; try again when they are done")
            self._in_hand.append(stop)
        try:
            yield
        finally:
            with self._changed:
                self._in_hand.remove(stop)

    @contextmanager
    def take(self, stop: Stop) -> Iterator[None]:
        with self._changed:
            self._line.append(stop)
        try:
            while not stop.is_set() and self._line[0] is not stop:
                with self._changed:
                    self._changed.wait(GLANCE_S)
            if stop.is_set():
                raise Interrupted
            stop.has_arm = True
            yield
        finally:
            stop.has_arm = False
            with self._changed:
                self._line.remove(stop)
                self._changed.notify_all()

    def drop_all(self) -> None:
        with self._changed:
            for stop in self._in_hand:
                stop.set()
            self._changed.notify_all()
