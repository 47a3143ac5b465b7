"""Glancing at the table between commands, so that the robot knows which thing was just put down."""

import threading
from collections.abc import Callable
from contextlib import suppress

import cv2

from ..hal.device import DeviceError
from ..hal.threads import RestartingThread
from ..learner.errors import Refused
from ..learner.percepts import Picture
from .eyes import Eyes, Seen, View
from .mind import Mind

GLANCE_S = 0.4


class Lookout:
    """Compares thumbnails, and segments only when the scene has changed and then stayed still for a glance."""

    def __init__(self, mind: Mind, eyes: Eyes, distracted: Callable[[], bool]) -> None:
        """It does not look while `distracted`, as when the arm is over the table."""
        self.on_still: Callable[[list[Seen], View], None] = lambda *_: None  # called from the lookout's thread
        self._mind, self._eyes, self._distracted = mind, eyes, distracted
        self._closing = threading.Event()
        self.thread = RestartingThread("lookout", self._watch)
        self._last: Picture | None = None
        self._surveyed: Picture | None = None

    def start(self) -> None:
        self.thread.start()

    def close(self) -> None:
        self._closing.set()
        if self.thread.is_alive():
            self.thread.join(3)

    def settle(self) -> None:
        """Take in the table as it is now, so that what comes next is known to be new."""
        with suppress(DeviceError, Refused):
            self._survey(self._eyes.view())

    def _watch(self) -> None:
        while not self._closing.wait(GLANCE_S):
            if self._mind.state == "ready" and not self._distracted():
                with suppress(DeviceError, Refused):
                    self._glance(self._eyes.view())

    def _glance(self, view: View) -> None:
        last, now = self._last, cv2.resize(view.picture, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
        self._last = now
        if _alike(now, last) and not _alike(now, self._surveyed):
            self._surveyed = now
            self.on_still(self._survey(view), view)

    def _survey(self, view: View) -> list[Seen]:
        return self._mind.run(lambda vocabulary: self._eyes.survey(vocabulary, view))


def _alike(one: Picture, other: Picture | None) -> bool:
    return other is not None and one.shape == other.shape and cv2.norm(one, other, cv2.NORM_INF) < 14
