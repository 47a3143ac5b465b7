"""Searching a scene: for everything worth listing, or for the things that go by one word.

Naming a candidate means outlining it and embedding it, so only those that an engine shortlists are named.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from .engines.base import Engine
from .memory import Ranking
from .percepts import Sighting
from .vision.scene import Candidate, Scene
from .vision.shapes import shared_area
from .weights import thresholds

MATCH = 0.4  # the least chance. Just under a half, as it has been lowered for any doubt that the thing is whole
WHOLENESS = 0.15  # what objectness counts for on the shortlist, beside resemblance, which is 0 for unrelated things
MOST_TRIED = 6  # candidates for one word; or for a look, beyond those that stand out
SAME_THING = 0.55  # the share of the smaller of two sightings that the other covers, if they are of one thing
LARGER, WITHIN = 1.15, 0.7  # a whole is so many times its part, and covers this share of it

Rank = Callable[[Sighting], Ranking]  # the engine's `recognise`, or a cache of it


class RankedSighting(NamedTuple):
    sighting: Sighting
    ranking: Ranking
    chance: float  # that it is a whole thing which goes by the word that was asked for, or else by its best word


def find(engine: Engine, scene: Scene, word: int, rank: Rank) -> list[RankedSighting]:
    """The things that go by a word, surest first."""
    named = (_named(candidate, word, rank) for candidate in shortlist(engine, scene, word))
    return matches([each for each in named if each], word)


def matches(named: list[RankedSighting], word: int) -> list[RankedSighting]:
    """A part often looks more like the lessons than the whole does, so a whole that is nearly as likely wins."""
    slack, found = thresholds("finding")["whole"], []
    for each in named:
        if is_match(each, word):
            likely = (other for other in named if logit(other.chance) > logit(each.chance) - slack)
            wholes = [
                other for other in likely if other.ranking.first == word and _holds(other.sighting, each.sighting)
            ]
            found.append(max([each, *wholes], key=lambda whole: whole.sighting.mask.sum())._replace(chance=each.chance))
    return _apart(found)


def look(engine: Engine, scene: Scene, rank: Rank) -> list[RankedSighting]:
    """The known things, and the unknown ones that stand out, from the top of the frame down."""
    leaders = [named for each in scene.candidates if each.stands_out and (named := _named(each, None, rank))]
    known = [each for each in leaders if each.ranking.known]
    for candidate in shortlist(engine, scene, None):
        named = None if candidate.stands_out else _named(candidate, None, rank)
        if named and named.ranking.known and is_match(named, named.ranking.answer):
            known.append(named)
    listed = _apart(known)
    for each in leaders:
        if not each.ranking.known and all(shared_area(each.sighting, other.sighting) < SAME_THING for other in listed):
            listed.append(each)
    return sorted(listed, key=lambda each: each.sighting.box[1::-1])


def shortlist(engine: Engine, scene: Scene, word: int | None) -> list[Candidate]:
    """The candidates that are worth naming, for one word or for any."""
    embedded = [each for each in scene.candidates if each.embedding is not None]
    resemblance = engine.resemblance([each.embedding for each in embedded], word) if embedded else None  # type: ignore[misc]
    if resemblance is None:
        return [each for each in scene.candidates if each.stands_out]
    promise = resemblance + WHOLENESS * np.array([each.objectness - 1 for each in embedded])
    least = 0 if word is None else max(0, promise.max() - thresholds("finding")["promise margin"])
    order = [i for i in np.argsort(-promise) if promise[i] > least and not (word is None and embedded[i].stands_out)]
    # Whatever their number, the things that stand out are tried: there may be ten of one kind.
    chosen = [embedded[i] for place, i in enumerate(order) if place < MOST_TRIED or embedded[i].stands_out]
    return chosen + [each for each in scene.candidates if each.embedding is None]


def is_match(named: RankedSighting, word: int | None) -> bool:
    """An engine that gives no evidence may not mean its scores as chances, so only its answers count."""
    if named.ranking.evidence is None:
        return named.ranking.answer == word
    return named.chance > MATCH


def with_objectness(chance: float, objectness: float) -> float:
    """A chance, lowered for any doubt that the thing is whole."""
    return float(expit(logit(min(chance, 1)) + thresholds("finding")["objectness"] * (objectness - 1)))


def _named(candidate: Candidate, word: int | None, rank: Rank) -> RankedSighting | None:
    if (sighting := candidate.sighting) is None:
        return None
    ranking = rank(sighting)
    chance = ranking.confidence if word is None else ranking.chance(word)
    if ranking.evidence is not None:
        chance = with_objectness(chance, candidate.objectness)
    return RankedSighting(sighting, ranking, chance)


def _holds(whole: Sighting, part: Sighting) -> bool:
    return bool(whole.mask.sum() > LARGER * part.mask.sum() and shared_area(whole, part) > WITHIN)


def _apart(named: list[RankedSighting]) -> list[RankedSighting]:
    """Surest first, without those that are a part of a surer one, or hold it."""
    kept: list[RankedSighting] = []
    for each in sorted(named, key=lambda each: -each.chance):
        if all(shared_area(each.sighting, other.sighting) < SAME_THING for other in kept):
            kept.append(each)
    return kept
