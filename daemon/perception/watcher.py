"""Glancing at the table between commands, so that the robot knows which thing was just put down."""

import threading
from collections.abc import Callable
from contextlib import suppress

from ...hal.device import DeviceError
from ...hal.threads import RestartingThread
from ...learner.errors import Refused
from ...learner.percepts import Picture
from ...learner.vision.change import changed
from ..lessons.jobs import Jobs
from .tracker import TrackedSighting, Tracker
from .views import View, Views

GLANCE_S = 0.4


class SceneWatcher:
    """Segments only when the scene has changed and then stayed still for a glance."""

    def __init__(self, jobs: Jobs, views: Views, tracker: Tracker, distracted: Callable[[], bool]) -> None:
        """It does not look while `distracted`, as when the arm is over the table."""
        # Called from the watcher's thread, with the last thing to arrive alone and when it did.
        self.on_put_down: Callable[[TrackedSighting, float, View], None] = lambda *_: None
        self._jobs, self._views, self._tracker, self._distracted = jobs, views, tracker, distracted
        self._closing = threading.Event()
        self.thread = RestartingThread("scene watcher", self._watch)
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
            self._survey(self._views.take())

    def _watch(self) -> None:
        while not self._closing.wait(GLANCE_S):
            if self._jobs.state == "ready" and not self._distracted():
                with suppress(DeviceError, Refused):
                    self._glance(self._views.take())

    def _glance(self, view: View) -> None:
        last, self._last = self._last, view.picture
        is_still = last is not None and not changed(last, view.picture)
        if is_still and (self._surveyed is None or changed(self._surveyed, view.picture)):
            self._surveyed = view.picture
            scene, put_down = self._survey(view), self._tracker.put_down
            if put_down and put_down[0] in scene:
                self.on_put_down(*put_down, view)

    def _survey(self, view: View) -> list[TrackedSighting]:
        return self._jobs.run(lambda vocabulary: self._tracker.survey(vocabulary, view))
