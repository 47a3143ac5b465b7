"""An engine that hangs the worker."""

import threading

from .cheap import ByColourAlone


class Stuck(ByColourAlone):
    def describe(self, percept):
        threading.Event().wait()
