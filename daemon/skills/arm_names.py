"""Which thing a name means, surely enough to move the arm: what `find` says, checked against the lessons' colours."""

import heapq
from typing import NamedTuple

from ...learner.errors import Refused
from ...learner.finding import with_objectness
from ...learner.percepts import Sighting
from ..arm.chances import names_any_thing
from ..arm.foreign import without_shadow
from ..arm.palette import Palette
from ..lessons.vocabulary import Vocabulary
from ..perception.tracker import TrackedSighting, Tracker
from ..perception.views import View
from ..runtime import replies

RIVALS = 3  # matches, and other things, that get a second look
LESSONS = 30  # a word's latest, whose colours count
SHADOWED = 0.85  # an outline gets a second look if less than this is left without its shadow


class Contender(NamedTuple):
    in_colour: bool
    chance: float
    seen: TrackedSighting
    cut_from: Sighting | None = None  # which may be one thing after all


class NameCheck:
    """For one word in one view. Worker only."""

    def __init__(
        self, vocabulary: Vocabulary, tracker: Tracker, view: View, word: replies.Word, not_table: Sighting | None
    ) -> None:
        self._vocabulary, self._tracker, self._view = vocabulary, tracker, view
        self._word, self._not_table = word, not_table
        lessons = sorted(vocabulary.learner.lexicon.lessons(word.id))[-LESSONS:]
        self._palette = Palette(vocabulary.store.lesson(lesson).sighting() for lesson in lessons)

    def surest(self, matches: list[tuple[TrackedSighting, float]], least: float) -> Contender:
        """Of the matches, or else of what has most of its colours: `find` names only a shortlist, and only wholes."""
        word, found = self._word, [self._second_look(*match) for match in matches[:RIVALS]]
        if not any(each.in_colour and each.chance >= least for each in found):
            matched = [seen for seen, _ in matches]
            rest = [seen for seen in self._tracker.survey(self._vocabulary, self._view) if seen not in matched]
            in_colour = [(part.mask.sum(), seen) for seen in rest if (part := self._palette.part(seen.sighting))]
            rest = [seen for _, seen in heapq.nlargest(RIVALS, in_colour, key=lambda pair: pair[0])]
            others = (self._second_look(seen, with_objectness(self._chance(seen), 0)) for seen in rest)
            found += [each for each in others if each.chance >= least]
        if not found:
            raise Refused("not_there", f"I don't see {word}; put it where the camera sees it")
        best = max(found, key=lambda each: (each.in_colour, each.chance))
        ranking, number = self._tracker.ranking(self._vocabulary, best.seen), best.seen.id
        if ranking.evidence is None and names_any_thing(self._vocabulary.learner.engine):
            cause = "this engine gives a name to anything, so its confidence is not the chance of being right"
            raise Refused("unsure", f"{cause}; use --object {number} if that is {word}, or the default engine")
        if best.chance < least or not ranking.known:
            cause = f"I am only {best.chance:.0%} sure that object {number} is {word}"
            raise Refused("unsure", f"{cause}; teach it again, or use --object {number}")
        if not best.in_colour:
            cause = f"object {number} is like {word}, but has colours that the lessons lack, or touches something"
            raise Refused("unsure", f"{cause}; teach it as it lies, or use --object {number}")
        return best

    def _second_look(self, seen: TrackedSighting, chance: float) -> Contender:
        """A shadow or a neighbour in its outline must neither hide the right thing nor be grasped in its place."""
        solid = without_shadow(seen.sighting, self._not_table)
        suits = self._palette.suits(solid)
        whole = Contender(suits or self._palette.is_varied, chance, seen)
        part = solid if suits else self._palette.part(solid)
        if part is None or (suits and part.mask.sum() > SHADOWED * seen.sighting.mask.sum()):
            return whole
        cut = self._tracker.adopt(Sighting.cut(self._view.picture, part.mask, part.origin), self._view)
        own = self._chance(cut)
        if whole.in_colour and own <= self._chance(seen):
            return whole
        doubted = with_objectness(own, 0)  # no segmenter says that it is a whole thing
        return Contender(True, max(doubted, chance), cut) if suits else Contender(True, doubted, cut, solid)

    def _chance(self, seen: TrackedSighting) -> float:
        return self._tracker.ranking(self._vocabulary, seen).chance(self._word.id)
