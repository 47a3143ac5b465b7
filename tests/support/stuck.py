"""An engine that hangs the worker."""

import threading

from .plain import ByColour


class Stuck(ByColour):
    def describe(self, percept):
        threading.Event().wait()
