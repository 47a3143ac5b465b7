"""Which part of a spoken lesson is the name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import Refused
from ..learner import Learner
from ..matchers.default import DefaultMatcher, odds
from ..matchers.default.matcher import CLEAR
from ..matchers.default.spotting import Stretch, differing
from ..matchers.default.warp import Array
from ..memory import Features, Ranking
from ..percepts import Sound
from ..speech.word import LONGEST_NAME_S, too_long
from ..speech.writing import plain
from ..weights import thresholds
from . import guesses
from .listener import Listener, Odds, Slot, by_sound
from .utterance import Speech, Utterance, lone_word

RECENT = 8  # spoken lessons that a new one is compared with
PATTERN_WORDS, PATTERN_S = 2, 0.28  # what is shared is a pattern only if it is this long, or "coffee" would be one
SHORTEST_NAME_S = 0.16
UNLIKE = 2.0  # log odds of sight; above this the things may be of one kind, and what their names share is its name
AROUND_KNOWN = 3  # words; with fewer around it, a known word may be part of a new name, as in "big red mug"


@dataclass(frozen=True, eq=False)
class Said:
    """A stored lesson's sounds."""

    name: Sound
    utterance: Sound | None = None  # all that was said, if that was more than the name


@dataclass(frozen=True, eq=False)
class Named:
    name: Utterance
    utterance: Sound | None = None
    earlier: Mapping[int, Utterance] = field(default_factory=dict)  # the names in lessons that prove to be sentences
    slot: Slot | None = None  # where a known pattern has it
    in_context: str = ""  # how it was written there
    spelt: int | None = None  # the word whose typed or guessed spelling it has

    def features(self, learner: Learner) -> Features:
        """Refuses what is no speech."""
        if not isinstance(learner.matcher, DefaultMatcher):
            return learner.matcher.describe(self.name.sound)
        return self.name.as_new_lesson()

    @property
    def spelling(self) -> str:
        return self.in_context or self.name.transcript.spelling()


class NameFinder:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def find(self, learner: Learner, sound: Speech, look: Features, stored: Callable[[int], Said]) -> Named:
        """`look` is of the thing that is being named, and `stored` reads a lesson that has a recording."""
        listener = self._listener
        if not isinstance(learner.matcher, DefaultMatcher):
            return Named(Utterance(listener.models, lone_word(sound)))
        said = listener.utterance(sound)
        said.require_speech()
        sight = learner.engine.rank(look) if len(learner.lexicon) else Ranking()
        named = self._in_sentence(learner, said, sight, stored) if said.could_be_a_sentence else None
        if named is None:
            try:
                word = lone_word(sound)
            except Refused:
                raise too_long(LONGEST_NAME_S, 'a name; say the name alone, or "this is a" and the name') from None
            named = Named(said) if np.array_equal(word, said.sound) else Named(Utterance(said.models, word), said.sound)
        if named.slot is None:
            return replace(named, spelt=_likeliest(listener.spelt(learner, named.name), sight))
        # A name that is cut from a sentence sounds less like itself, and is written down better.
        guessed = guesses.agreeing(learner, by_sound(learner, named.name), plain(named.in_context))
        return replace(named, spelt=_likeliest(guessed | listener.spelt(learner, said, named.slot), sight))

    def _in_sentence(
        self, learner: Learner, said: Utterance, sight: Ranking, stored: Callable[[int], Said]
    ) -> Named | None:
        by_pattern = None
        slot, words = self._listener.slot(said), said.transcript.words
        # An article alone may be the first syllable of the name.
        if slot and (slot.intent != "name" or words() - words(slot.start, slot.end) >= PATTERN_WORDS):
            name = said.part(said.stretch(slot.start, slot.end))
            if name.could_be_a_name and name.is_speech():
                by_pattern = Named(name, said.sound, {}, slot, said.transcript.spelling(slot.start, slot.end))
        if (by_pattern and slot and slot.plausible) or words() <= PATTERN_WORDS:
            return by_pattern
        return self._by_sound(learner, said, sight, stored) or by_pattern

    def _by_sound(
        self, learner: Learner, said: Utterance, sight: Ranking, stored: Callable[[int], Said]
    ) -> Named | None:
        """What lessons of unlike things share is a pattern, and the rest is the name. Or else a known word is."""
        stretches, earlier, lessons = [], {}, learner.recorded(RECENT)
        words = [learner.lexicon.entries[lesson].word for lesson in lessons]
        for lesson, seen in zip(lessons, _seen(words, sight), strict=True):
            old = stored(lesson)
            other = Utterance(said.models, old.name if old.utterance is None else old.utterance)
            heard = learner.described[lesson].sound if old.utterance is None else other.fast
            assert heard is not None
            own, theirs = differing(said.fast, heard, thresholds("hearing")["shared"])
            if old.utterance is not None and _leaves_a_name(said, own):
                stretches.append(own)
            elif seen < UNLIKE and _leaves_a_name(said, own) and _leaves_a_name(other, theirs):
                stretches.append(own)
                if (name := other.part(theirs)).is_speech():
                    earlier[lesson] = name
        if stretches:
            # Two names may begin or end alike by chance, so the longest reading is nearest the truth.
            middle = np.quantile(stretches, [0.25, 0.75], axis=0, method="nearest")
            name = said.part(Stretch(float(middle[0, 0]), float(middle[1, 1])))
            if name.could_be_a_name and name.is_speech():
                return Named(name, said.sound, earlier)
        spot = max(self._listener.spotted(learner, said, AROUND_KNOWN), key=lambda spot: spot.odds, default=None)
        return Named(said.part(spot.stretch), said.sound) if spot and spot.odds > 0 else None


def _seen(words: list[int], sight: Ranking) -> Array:
    return odds.seen(np.array(words), sight) if len(sight.words) and words else np.zeros(len(words))


def _likeliest(spelt: Odds, sight: Ranking) -> int | None:
    """The spelling must be clear, or nearly as likely as not if the thing looks like that word's."""
    word = max(spelt, key=spelt.__getitem__, default=None)
    return word if word is not None and spelt[word] + _seen([word], sight).clip(0, 2 * CLEAR)[0] > CLEAR else None


def _leaves_a_name(said: Utterance, name: Stretch) -> bool:
    speech = said.speech
    if name.end - name.start < SHORTEST_NAME_S or max(name.start - speech.start, speech.end - name.end) < PATTERN_S:
        return False
    return max(said.words_around(name)) >= PATTERN_WORDS
