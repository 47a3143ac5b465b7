"""Which part of a spoken lesson is the name."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..encoders.models import Models
from ..errors import Refused
from ..learner import Learner
from ..matchers.default import DefaultMatcher, odds
from ..matchers.default.matcher import CLEAR
from ..matchers.default.spotting import Stretch, spot
from ..memory import Features, Ranking
from ..percepts import Array, Sound
from ..speech.word import LONGEST_NAME_S, too_long
from ..speech.writing import plain
from . import guesses
from .listener import Listener, Odds, Slot, by_sound
from .precedents import LONG_WORDS, PATTERN_WORDS, Earlier, Precedents
from .utterance import Speech, Utterance, lone_word

RECENT = 8  # spoken lessons that a new one is compared with
UNLIKE = 2.0  # log odds of sight; above this the things may be of one kind, and their names may share a part


@dataclass(frozen=True, eq=False)
class Said:
    """A stored lesson's sounds."""

    name: Sound
    utterance: Sound | None = None  # all that was said, if that was more than the name


@dataclass(frozen=True, eq=False)
class Named:
    name: Utterance
    utterance: Sound | None = None
    earlier: Mapping[int, Named] = field(default_factory=dict)  # the lessons that prove to be sentences
    slot: Slot | None = None  # where a known pattern has it
    in_context: str = ""  # how the sentence's transcript has it, which is likelier right than its own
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
        self._listener, self._precedents = listener, Precedents(listener)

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
                self._precedents.keep_refused(said)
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
            if name.is_a_name():
                by_pattern = Named(name, said.sound, {}, slot, said.transcript.spelling(slot.start, slot.end))
        if by_pattern and slot and slot.plausible:
            return by_pattern
        if cuts := self._precedents.cuts(said, _latest(learner, said.models, sight, stored)):
            earlier = {each.lesson: self._cut(each.sentence, name) for each, name in cuts.earlier.items()}
            return replace(self._cut(said, cuts.name), earlier=earlier)
        spots = self._listener.spotted(learner, said, LONG_WORDS) if said.words > PATTERN_WORDS else []
        best = max(spots, key=lambda each: each.odds, default=None)
        return Named(said.part(best.stretch), said.sound) if best and best.odds > 0 else by_pattern

    def _cut(self, said: Utterance, name: Stretch) -> Named:
        return Named(
            said.part(name), said.sound, in_context=said.transcript.spelling(*self._precedents.places(said, name))
        )


def _latest(learner: Learner, models: Models, sight: Ranking, stored: Callable[[int], Said]) -> Iterator[Earlier]:
    lessons = learner.recorded(RECENT)
    words = [learner.lexicon.entries[lesson].word for lesson in lessons]
    for lesson, alike in zip(lessons, (_seen(words, sight) > UNLIKE).tolist(), strict=True):
        kept, heard = stored(lesson), learner.described[lesson].sound
        sentence = Utterance(models, kept.name if kept.utterance is None else kept.utterance)
        assert heard is not None
        if kept.utterance is None:
            yield Earlier(lesson, sentence, None, heard, alike)
        else:
            yield Earlier(lesson, sentence, spot(sentence.fast, [heard])[0][1], sentence.fast, alike)


def _seen(words: list[int], sight: Ranking) -> Array:
    return odds.seen(np.array(words), sight) if len(sight.words) and words else np.zeros(len(words))


def _likeliest(spelt: Odds, sight: Ranking) -> int | None:
    """The spelling must be clear, or nearly as likely as not if the thing looks like that word's."""
    word = max(spelt, key=spelt.__getitem__, default=None)
    return word if word is not None and spelt[word] + _seen([word], sight).clip(0, 2 * CLEAR)[0] > CLEAR else None
