"""A camera that keeps simulated time."""

import threading
import time
from collections import deque

from showtell.hal.camera import CameraFrame, CameraLink

from .painter import Moment, Painter

TICKS_PER_FRAME = 5  # during a move


class _Device:
    identity = "painted"

    def open(self):
        pass

    check = close = open

    def grab(self, wanted):
        time.sleep(0.2)
        return time.monotonic()


class SimulatedCamera(CameraLink):
    """During a watched move the arm waits for each frame to be judged, so none is missed on a slow machine."""

    def __init__(self, arm, rig):
        super().__init__("painted", _Device())
        self.extras = ()
        self.is_moving = lambda: False
        self._arm, self.painter, self._ticks = arm, Painter(arm.model, rig), 0
        self._past, self._still = deque(maxlen=rig.lag_ticks + 1), (None, None)
        self._turn, self._asking, self._painting = threading.Condition(), False, threading.Lock()

    def fresh(self, timeout_s=2):
        moment = None
        if threading.current_thread().name == "path watch":
            with self._turn:
                self._asking = True
                self._turn.notify_all()
                while self._asking and self.is_moving():
                    self._turn.wait(0.02)
                moment, self._asking = None if self._asking else self._exposed, False
        if moment is None:
            key = self._arm.data.xpos.tobytes(), id(self.extras)
            self._still = self._still if self._still[0] == key else (key, self._now())
            moment = self._still[1]
        with self._painting:
            return CameraFrame(self.painter.paint(moment), time.monotonic())

    def tick(self):
        self._past.append(self._now())
        self._ticks += 1
        if self._ticks % TICKS_PER_FRAME == 0:
            with self._turn:
                if self._await_watch():
                    self._exposed, self._asking = self._past[0], False
                    self._turn.notify_all()
                    self._await_watch()

    def settle(self):
        """Time has passed with the arm at rest."""
        self._past.clear()

    def _await_watch(self):
        while not self._asking and any(thread.name == "path watch" for thread in threading.enumerate()):
            self._turn.wait(0.02)
        return self._asking

    def _now(self):
        return Moment(self._arm.data.geom_xpos.copy(), self._arm.data.geom_xmat.copy(), self.extras)
