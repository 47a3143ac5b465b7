"""Taking turns to speak and to listen, so that the robot never hears its own voice."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class HalfDuplex:
    def __init__(self) -> None:
        self._turn = threading.Condition()
        self._taken = False
        self._waiting = 0

    @property
    def wanted(self) -> bool:
        """Whoever took a turn in the `background` must now give it up."""
        return self._waiting > 0

    @contextmanager
    def take(self, background: bool = False) -> Iterator[None]:
        urgency = 0 if background else 1
        with self._turn:
            self._waiting += urgency
            self._turn.wait_for(lambda: not self._taken and not (background and self._waiting))
            self._waiting -= urgency
            self._taken = True
        try:
            yield
        finally:
            with self._turn:
                self._taken = False
                self._turn.notify_all()
