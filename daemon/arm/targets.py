"""Which thing on the table a request means. Whatever is in doubt is refused."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...learner.errors import Refused
from ...learner.percepts import Point, Sighting
from ...learner.vision.shapes import overlap
from .. import replies
from ..actions import Naming
from ..caller import Caller
from ..eyes import Seen, View
from ..lessons.vocabulary import Vocabulary

if TYPE_CHECKING:
    from ..robot import Robot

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


def understand(robot: Robot, naming: Naming, at: Point | None, number: int | None, caller: Caller) -> Wanted:
    """With no name, place or object given, the robot listens."""
    named = naming != Naming()
    if named + (at is not None) + (number is not None) > 1:
        raise Refused("bad_request", "give a name, a point or an object's id, and only one of them")
    if at is not None or number is not None:
        return Wanted(at=at, object=number)
    word, sureness = robot.actions.which_word(naming, caller)
    if word is None:
        raise Refused("unknown_word", "I don't know that word; say it again, or teach it first")
    if sureness < robot.config.arm.min_confidence:
        raise Refused("unsure_word", f"I am only {sureness:.0%} sure that you said {word}; say it again, or type it")
    return Wanted(word)


def sightings(robot: Robot, view: View) -> list[Sighting]:
    return [seen.sighting for seen in robot.mind.run(lambda vocabulary: robot.eyes.survey(vocabulary, view))]


def choose(robot: Robot, view: View, wanted: Wanted) -> Choice:
    def on_worker(vocabulary: Vocabulary) -> Choice:
        if wanted.word is not None:
            return _by_name(robot, vocabulary, view, wanted.word)
        earlier = None if wanted.object is None else robot.eyes.recall(wanted.object)
        if earlier and not earlier.live:
            raise Refused("not_there", f"object {earlier.id} is in a file, not on the table; use `showtell look`")
        scene = robot.eyes.survey(vocabulary, view)
        if earlier:
            seen = next((now for now in scene if _shared(now.sighting, earlier.sighting, view) > SAME_THING), None)
            if seen is None:
                raise Refused("not_there", f"object {earlier.id} has moved or gone; `showtell look` gives fresh ids")
        else:
            seen = next((now for now in scene if wanted.at and now.sighting.covers(wanted.at)), None)
            seen = seen or robot.eyes.choose(vocabulary, view, wanted.at)
        return Choice(view, seen, [now.sighting for now in scene if _shared(now.sighting, seen.sighting, view) < 0.5])

    return robot.mind.run(on_worker)


def _by_name(robot: Robot, vocabulary: Vocabulary, view: View, word: replies.Word) -> Choice:
    matches = robot.actions.search(vocabulary, word.id, view)
    if not matches:
        raise Refused("not_there", f"I don't see {word}; put it where the camera sees it")
    seen, chance = matches[0]
    if chance < robot.config.arm.min_confidence or not robot.eyes.ranking(vocabulary, seen).known:
        raise Refused(
            "unsure",
            f"I am only {chance:.0%} sure that object {seen.id} is {word}; teach it again, or use --object {seen.id}",
        )
    others = [other.sighting for other in robot.eyes.survey(vocabulary, view) if other is not seen]
    return Choice(view, seen, others, word, chance, len(matches))


def _shared(one: Sighting, other: Sighting, view: View) -> float:
    return overlap(one.over(view.picture), other.over(view.picture))
