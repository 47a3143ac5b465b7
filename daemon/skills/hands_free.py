"""Hands-free mode: name what is put down, learn a word that is said twice just after, and find one said otherwise."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass

from ...hal.device import DeviceError
from ...hal.threads import RestartingThread
from ...learner.errors import Refused
from ...learner.percepts import Sound
from ...learner.remarks import Remark, Remarks
from ...learner.speech.endpoint import Endpointer
from ..lessons.jobs import Jobs
from ..perception.selection import Target
from ..perception.tracker import Seen
from ..perception.views import View, cut_off
from ..perception.watcher import SceneWatcher
from ..runtime.caller import Caller
from ..runtime.config import LiveConfig
from ..runtime.events import Events
from ..speech.speech_input import SpeechInput
from ..speech.speech_output import LEARNED, SpeechOutput
from .ask import Asking
from .fetch import Fetching
from .find import Finder
from .hear import Hearing, Naming
from .teach import Teaching

JUST_AFTER_S = 10
PAUSE_S = 0.9  # longer than a pause within a sentence, or between two sayings of a word
SURE = 0.8  # that a word was said, for the robot to act on it unasked


@dataclass
class _Offer:
    """What the robot said of the thing last put down. For a while, a person may answer it."""

    question: int
    object: int
    answer: int | None
    until: float


class HandsFree:
    def __init__(
        self,
        jobs: Jobs,
        remarks: Remarks,
        watcher: SceneWatcher,
        input: SpeechInput,
        output: SpeechOutput,
        asking: Asking,
        teaching: Teaching,
        hearing: Hearing,
        finder: Finder,
        fetching: Fetching,
        config: LiveConfig,
        events: Events,
    ) -> None:
        self._jobs, self._remarks, self._watcher, self._input = jobs, remarks, watcher, input
        self._output, self._asking, self._teaching, self._hearing = output, asking, teaching, hearing
        self._finder, self._fetching, self._config, self._events = finder, fetching, config, events
        self._closing = False
        self._on = threading.Event()
        self._switching, self._wish = threading.Lock(), object()
        self._since = 0.0  # what was put down before this has been dealt with
        self._offer: _Offer | None = None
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
            self._jobs.run(lambda _: self._remarks.warm_up())
            self._watcher.settle()
            self._since = time.monotonic()
        with self._switching:
            if wish is self._wish:  # or it was switched again while it warmed up
                self._offer = None
                self._on.set() if on else self._on.clear()
                self._events.publish("hands_free", on=on)

    def _notice(self, seen: Seen, when: float, view: View) -> None:
        # What runs out of the picture may be a hand at rest.
        if self.on and when > self._since and not cut_off(seen.sighting, view.size):
            self._since = when
            asked = self._asking.ask(Target(object=seen.id), Caller())
            answer = asked.answer.id if asked.answer else None
            self._offer = _Offer(asked.question, seen.id, answer, time.monotonic() + JUST_AFTER_S)

    def _listen(self) -> None:
        while self._on.wait() and not self._closing:
            try:
                if (utterance := self._next_utterance()) is not None:
                    self._heed(utterance)
            except Refused as error:
                self._ignore(error.message)
            except DeviceError:
                time.sleep(0.5)  # `status` says what is wrong, and the device reconnects

    def _next_utterance(self) -> Sound | None:
        return self._input.overhear(Endpointer(PAUSE_S), lambda: not self.on)

    def _heed(self, utterance: Sound) -> None:
        offer = self._offer
        remark = self._jobs.run(lambda known: self._remarks.read(utterance, known.learner.clear_word))
        if offer and remark.began_at > offer.until:
            offer = None
        if remark.kind == "talk":
            self._offer = None
            self._ignore("that was talk, not a name")
        elif remark.kind == "reply":
            if offer:  # after "no, no" the right name is about to come
                offer.until = time.monotonic() + JUST_AFTER_S
            self._ignore('that was "yes" or "no", not a name')
        elif offer is None:
            self._find(remark)
        elif remark.kind == "twice":
            self._learn(offer, Naming(audio=remark.word))
        else:
            self._ignore("a name has to be said twice to be learned")

    def _learn(self, offer: _Offer, naming: Naming) -> None:
        heard = self._hearing.hear(naming, Caller()).answer
        if heard and heard.id == offer.answer:  # the person agrees, so there is nothing to rule out
            self._teaching.teach(Target(object=offer.object), naming, Caller())
        else:
            self._teaching.correct(offer.question, Target(), naming, Caller())
        self._offer = None
        self._output.signal(LEARNED)

    def _find(self, remark: Remark) -> None:
        heard = self._hearing.hear(Naming(audio=remark.word), Caller())
        if heard.answer is None or heard.confidence < SURE:
            return self._ignore("that is no word that I know")
        found = self._finder.find(Naming(word=heard.answer.id), Caller())
        self._output.answer(heard.answer if found.matches else None)
        if (
            found.matches
            and self._config.now.hands_free.move_arm
            and heard.confidence >= self._config.now.arm.min_confidence
        ):
            self._fetching.point(Naming(word=heard.answer.id), None, None, Caller())
        return None

    def _ignore(self, why: str) -> None:
        self._events.publish("ignored", why=why)
