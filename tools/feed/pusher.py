"""Sending the newest frame to the daemon. Frames that come meanwhile are dropped, never queued."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..client import Client, ShowtellError

HOPELESS = ("not_feed", "no_permission", "too_large", "bad_request")  # trying again cannot help


@dataclass(frozen=True)
class Shot:
    encode: Callable[[], bytes]  # to JPEG or PNG. It is called only if the frame is sent
    taken_at: float  # on time.monotonic()
    label: Any = None  # the caller's own


class Pusher:
    """It sends from a thread of its own inside a `with` block, and outlasts a daemon that restarts."""

    def __init__(
        self,
        robot: Client,
        source: str,
        fps: float,
        tell: Callable[[str], None],
        on_sent: Callable[[Shot, float], None] = lambda shot, time: None,
    ) -> None:
        """`tell` hears of each new trouble, and `on_sent` of the time that the daemon gave each frame."""
        self.sent = 0
        self._robot, self._source, self._period_s, self._tell, self._on_sent = robot, source, 1 / fps, tell, on_sent
        self._changed = threading.Condition()
        self._newest: Shot | None = None
        self._closing = False
        self._trouble: str | None = None
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="pusher", daemon=True)

    def __enter__(self) -> Pusher:
        self._thread.start()
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(5)
        if self._failure and kind is None:
            raise self._failure

    def offer(self, shot: Shot) -> None:
        """Never waits. Raises whatever has ended the sending for good."""
        if self._failure:
            raise self._failure
        with self._changed:
            self._newest = shot
            self._changed.notify()

    def _run(self) -> None:
        due = 0.0
        try:
            while shot := self._next():
                due = max(due + self._period_s, time.monotonic())
                self._send(shot)
                time.sleep(max(0, due - time.monotonic()))
        except Exception as error:
            self._failure = error

    def _next(self) -> Shot | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._closing)
            shot, self._newest = self._newest, None
        return shot

    def _send(self, shot: Shot) -> None:
        try:
            file = shot.encode()
            reply = self._robot.feed(file, source=self._source, age=time.monotonic() - shot.taken_at)
        except ShowtellError as error:
            if error.code in HOPELESS:
                raise
            if error.code != self._trouble:
                self._tell(f"{error.message}; still trying")
            self._trouble = error.code
            return
        if self._trouble or not self.sent:
            self._tell(f"feeding from {self._source}")
        self._trouble, self.sent = None, self.sent + 1
        self._on_sent(shot, reply["time"])
