"""Hands-free mode: keeping the microphone open, and passing on what is said and what is put down."""

import threading
import time

from ...hal.device import DeviceError
from ...hal.threads import RestartingThread
from ...learner.errors import Refused
from ...learner.remarks import Remarks
from ...learner.speech.endpoint import Endpointer
from ..perception.selection import Target
from ..perception.tracker import TrackedSighting
from ..perception.views import View, cut_off
from ..perception.watcher import SceneWatcher
from ..runtime.config import LiveConfig
from ..runtime.events import Events
from ..speech.speech_input import SpeechInput
from .conversation import Conversation

PAUSE_S = 0.9  # longer than a pause within a sentence, or between two sayings of a word


class HandsFree:
    def __init__(
        self,
        remarks: Remarks,
        conversation: Conversation,
        watcher: SceneWatcher,
        input: SpeechInput,
        config: LiveConfig,
        events: Events,
    ) -> None:
        self._remarks, self._conversation, self._watcher, self._input = remarks, conversation, watcher, input
        self._config, self._events = config, events
        self._closing = False
        self._on = threading.Event()
        self._switching, self._wish = threading.Lock(), object()
        self._since = 0.0  # what was put down before this has been dealt with
        self.thread = RestartingThread("hands-free", self._listen)
        watcher.on_put_down = self._notice

    @property
    def on(self) -> bool:
        return self._on.is_set()

    def start(self) -> None:
        self.thread.start()
        if self._config.now.hands_free.on_at_start:
            self._on.set()

    def close(self) -> None:
        self._closing = True
        self._on.clear()

    def switch(self, on: bool) -> None:
        wish = self._wish = object()
        if on and not self.on:
            self._input.require()
            self._remarks.warm_up()
            self._watcher.settle()
            self._since = time.monotonic()
        with self._switching:
            if wish is self._wish:  # or it was switched again while it warmed up
                self._conversation.end()
                self._on.set() if on else self._on.clear()
                self._events.publish("hands_free", on=on)

    def _notice(self, seen: TrackedSighting, when: float, view: View) -> None:
        # What runs out of the picture may be a hand at rest.
        if self.on and when > self._since and not cut_off(seen.sighting, view.size):
            self._since = when
            self._conversation.name(Target(object=seen.id))

    def _listen(self) -> None:
        while self._on.wait() and not self._closing:
            try:
                if (utterance := self._input.overhear(Endpointer(PAUSE_S), lambda: not self.on)) is not None:
                    self._conversation.heed(self._remarks.read(utterance))
            except Refused as error:
                self._conversation.ignore(error.code, error.message)
            except DeviceError:
                time.sleep(0.5)  # `status` says what is wrong, and the device reconnects
