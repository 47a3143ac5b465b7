"""What the robot does about each remark in hands-free mode. It learns only of a thing that it has just been shown."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ...hal.device import DeviceError
from ...learner.errors import Refused
from ...learner.remarks import Remark
from ..arm.control import ArmControl
from ..lessons.jobs import Jobs
from ..perception.selection import Target
from ..runtime.caller import Caller
from ..runtime.config import LiveConfig
from ..runtime.events import Events
from ..speech.speech_output import LEARNED, SpeechOutput
from .ask import Asking
from .fetch import Fetching
from .find import Finder
from .hear import Hearing, Naming
from .teach import Teaching

JUST_AFTER_S = 10
SURE = 0.8  # that a word was said, for the robot to act on it unasked


@dataclass
class _Offer:
    """What the robot said of the thing last put down or asked about. For a while, a person may answer it."""

    question: int
    object: int
    answer: int | None
    until: float


class Conversation:
    def __init__(
        self,
        jobs: Jobs,
        output: SpeechOutput,
        arm: ArmControl,
        asking: Asking,
        teaching: Teaching,
        hearing: Hearing,
        finder: Finder,
        fetching: Fetching,
        config: LiveConfig,
        events: Events,
    ) -> None:
        self._jobs, self._output, self._arm, self._asking, self._teaching = jobs, output, arm, asking, teaching
        self._hearing, self._finder, self._fetching = hearing, finder, fetching
        self._config, self._events = config, events
        self._offer: _Offer | None = None

    def name(self, target: Target) -> None:
        asked = self._asking.ask(target, Caller())
        answer = asked.answer.id if asked.answer else None
        self._offer = _Offer(asked.question, asked.sighting.id, answer, time.monotonic() + JUST_AFTER_S)

    def end(self) -> None:
        self._offer = None

    def heed(self, remark: Remark) -> None:
        if remark.kind == "stop" or (remark.might_be_stop and self._arm.busy):
            if self._arm.state.state != "off":
                self._arm.halt('a person said "stop"')
            self.end()
            self._understood("stop", remark)
            return
        with self._ignoring_failure(remark):
            self._answer(remark, self._offer if self._offer and remark.began_at <= self._offer.until else None)

    def ignore(self, reason: str, why: str, remark: Remark | None = None) -> None:
        self._events.publish("ignored", reason=reason, why=why, heard=remark and remark.heard)

    def _answer(self, remark: Remark, offer: _Offer | None) -> None:
        if remark.kind in ("reply", "agree", "disagree") and not remark.might_be_stop and self._is_taught(remark):
            remark = replace(remark, kind="word")
        match remark.kind:
            case "talk":
                self.end()
                self.ignore("talk", "that was talk, and no sentence that I know", remark)
            case "ask":
                self._understood("ask", remark)
                self.name(Target())
            case "agree" if offer and offer.answer is not None:
                self._understood("agree", remark)
                self._teaching.teach(Target(object=offer.object), Naming(word=offer.answer), Caller())
                self._learned()
            case "reply" | "agree" | "disagree":
                self._wait_for_more(offer)  # after "no, no" the right name is about to come
                self.ignore("reply", 'that was like "yes", "no" or "stop", and not a name', remark)
            case "find" | "fetch":
                self._find(remark)
            case "word" if offer is None:
                self._find(remark)
            case _ if offer is None:
                cure = f'put the thing down, or ask "what is this?", and name it within {JUST_AFTER_S} s'
                self.ignore("nothing_shown", f"I have not just been shown anything; {cure}", remark)
            case _ if not remark.names_a_thing:
                self.ignore("said_once", 'say the name twice, or after "this is a", for it to be learned', remark)
            case _:
                self._learn(offer, remark)

    def _learn(self, offer: _Offer, remark: Remark) -> None:
        self._understood("correct" if remark.kind == "correct" else "teach", remark)
        naming = Naming(audio=remark.said)
        heard = self._hearing.hear(naming, Caller()).answer
        if remark.kind != "correct" and heard and heard.id == offer.answer:  # so there is nothing to rule out
            self._teaching.teach(Target(object=offer.object), naming, Caller())
        else:
            self._teaching.correct(offer.question, Target(), naming, Caller())
        self._learned()

    def _find(self, remark: Remark) -> None:
        naming, fetch, config = Naming(audio=remark.said), remark.kind == "fetch", self._config.now
        heard = self._hearing.hear(naming, Caller())
        if heard.answer is None or heard.confidence < SURE:
            return self.ignore("unknown_word", "that is no word that I know", remark)
        self._understood("fetch" if fetch else "find", remark)
        found = self._finder.find(Naming(word=heard.answer.id), Caller())
        self._output.answer(heard.answer if found.matches else None)
        if not found.matches or not (fetch or config.hands_free.move_arm):
            return None
        if not config.hands_free.move_arm:
            return self.ignore("arm_off", "I may not move the arm; set hands_free.move_arm to allow it", remark)
        if self._arm.busy:
            return self.ignore("busy", "the arm is busy; say it again", remark)
        # The arm is given the speech and not the word, so that its own checks of a spoken name apply.
        if fetch:
            return self._move(lambda: self._fetching.pick(naming, None, None, Caller(), None), remark)
        return self._move(lambda: self._fetching.point(naming, None, None, Caller()), remark)

    def _move(self, move: Callable[[], object], remark: Remark) -> None:
        """On a thread of its own, so that "stop" is heard meanwhile."""

        def run() -> None:
            with self._ignoring_failure(remark):
                move()

        threading.Thread(target=run, name="hands-free arm", daemon=True).start()

    @contextmanager
    def _ignoring_failure(self, remark: Remark) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            self.ignore(error.code, error.message, remark)
        except DeviceError as error:
            self.ignore("device", str(error), remark)

    def _is_taught(self, remark: Remark) -> bool:
        """A name that has been taught is a name, however like "no" it sounds."""
        return self._jobs.run(lambda known: known.learner.clear_word(remark.said.sound))

    def _wait_for_more(self, offer: _Offer | None) -> None:
        if offer:
            offer.until = time.monotonic() + JUST_AFTER_S

    def _learned(self) -> None:
        self.end()
        self._output.signal(LEARNED)

    def _understood(self, intent: str, remark: Remark) -> None:
        self._events.publish("understood", intent=intent, heard=remark.heard)
