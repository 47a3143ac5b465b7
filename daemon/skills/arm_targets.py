"""Which thing on the table a request means. Whatever is in doubt is refused."""

from __future__ import annotations

from dataclasses import dataclass

from ...learner.errors import Refused
from ...learner.percepts import Point, Sighting
from ...learner.vision.shapes import overlap
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.selection import Selector, Target
from ..perception.tracker import Seen, Tracker
from ..perception.views import View
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.config import LiveConfig
from .find import Finder
from .hear import Hearing, Naming

SAME_THING = 0.85  # of two masks' union that they share


@dataclass(frozen=True)
class Wanted:
    """One of these is given."""

    word: replies.Word | None = None
    at: Point | None = None
    object: int | None = None


@dataclass(frozen=True)
class Choice:
    view: View
    seen: Seen
    others: list[Sighting]
    word: replies.Word | None = None
    confidence: float | None = None
    matches: int = 1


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
        if sureness < self._config.now.arm.min_confidence:
            raise Refused(
                "unsure_word", f"I am only {sureness:.0%} sure that you said {word}; say it again, or type it"
            )
        return Wanted(word)

    def choose(self, view: View, wanted: Wanted) -> Choice:
        def on_worker(vocabulary: Vocabulary) -> Choice:
            if wanted.word is not None:
                return self._by_name(vocabulary, view, wanted.word)
            earlier = None if wanted.object is None else self._tracker.recall(wanted.object)
            if earlier and not earlier.live:
                raise Refused("not_there", f"object {earlier.id} is in a file, not on the table; use `showtell look`")
            scene = self._tracker.survey(vocabulary, view)
            if earlier:
                seen = next((now for now in scene if _shared(now.sighting, earlier.sighting, view) > SAME_THING), None)
                if seen is None:
                    raise Refused(
                        "not_there", f"object {earlier.id} has moved or gone; `showtell look` gives fresh ids"
                    )
            else:
                seen = next((now for now in scene if wanted.at and now.sighting.covers(wanted.at)), None)
                seen = seen or self._selector.resolve(vocabulary, Target(at=wanted.at), view)
            return Choice(
                view, seen, [now.sighting for now in scene if _shared(now.sighting, seen.sighting, view) < 0.5]
            )

        return self._jobs.run(on_worker)

    def _by_name(self, vocabulary: Vocabulary, view: View, word: replies.Word) -> Choice:
        matches = self._finder.search(vocabulary, word.id, view)
        if not matches:
            raise Refused("not_there", f"I don't see {word}; put it where the camera sees it")
        seen, chance = matches[0]
        if chance < self._config.now.arm.min_confidence or not self._tracker.ranking(vocabulary, seen).known:
            raise Refused(
                "unsure",
                f"I am only {chance:.0%} sure that object {seen.id} is {word}; "
                f"teach it again, or use --object {seen.id}",
            )
        others = [other.sighting for other in self._tracker.survey(vocabulary, view) if other is not seen]
        return Choice(view, seen, others, word, chance, len(matches))


def _shared(one: Sighting, other: Sighting, view: View) -> float:
    return overlap(one.over(view.picture), other.over(view.picture))
