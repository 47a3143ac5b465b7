"""Threads that must last as long as the daemon."""

import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

RESTART_S = 0.5
REPORTED_S = 300


class RestartingThread(threading.Thread):
    """Runs its loop again whenever it raises, and ends when it returns."""

    def __init__(self, name: str, loop: Callable[[], None]) -> None:
        super().__init__(name=name, daemon=True)
        self._loop = loop
        self._fault: tuple[str, float] | None = None

    @property
    def trouble(self) -> str | None:
        """For `status`, until a few minutes have passed without a fault."""
        if self._fault is None or time.monotonic() - self._fault[1] > REPORTED_S:
            return None
        return f"the {self.name} thread failed ({self._fault[0]}) and was restarted; the log has the details"

    def run(self) -> None:
        while True:
            try:
                return self._loop()
            except BaseException as error:  # a plug-in may even call sys.exit
                kind = type(error).__name__
                if self.trouble is None or self._fault is None or self._fault[0] != kind:
                    log.exception("the %s thread failed, and starts again", self.name)
                self._fault = kind, time.monotonic()
            time.sleep(RESTART_S)
