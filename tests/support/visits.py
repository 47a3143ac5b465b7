"""A person at a robot that is in hands-free mode."""

import queue
import threading
from contextlib import suppress

from showtell.learner import media
from showtell.tools.client import ShowtellError

from .voices import joined
from .waiting import wait_until

ALOUD = "asked", "taught", "corrected", "found"
DEEDS = *ALOUD, "ignored", "pointed", "picked"


class Visit:
    def __init__(self, robot):
        self.robot, self._deeds, self._answers = robot, queue.Queue(), robot.get("/v1/mock")["spoken"]
        threading.Thread(target=self._note, args=(robot.watch(),), daemon=True).start()

    def _note(self, events):
        with suppress(ShowtellError):
            for event in events:
                if event["event"] in DEEDS:
                    self._deeds.put(event)

    def next(self, kind, aloud=True):
        deed = self._deeds.get(timeout=90)
        assert deed["event"] == kind, deed
        if aloud and kind in ALOUD:  # it hears nothing meanwhile
            self._answers += 1
            wait_until(lambda: self.robot.get("/v1/mock")["spoken"] == self._answers)
            wait_until(lambda: self.robot.status()["listening"])
        return deed

    def say(self, *parts):
        self.robot.mock("say", audio=media.flac(joined(*parts)))
