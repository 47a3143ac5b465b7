"""Hands-free mode: name what is put down, learn a word that is said twice just after, and find one said otherwise."""

from __future__ import annotations

import threading
import time
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..hal.device import DeviceError
from ..hal.threads import RestartingThread
from ..learner.errors import Refused
from ..learner.percepts import Sound
from ..learner.remarks import Remark, Remarks
from ..learner.speech.endpoint import Endpointer
from .actions import Naming, Target
from .arm.overhead import cut_off
from .caller import Caller
from .eyes import Seen, View
from .voice import LEARNED

if TYPE_CHECKING:
    from .robot import Robot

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
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._remarks = Remarks(robot.mind.models)
        self._on = threading.Event()
        self._since = 0.0  # what was put down before this has been dealt with
        self._offer: _Offer | None = None
        self.thread = RestartingThread("hands-free", self._listen)
        robot.lookout.on_still = self._notice

    @property
    def on(self) -> bool:
        return self._on.is_set()

    def start(self) -> None:
        self.thread.start()
        if self._robot.config.hands_free.on_at_start:
            self._on.set()

    def close(self) -> None:
        self._on.clear()

    def switch(self, on: bool) -> None:
        if on and not self.on:
            self._robot.devices.microphone.require()
            self._robot.mind.run(lambda _: self._remarks.warm_up())
            self._robot.lookout.settle()
            self._since = time.monotonic()
        self._offer = None
        self._on.set() if on else self._on.clear()
        self._robot.events.publish("hands_free", on=on)

    def _notice(self, scene: list[Seen], view: View) -> None:
        seen, when = self._robot.eyes.put_down or (None, 0.0)
        # What runs out of the picture may be a hand at rest.
        if self.on and seen and seen in scene and when > self._since and not cut_off(seen.sighting, view.size):
            self._since = when
            asked = self._robot.actions.ask(Target(object=seen.id), Caller())
            answer = asked.answer.id if asked.answer else None
            self._offer = _Offer(asked.question, seen.id, answer, time.monotonic() + JUST_AFTER_S)

    def _listen(self) -> None:
        while self._on.wait() and not self._robot.closing:
            try:
                if (utterance := self._next_utterance()) is not None:
                    self._heed(utterance)
            except Refused as error:
                self._ignore(error.message)
            except DeviceError:
                time.sleep(0.5)  # `status` says what is wrong, and the device reconnects

    def _next_utterance(self) -> Sound | None:
        robot = self._robot
        with robot.floor.take(background=True):
            if not self.on:
                return None
            with closing(
                robot.ears.utterances(Endpointer(PAUSE_S), lambda: robot.floor.wanted or not self.on)
            ) as heard:
                return next(heard, None)

    def _heed(self, utterance: Sound) -> None:
        robot, offer = self._robot, self._offer
        remark = robot.mind.run(lambda known: self._remarks.read(utterance, known.learner.clear_word))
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
        actions = self._robot.actions
        heard = actions.hear(naming, Caller()).answer
        if heard and heard.id == offer.answer:  # the person agrees, so there is nothing to rule out
            actions.teach(Target(object=offer.object), naming, Caller())
        else:
            actions.correct(offer.question, None, naming, Caller())
        self._offer = None
        self._robot.voice.signal(LEARNED)

    def _find(self, remark: Remark) -> None:
        robot = self._robot
        heard = robot.actions.hear(Naming(audio=remark.word), Caller())
        if heard.answer is None or heard.confidence < SURE:
            return self._ignore("that is no word that I know")
        found = robot.actions.find(Naming(word=heard.answer.id), Caller())
        robot.voice.answer(heard.answer if found.matches else None)
        if found.matches and robot.config.hands_free.move_arm and heard.confidence >= robot.config.arm.min_confidence:
            robot.arm.point(heard.answer.id)
        return None

    def _ignore(self, why: str) -> None:
        self._robot.events.publish("ignored", why=why)
