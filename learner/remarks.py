"""What kind of thing was said, when nobody has asked for a name: a word, a word twice, a "yes" or "no", or talk."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from .encoders.models import Models
from .errors import Refused
from .matchers.default import DefaultMatcher
from .media import read_sound
from .memory import Features, Setup
from .percepts import RATE, Sound
from .speech.endpoint import split_utterance
from .speech.word import isolate_word

REPLIES = Path(__file__).with_name("speech") / "replies"  # "yes" and "no" in many languages
LONGEST_NAME_S = 2.2  # with the air around it
AGAIN_S = 2.5  # a word may be repeated after a pause as long as this
SAME, REPLY = 4.0, 2.4  # the log odds that are asked of a repetition, and of a "yes" or "no"


@dataclass(frozen=True, eq=False)
class Remark:
    kind: Literal["once", "twice", "reply", "talk"]
    word: Sound
    began_at: float  # on time.monotonic()


class Remarks:
    def __init__(self, models: Models) -> None:
        self._matcher = DefaultMatcher(Setup(models))
        self._last: tuple[Features, Remark, float] | None = None  # a word said once, and when it was over

    def warm_up(self) -> None:
        self._replies  # noqa: B018

    def read(self, utterance: Sound, is_taught: Callable[[Sound], bool]) -> Remark:
        """Refuses what is no speech. A name that has been taught is a name, however like "no" it sounds."""
        now, last, self._last = time.monotonic(), self._last, None
        began_at = now - len(utterance) / RATE
        kind: Literal["once", "twice"] = "once"
        if doubled := self._doubled(utterance):
            kind, (word, features) = "twice", doubled
        else:
            try:
                word = isolate_word(utterance)
            except Refused as error:
                if error.code != "too_long":
                    raise
                word = utterance
            if len(word) > LONGEST_NAME_S * RATE:
                return Remark("talk", word, began_at)
            features = self._matcher.describe_quickly(word)
            if last and began_at - last[2] < AGAIN_S and self._matcher.evidence(features, [last[0]]) > SAME:
                kind, began_at = "twice", last[1].began_at
        if max(self._matcher.evidence(features, own) for own in self._replies) > REPLY and not is_taught(word):
            return Remark("reply", word, began_at)
        remark = Remark(kind, word, began_at)
        self._last = (features, remark, now) if kind == "once" else None
        return remark

    def _doubled(self, utterance: Sound) -> tuple[Sound, Features] | None:
        halves = split_utterance(utterance)
        if len(halves) == 2 and max(map(len, halves)) <= LONGEST_NAME_S * RATE:
            with suppress(Refused):
                first, second = (self._matcher.describe_quickly(isolate_word(half)) for half in halves)
                if self._matcher.evidence(first, [second]) > SAME:
                    return halves[1], second
        return None

    @cached_property
    def _replies(self) -> list[list[Features]]:
        return [
            [
                self._matcher.describe_quickly(isolate_word(read_sound(path.read_bytes())))
                for path in sorted(folder.iterdir())
            ]
            for folder in sorted(REPLIES.iterdir())
        ]
