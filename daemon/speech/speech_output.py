"""Answering aloud, without making the reply wait."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ...hal.audio import Samples
from ...hal.audio.espeak import synthesise
from ...hal.device import DeviceError
from ...hal.threads import RestartingThread
from ...learner.errors import Refused
from ...learner.percepts import RATE
from ..lessons.schema import Damaged
from ..lessons.store import Store
from ..runtime.devices import Devices
from ..runtime.replies import Word
from .half_duplex import HalfDuplex

log = logging.getLogger(__name__)

type Playback = tuple[Samples, int] | None
ECHO_S = 0.25  # the room rings on after the speaker has stopped
UNKNOWN = (440, 330)  # falling notes say "I don't know" in any language
LEARNED = (523, 784)

_synthesise = lru_cache(maxsize=32)(synthesise)


class SpeechOutput:
    """Says one thing at a time. Of those that pile up meanwhile, only the latest is still worth saying."""

    def __init__(self, devices: Devices, duplex: HalfDuplex, store: Store) -> None:
        self._devices, self._duplex, self._store = devices, duplex, store
        self._next: Callable[[], Playback] | None = None
        self._wake = threading.Condition()
        self._closing = False
        self.thread = RestartingThread("voice", self._speak)

    def start(self) -> None:
        self.thread.start()

    def close(self) -> None:
        self._closing = True
        self.hush()
        if self.thread.is_alive():
            self.thread.join(5)

    def answer(self, word: Word | None) -> None:
        """Play the word's most typical recording, or synthesise its typed name, or signal that there is no answer."""
        self._queue(lambda: self._speech(word) if word else _notes(UNKNOWN))

    def signal(self, notes: tuple[int, ...]) -> None:
        self._queue(lambda: _notes(notes))

    def hush(self) -> None:
        """Drop what has not been started."""
        self._queue(None)

    def _queue(self, speech: Callable[[], Playback] | None) -> None:
        with self._wake:
            self._next = speech if self._devices.speaker.state.state == "ready" else None
            self._wake.notify()

    def _speech(self, word: Word) -> Playback:
        sound = self._store.lesson(word.example).sound()
        if sound is None:
            return _synthesise(word.name) if word.name else None
        return sound * np.float32(0.8 / max(float(np.abs(sound).max()), 1e-4)), RATE

    def _speak(self) -> None:
        while not self._closing:
            with self._wake:
                self._wake.wait_for(lambda: self._next or self._closing)
            with self._duplex.take():
                with self._wake:
                    make, self._next = self._next, None
                try:
                    if make and (speech := make()):
                        with self._devices.speaker.use() as speaker:
                            speaker.play(*speech)
                        time.sleep(ECHO_S)
                except (DeviceError, Refused, Damaged, sqlite3.Error, OSError) as error:
                    log.debug("the answer was not spoken: %s", error)


def _notes(pitches: tuple[int, ...]) -> Playback:
    times = np.arange(int(0.14 * RATE)) / RATE
    notes = [0.3 * np.hanning(len(times)) * np.sin(2 * np.pi * pitch * times) for pitch in pitches]
    return np.concatenate(notes).astype(np.float32), RATE
