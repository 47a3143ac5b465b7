"""What a person wants, when nobody has asked them to speak: to teach, to ask, to find, to stop, or nothing at all."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, cast

from .matchers.default import odds
from .media import read_sound
from .memory import Features
from .percepts import RATE, Sound
from .sentences.listener import LONGEST_NAME_WORDS, Listener
from .sentences.spellings import HOPELESS, Spellings
from .sentences.utterance import Utterance
from .speech.transcript import SURE
from .weights import thresholds

REPLIES = Path(__file__).with_name("speech") / "replies"  # "yes" and "no" in many languages
LONGEST_NAME_S = 2.2  # with the air around it
AGAIN_S = 2.5  # a word may be repeated after a pause as long as this

# A pattern's intent; or a word; or what only sounds like "yes", "no" or "stop"; or none of these.
Kind = Literal[
    "teach", "correct", "maybe", "ask", "find", "fetch", "agree", "disagree", "stop", "word", "reply", "talk"
]


@dataclass(frozen=True, eq=False)
class Remark:
    kind: Kind
    said: Utterance  # of a word said twice, the second saying
    began_at: float  # on time.monotonic()
    twice: bool = False
    might_be_stop: bool = False

    @property
    def heard(self) -> str:
        return self.said.transcript.written

    @property
    def names_a_thing(self) -> bool:
        """Plainly enough to be learned. A lone word, or "that's a ...", is common in talk and must be repeated."""
        return self.kind in ("teach", "correct") or (self.kind in ("word", "maybe") and self.twice)


class Remarks:
    """It knows nothing of the lessons, so it never waits for the thread that owns them."""

    def __init__(self, listener: Listener) -> None:
        self._listener, self._patterns = listener, listener.patterns
        self._last: tuple[Features, float, float] | None = None  # a name said once, and when it began and was over
        self._stops: Spellings | None = None

    def warm_up(self) -> None:
        self._listener.warm_up()
        self._replies  # noqa: B018

    def forget(self) -> None:
        """So that the next word repeats nothing."""
        self._last = None

    def read(self, sound: Sound, now: float | None = None) -> Remark:
        """Refuses what is no speech. `now` is when it ended."""
        now = time.monotonic() if now is None else now
        last, self._last = self._last, None
        said = self._listener.utterance(sound)
        said.require_speech()
        remark = Remark(self._kind(said), said, now - len(sound) / RATE)
        remark = replace(remark, might_be_stop=self._patterns.has_stop(said.transcript.text))
        if remark.kind == "maybe" and (slot := self._listener.slot(said)):
            name = said.part(said.stretch(slot.start, slot.end))
        elif remark.kind == "word":
            remark = self._word(remark)
            name = remark.said
        else:
            return remark
        if remark.twice or remark.kind == "talk":
            return remark
        soon = last and remark.began_at - last[2] < AGAIN_S * (1 + (remark.kind == "maybe"))
        if last and soon and odds.alike(name.fast, [last[0]]) > thresholds("hearing")["repeated"]:
            return replace(remark, began_at=last[1], twice=True)
        self._last = name.fast, remark.began_at, now
        return remark

    def like_reply(self, word: Utterance) -> float:
        return max(odds.alike(word.fast, own) for own in self._replies)

    def like_stop(self, word: Utterance) -> float:
        """How much likelier, in log chance, a word for stopping is than what was written down, if that is credible."""
        transcript = word.transcript
        stops = self._stops = Spellings(word.models, {0: self._patterns.stops(transcript.language)}, self._stops)
        hits = stops.filling(transcript, 0, len(transcript))
        return max((hit.log_chance - max(hit.rival, SURE) for hit in hits), default=HOPELESS)

    def _word(self, remark: Remark) -> Remark:
        """Of what fits no pattern."""
        if remark.said.seconds < 2 * LONGEST_NAME_S and (second := self._listener.doubled(remark.said)):
            remark = replace(remark, kind=self._kind(second), said=second, twice=True)
        word, transcript = remark.said, remark.said.transcript
        if remark.kind != "word":
            return remark
        if word.seconds > LONGEST_NAME_S or transcript.words() > LONGEST_NAME_WORDS + 1:
            return replace(remark, kind="talk")
        if remark.might_be_stop or self.like_stop(word) > thresholds("hearing")["stop"]:
            return replace(remark, kind="reply", might_be_stop=True)
        chatter = transcript.sure and not self._patterns.could_name(transcript.text, transcript.language)
        return (
            replace(remark, kind="reply")
            if chatter or self.like_reply(word) > thresholds("hearing")["reply"]
            else remark
        )

    def _kind(self, said: Utterance) -> Kind:
        if (slot := self._listener.slot(said)) and slot.intent != "name":
            name = self._patterns.read(said.transcript.between(slot.start, slot.end), said.transcript.language)
            if name and name.intent == "stop":
                return "stop"
            return cast(Kind, slot.intent) if slot.plausible else "talk"
        sentence = self._patterns.read(said.transcript.text, said.transcript.language)
        return cast(Kind, sentence.intent) if sentence and sentence.name is None else "word"

    @cached_property
    def _replies(self) -> list[list[Features]]:
        return [
            [self._listener.utterance(read_sound(path.read_bytes())).fast for path in sorted(folder.iterdir())]
            for folder in sorted(REPLIES.iterdir())
        ]
