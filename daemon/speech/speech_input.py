"""Listening for a word. The microphone is open only inside these calls."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing

import numpy as np
import soxr

from ...learner.errors import Refused
from ...learner.percepts import RATE, Sound
from ...learner.speech.endpoint import Endpointer, NearVoice
from ..runtime.devices import Devices
from ..runtime.events import Events
from .half_duplex import HalfDuplex

LEVEL_EVERY_S = 0.08
LONGEST_WORD_S = 13  # past the wait for a word to begin, a room that never falls quiet is given up on


class SpeechInput:
    def __init__(self, devices: Devices, duplex: HalfDuplex, events: Events) -> None:
        self.listening = False
        self._devices, self._duplex, self._events = devices, duplex, events
        self._command = threading.Lock()

    def listen(self, seconds: float, cancelled: Callable[[], bool]) -> Sound:
        """The next utterance, as soon as it has ended. It must begin within `seconds`."""
        if not self._command.acquire(blocking=False):
            raise Refused("busy", "the robot is already listening for another command; try again when that ends")
        try:
            with self._duplex.take():
                endpointer, deadline = NearVoice(), time.monotonic() + seconds

                def over() -> bool:
                    return cancelled() or time.monotonic() > deadline + LONGEST_WORD_S * endpointer.speaking

                with closing(self._utterances(endpointer, over)) as heard:
                    utterance = next(heard, endpointer.held)
        finally:
            self._command.release()
        if cancelled():
            raise Refused("cancelled", "listening was stopped, and nothing was learned")
        if utterance is None:
            raise Refused("silence", f"nothing was heard in {seconds:g} s; speak up, or run `showtell doctor`")
        return utterance

    def overhear(self, endpointer: Endpointer, over: Callable[[], bool]) -> Sound | None:
        """The next utterance, unless a command or an answer wants its turn first."""
        with self._duplex.take(background=True):
            if over():
                return None
            with closing(self._utterances(endpointer, lambda: self._duplex.wanted or over())) as heard:
                return next(heard, None)

    def require(self) -> None:
        self._devices.microphone.require()

    def _utterances(self, endpointer: Endpointer | NearVoice, over: Callable[[], bool]) -> Generator[Sound]:
        """Each utterance until `over` says so. The caller has the turn."""
        with self._devices.microphone.use() as microphone, microphone.listen() as stream:
            resampler = soxr.ResampleStream(stream.rate, RATE, 1)
            self._set_listening(True)
            try:
                next_level = 0.0
                while not over():
                    chunk = resampler.resample_chunk(stream.read(0.1))
                    if len(chunk) and time.monotonic() > next_level:
                        next_level = time.monotonic() + LEVEL_EVERY_S
                        decibels = 10 * math.log10(float(np.mean(chunk**2)) + 1e-10)
                        self._events.publish("level", db=round(decibels, 1))
                    if (utterance := endpointer.feed(chunk)) is not None:
                        yield utterance
            finally:
                self._set_listening(False)

    def _set_listening(self, on: bool) -> None:
        self.listening = on
        self._events.publish("listening", on=on)
