"""Which thing on the table a request means. Whatever is in doubt is refused."""

from contextlib import suppress
from dataclasses import dataclass

from ...learner.errors import Refused
from ...learner.percepts import Point, Sighting
from ...learner.vision.change import lies_in
from ...learner.vision.shapes import overlap
from ..arm.chances import names_any_sound
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.selection import Selector, Target
from ..perception.tracker import TrackedSighting, Tracker
from ..perception.views import View
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.config import LiveConfig
from .arm_names import NameCheck
from .find import Finder
from .hear import Hearing, Naming

SAME_OUTLINE = 0.85  # of two masks' union that they share


@dataclass(frozen=True)
class Wanted:
    """One of these is given."""

    word: replies.Word | None = None
    at: Point | None = None
    object: int | None = None


@dataclass(frozen=True)
class Choice:
    view: View
    seen: TrackedSighting
    reply: replies.Sighting  # as it was before the move
    others: list[Sighting]
    word: replies.Word | None = None
    confidence: float | None = None
    matches: int = 1
    cut_from: Sighting | None = None


class Chooser:
    def __init__(
        self, jobs: Jobs, tracker: Tracker, selector: Selector, hearing: Hearing, finder: Finder, config: LiveConfig
    ) -> None:
        self._jobs, self._tracker, self._selector, self._hearing = jobs, tracker, selector, hearing
        self._finder, self._config = finder, config

    def understand(self, naming: Naming, at: Point | None, number: int | None, caller: Caller) -> Wanted:
        """With no name, place or object given, the robot listens."""
        named = naming != Naming()
        if named + (at is not None) + (number is not None) > 1:
            raise Refused("bad_request", "give a name, a point or an object's id, and only one of them")
        if at is not None or number is not None:
            return Wanted(at=at, object=number)
        word, sureness = self._hearing.which_word(naming, caller)
        if word is None:
            raise Refused("unknown_word", "I don't know that word; say it again, or teach it first")
        spoken = naming.name is None and naming.word is None
        if spoken and self._jobs.run(lambda vocabulary: names_any_sound(vocabulary.learner.matcher)):
            cause = "this matcher takes any sound for a word, so its confidence is not the chance of being right"
            raise Refused("unsure_word", f"{cause}; type the name, or use the default matcher")
        if sureness < self._config.now.arm.min_confidence:
            raise Refused(
                "unsure_word", f"I am only {sureness:.0%} sure that you said {word}; say it again, or type it"
            )
        return Wanted(word)

    def choose(self, view: View, wanted: Wanted, not_table: Sighting | None) -> Choice:
        def on_worker(vocabulary: Vocabulary) -> Choice:
            if wanted.word is not None:
                return self._by_name(vocabulary, view, wanted.word, not_table)
            earlier = None if wanted.object is None else self._tracker.recall(wanted.object)
            if earlier and not earlier.live:
                raise Refused("not_there", f"object {earlier.id} is in a file, not on the table; use `showtell look`")
            then = earlier and earlier.sighting
            scene = self._tracker.survey(vocabulary, view)
            if then:
                seen = self._again(vocabulary, view, then, scene)
                if seen is None:
                    cure = "`showtell look` gives fresh ids"
                    raise Refused("not_there", f"object {wanted.object} has moved or gone; {cure}")
            else:  # a click parts things that touch, where the survey may have taken them for one
                seen = self._selector.resolve(vocabulary, Target(at=wanted.at), view)
            return Choice(view, seen, seen.reply(), [now.sighting for now in scene if now is not seen])

        return self._jobs.run(on_worker)

    def _again(
        self, vocabulary: Vocabulary, view: View, then: Sighting, scene: list[TrackedSighting]
    ) -> TrackedSighting | None:
        """The same thing in the same place: it has the same outline, and the same pixels within it."""
        if then.scale != view.scale or not lies_in(then, view.picture):
            return None
        seen = next((now for now in scene if _shared(now.sighting, then, view) > SAME_OUTLINE), None)
        if seen is None:  # it may be one that only a name or a click brings out
            with suppress(Refused):
                seen = self._selector.resolve(vocabulary, Target(at=then.centre), view)
        return seen if seen and _shared(seen.sighting, then, view) > SAME_OUTLINE else None

    def _by_name(self, vocabulary: Vocabulary, view: View, word: replies.Word, not_table: Sighting | None) -> Choice:
        matches = self._finder.search(vocabulary, word.id, view)
        check = NameCheck(vocabulary, self._tracker, view, word, not_table)
        _, chance, seen, cut_from = check.surest(matches, self._config.now.arm.min_confidence)
        others = [other.sighting for other in self._tracker.survey(vocabulary, view) if other is not seen]
        return Choice(view, seen, seen.reply(), others, word, chance, len(matches) or 1, cut_from)


def _shared(one: Sighting, other: Sighting, view: View) -> float:
    return overlap(one.over(view.picture), other.over(view.picture))
