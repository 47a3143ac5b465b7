"""Learning a sentence pattern from lessons: what they have in common by sound is the pattern, and the rest the name."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..matchers.default.spotting import Stretch
from ..memory import Features
from .listener import Listener
from .overlap import Overlap, align, differing
from .utterance import Utterance

PATTERN_WORDS, PATTERN_S = 2, 0.28  # what is shared is a pattern only if it is this long, or "coffee" would be one
LONG_WORDS = 3  # so many are hardly ever a part of a name
SLACK_S = 0.3  # by which two cuts of one name may differ at either end
ONSET_S = 0.08  # kept before a word, as the transcript's times are rough


@dataclass(frozen=True, eq=False)
class Earlier:
    """A stored lesson."""

    lesson: int
    sentence: Utterance  # all that was said
    name: Stretch | None  # the part that is taken for the name, unless all of it is
    heard: Features  # of the sentence
    alike: bool  # whether its thing and the new one may be of one kind


class Cuts(NamedTuple):
    name: Stretch  # of the new sentence
    earlier: dict[Earlier, Stretch]  # of those that prove to be sentences too


class _Precedent(NamedTuple):
    """A lesson whose sentence sounds like the new one but for one stretch."""

    earlier: Earlier
    is_cut: bool  # whether its name has been found already
    new: Overlap  # of the new sentence with it
    old: Overlap  # and the other way round


class Precedents:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._refused: Features | None = None

    def keep_refused(self, said: Utterance) -> None:
        """It is too long to be stored as a name, but may show its pattern to a later sentence. No sound is kept."""
        self._refused = said.fast

    def cuts(self, said: Utterance, lessons: Iterable[Earlier]) -> Cuts | None:
        """Lessons of unlike things are asked first, as the names of like things often share a part."""
        if said.words <= PATTERN_WORDS:
            return None
        precedents = list(self._among(lessons, said))
        for alike in (False, True):
            some = [each for each in precedents if each.earlier.alike == alike]
            is_known = any(each.is_cut for each in some)
            if some and (name := self._name(said, [each.new for each in some], alike, is_known)):
                uncut = ((each.earlier, each.old) for each in some if not each.is_cut)
                earlier = {each: cut for each, old in uncut if (cut := self._name(each.sentence, [old], alike))}
                if earlier or is_known:
                    return Cuts(name, earlier)
        if self._refused is not None and (both := align(said.fast, self._refused)).is_pattern(alike=True):
            return (name := self._name(said, [both.one], alike=True)) and Cuts(name, {})
        return None

    def places(self, said: Utterance, name: Stretch) -> tuple[int, int]:
        """Where the transcript has a name, without any article."""
        transcript, (start, end) = said.transcript, said.places(name)
        written = transcript.between(start, end)
        sentence = self._listener.patterns.read(written, transcript.language)
        if sentence and sentence.intent == "name" and sentence.name:
            rest = written[sentence.name[0] :]
            start = next((place for place in transcript.breaks if transcript.between(place, end) == rest), start)
        return start, end

    def _among(self, lessons: Iterable[Earlier], said: Utterance) -> Iterator[_Precedent]:
        for each in lessons:
            new, old = both = align(said.fast, each.heard)
            if not both.is_pattern(each.alike):
                continue
            if each.name is None:
                yield _Precedent(each, False, new, old)
                continue
            gap = differing([old])
            beyond = each.name.start - gap.start, gap.end - each.name.end  # how far they differ about its name
            if max(beyond) < SLACK_S:  # or they share only some of its pattern, or a part of its name
                # A known pattern may have fitted only the beginning, as in "this is a cup if I am not mistaken".
                slot = self._listener.slot(each.sentence) if sum(beyond) < -PATTERN_S else None
                yield _Precedent(each, slot is None or slot.plausible, new, old)

    def _name(self, said: Utterance, own: Sequence[Overlap], alike: bool, is_known: bool = False) -> Stretch | None:
        """None if too little is shared to be a pattern, unless it `is_known` as one.

        Between things that are `alike`, only a long beginning or end is cut: "red mug" and "blue mug" keep their "mug".
        """
        speech, name = said.speech, differing(own)
        before, after = said.words_around(name)
        if alike:
            before, after = (words * (words >= LONG_WORDS) for words in (before, after))
            name = Stretch(name.start if before else speech.start, name.end if after else speech.end)
        is_long = is_known or before + after >= PATTERN_WORDS
        if not is_long or name.start - speech.start + speech.end - name.end < PATTERN_S:
            return None
        name = self._after_article(said, name) if before else name
        return name if said.part(name).is_a_name() else None

    def _after_article(self, said: Utterance, name: Stretch) -> Stretch:
        """An article takes on the colour of the next word, so its sound is seldom shared."""
        places = self.places(said, name)
        later = said.stretch(*places).start - ONSET_S
        has_article = places != said.places(name)
        return name._replace(start=later) if has_article and name.start < later < name.end - PATTERN_S else name
