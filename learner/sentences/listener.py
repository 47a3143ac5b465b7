"""Which known word an utterance means, be it the word alone or a sentence.

The cheapest reading comes first: a recording of the word; a typed name; the name in a known pattern; a name anywhere.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..encoders import whisper_decoder
from ..encoders.models import Models
from ..learner import Learner
from ..lexicon import Lexicon
from ..matchers.default import DefaultMatcher, odds
from ..matchers.default.matcher import CLEAR
from ..matchers.default.spotting import Stretch
from ..memory import Ranking
from ..speech.word import isolate_speech
from ..weights import thresholds
from . import guesses
from .patterns import Patterns
from .spellings import Hit, Spellings
from .utterance import Speech, Utterance, lone_word

Odds = dict[int, float]  # for some words, the log odds that it was said, against a word that was never taught

# "Pot" in "coffee pot" is part of another name. Only this much more, in words and in seconds, makes a sentence.
AROUND_WORDS, AROUND_S = 2, 0.3
LEAST_NAME_WORDS = 0.5  # as one Chinese character counts
LONGEST_NAME_WORDS = 3  # what a pattern leaves may be searched for a name only if it is longer
SPOTS = 3  # the places in a sentence that are heard again alone
SPOTTED = 0.75  # the most confidence in a name whose neighbours may belong to it; too little to move the arm
SLACK_S = 0.12  # of a slot, that a name may leave unfilled; any word is longer
LONGER_S = 0.15  # by which a name must outlast one inside it, to take its place


class Slot(NamedTuple):
    """Where a known pattern has the name."""

    intent: str
    start: int
    end: int
    plausible: bool  # whether what is there could be one name and no more


class Spot(NamedTuple):
    """A recorded word that may have been said in a part of a sentence."""

    word: int
    odds: float
    stretch: Stretch

    def covers(self, other: Spot) -> bool:
        before, after = other.stretch.start - self.stretch.start, self.stretch.end - other.stretch.end
        return self.word != other.word and before + after > LONGER_S and min(before, after) > -LONGER_S


class Listener:
    def __init__(self, models: Models, patterns: Patterns) -> None:
        self.models, self.patterns = models, patterns
        self._spellings: tuple[Lexicon, int, Spellings] | None = None

    def warm_up(self) -> None:
        whisper_decoder.warm_up(self.models)

    def utterance(self, sound: Speech) -> Utterance:
        return sound if isinstance(sound, Utterance) else Utterance(self.models, isolate_speech(sound))

    def hear(self, learner: Learner, sound: Speech) -> Ranking:
        if not isinstance(learner.matcher, DefaultMatcher):
            return learner.matcher.recognise(lone_word(sound))
        return self.understand(learner, self.utterance(sound))

    def understand(self, learner: Learner, said: Utterance) -> Ranking:
        found = self.whole(learner, said)
        if _best(found) > 0 or not len(learner.lexicon) or not said.could_be_a_sentence:
            return ranking(found)
        if slot := self.slot(said):
            found = _likelier(found, self.in_slot(learner, said, slot))
        if _best(found) <= 0 and said.could_be_a_name and (word := self.doubled(said)):
            found = _likelier(found, self.whole(learner, word))
        if (
            _best(found) > 0
            or (slot and slot.intent != "name" and slot.plausible)
            or said.words < AROUND_WORDS + LEAST_NAME_WORDS
        ):
            return ranking(found)
        spotted = _likelier({}, *({spot.word: spot.odds} for spot in self.spotted(learner, said)))
        return ranking(_likelier(found, _likelier(spotted, self._spelt_within(learner, said))), SPOTTED)

    def whole(self, learner: Learner, said: Utterance) -> Odds:
        """Taking all of it for one name. Refuses what is no speech."""
        if not said.could_be_a_name:
            said.require_speech()
            return {}
        found = by_sound(learner, said)
        # A typed name with no recording may be what was said, though another word's recording is much like it.
        if _best(found) > (CLEAR if learner.unrecorded else 0):
            return found
        if _best(found) + thresholds("hearing")["written alike"] > 0:
            found |= guesses.agreeing(learner, found, said.transcript.text)
        return _likelier(found, self.spelt(learner, said))

    def slot(self, said: Utterance) -> Slot | None:
        transcript = said.transcript
        sentence = self.patterns.read(transcript.text, transcript.language)
        if sentence is None or sentence.name in (None, (0, len(transcript.text))):
            return None
        assert sentence.name
        start, end = transcript.places(*sentence.name)
        short = transcript.words(start, end) <= LONGEST_NAME_WORDS
        return Slot(sentence.intent, start, end, sentence.plausible and short)

    def in_slot(self, learner: Learner, said: Utterance, slot: Slot) -> Odds:
        found = self.spelt(learner, said, slot)
        if len(learner.unrecorded) == len(learner.lexicon):
            return found
        written = said.transcript.between(slot.start, slot.end)
        for name in map(said.part, _cuts(learner, said, said.stretch(slot.start, slot.end))):
            heard = by_sound(learner, name) if name.is_a_name() else {}
            if _best(found := _likelier(found, heard, guesses.agreeing(learner, heard, written))) > CLEAR:
                break
        return found

    def doubled(self, said: Utterance) -> Utterance | None:
        """The second saying, if it is a word said twice. Both may be in any language."""
        words = said.transcript.text.split()
        written_twice = len(words) > 1 and words[: len(words) // 2] == words[len(words) // 2 :]
        least = thresholds("hearing")["repeated"] - thresholds("hearing")["written alike"] * written_twice
        pairs = [(odds.alike(first.fast, [second.fast]), second) for first, second in said.halves()]
        evidence, second = max(pairs, key=lambda pair: pair[0], default=(least, None))
        return second if evidence > least else None

    def spotted(self, learner: Learner, said: Utterance, around: int = AROUND_WORDS) -> list[Spot]:
        """Recorded words, wherever they lie among `around` other words or more, unless within a longer name."""
        assert isinstance(learner.matcher, DefaultMatcher)
        written = {said.stretch(*at): text for at, text in guesses.within(learner, said.transcript)[:SPOTS]}
        spots = []
        for stretch in dict.fromkeys([*written, *learner.matcher.spot(said.fast, SPOTS)]):
            roomy = stretch.start - said.speech.start + said.speech.end - stretch.end >= AROUND_S
            if roomy and sum(said.words_around(stretch)) >= around and (name := said.part(stretch)).is_speech():
                heard = by_sound(learner, name)
                heard |= guesses.agreeing(learner, heard, written.get(stretch, ""))
                spots += [Spot(word, chance - math.log(SPOTS), stretch) for word, chance in heard.items()]
        known = [spot for spot in spots if spot.odds > 0]
        return [spot for spot in spots if not any(other.covers(spot) for other in known)]

    def spellings(self, lexicon: Lexicon) -> Spellings:
        if self._spellings is None or self._spellings[:2] != (lexicon, lexicon.renamings):
            names = {word: lexicon.names(word) for word in lexicon}
            made = Spellings(self.models, names, self._spellings and self._spellings[2])
            self._spellings = lexicon, lexicon.renamings, made
        return self._spellings[2]

    def spelt(self, learner: Learner, said: Utterance, slot: Slot | None = None) -> Odds:
        """The typed names that all of it might be, or all that is in the slot."""
        if not (spellings := self.spellings(learner.lexicon)).words:
            return {}
        hits = spellings.filling(said.transcript, *((slot.start, slot.end) if slot else (0, len(said.transcript))))
        kind = "in a pattern" if slot else "alone"
        return _likelier({}, *({hit.word: hit.odds(kind, len(spellings.words))} for hit in hits))

    def _spelt_within(self, learner: Learner, said: Utterance) -> Odds:
        transcript, spellings = said.transcript, self.spellings(learner.lexicon)
        if not spellings.words:
            return {}
        hits = {
            hit: hit.odds("anywhere", len(spellings.words))
            for hit in spellings.within(transcript)
            if transcript.words(0, hit.start) + transcript.words(hit.end) >= AROUND_WORDS
        }
        # "Iced coffee" takes the place of the "coffee" in it, and keeps its evidence.
        for hit, chance in list(hits.items()):
            longer = [other for other in hits if _holds(other, hit) and hits[other] > 0]
            if longer:
                heir = max(longer, key=hits.__getitem__)
                hits[heir], hits[hit] = max(hits[heir], chance), -np.inf
        return _likelier({}, *({hit.word: chance} for hit, chance in hits.items() if chance > -np.inf))


def ranking(found: Mapping[int, float], most: float = 1) -> Ranking:
    """`most` is the highest confidence that may be given."""
    chances = np.exp(np.array(list(found.values())).clip(max=30))
    scores = chances / (1 + chances.sum())
    return Ranking.of(list(found), scores * min(1, most / scores.max(initial=1e-9)), _best(found) > 0)


def by_sound(learner: Learner, said: Utterance) -> Odds:
    assert isinstance(learner.matcher, DefaultMatcher)
    said.require_speech()
    words, evidence = learner.matcher.weigh(said.voices)
    return dict(zip(words.tolist(), (evidence - odds.to_know(evidence)).tolist(), strict=True))


def _cuts(learner: Learner, said: Utterance, slot: Stretch) -> Iterator[Stretch]:
    """The transcript's times are rough, so the place where a recording fits best is tried too, if it fills the slot."""
    assert isinstance(learner.matcher, DefaultMatcher)
    yield slot
    spots = learner.matcher.spot(said.fast, SPOTS)
    yield from [spot for spot in spots if max(spot.start - slot.start, slot.end - spot.end) < SLACK_S][:1]


def _holds(longer: Hit, part: Hit) -> bool:
    overlaps = longer.start < part.end and part.start < longer.end
    return overlaps and len(longer.name) > len(part.name) and part.name in longer.name


def _best(found: Mapping[int, float]) -> float:
    return max(found.values(), default=-np.inf)


def _likelier(first: Odds, *others: Odds) -> Odds:
    found = dict(first)
    for word, chance in (pair for other in others for pair in other.items()):
        found[word] = max(chance, found.get(word, chance))
    return found
