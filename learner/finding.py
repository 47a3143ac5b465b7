"""Searching a scene: for everything worth listing, or for the things that go by one word.

Naming a candidate means outlining it and embedding it, so only those that an engine shortlists are named.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from .engines.base import Engine
from .memory import Ranking
from .percepts import Sighting
from .vision.scene import Candidate, Scene
from .vision.shapes import box_overlaps, corners, shared_area
from .weights import thresholds

MATCH = 0.4  # the least chance. Just under a half, as it has been lowered for any doubt that the thing is whole
WHOLENESS = 0.15  # what objectness counts for on the shortlist, beside resemblance, which is 0 for unrelated things
MOST_TRIED = 6  # candidates for one word; or for a look, beyond those that stand out
SETTLED, WIDER = 0.97, 3  # with no match as sure as this, a few more things are tried, from a margin so much wider
SAME_THING = 0.55  # the share of the smaller of two sightings that the other covers, if they are of one thing
WHOLE = 0.3  # the objectness at which a candidate about a match is tried as its whole
LARGER, WITHIN = 1.15, 0.7  # a whole is so many times its part, and covers this share of it

Rank = Callable[[Sighting], Ranking]  # the engine's `recognise`, or a cache of it


class RankedSighting(NamedTuple):
    sighting: Sighting
    ranking: Ranking
    chance: float  # that it is a whole thing which goes by the word that was asked for, or else by its best word


def find(engine: Engine, scene: Scene, word: int, rank: Rank) -> list[RankedSighting]:
    """The things that go by a word, surest first."""
    margin, tried = thresholds("finding")["promise margin"], dict[Candidate, RankedSighting | None]()

    def name(candidates: Iterable[Candidate], most: int | None = None) -> list[RankedSighting]:
        for candidate in [each for each in candidates if each not in tried][:most]:
            tried[candidate] = _named(candidate, word, rank)
        return matches([each for each in tried.values() if each], word)

    found = name(shortlist(engine, scene, word, margin))
    if not found or found[0].chance < SETTLED:
        found = name((each for each in shortlist(engine, scene, word, WIDER * margin) if each.stands_out), 3)
    return name((each for each in scene.candidates if _may_hold(each, found[0].sighting)), 1) if found else []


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


def shortlist(engine: Engine, scene: Scene, word: int | None, margin: float = np.inf) -> list[Candidate]:
    """The candidates that are worth naming, for one word or for any: those within `margin` of the most promising."""
    embedded = [each for each in scene.candidates if each.embedding is not None]
    resemblance = engine.resemblance([each.embedding for each in embedded], word) if embedded else None  # type: ignore[misc]
    if resemblance is None:
        return [each for each in scene.candidates if each.stands_out]
    promise = resemblance + WHOLENESS * np.array([each.objectness - 1 for each in embedded])
    least = max(0, promise.max() - margin)
    order = [i for i in np.argsort(-promise) if promise[i] > least and not (word is None and embedded[i].stands_out)]
    # Whatever their number, those of them that stand out are tried: there may be ten of one kind.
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


def _may_hold(whole: Candidate, part: Sighting) -> bool:
    """Judged by their boxes, so that it need not be outlined."""
    own = corners(part.box)
    both = np.r_[np.minimum(whole.box, own)[:2], np.maximum(whole.box, own)[2:]]
    with_whole, with_part = box_overlaps(both[None], np.array([whole.box, own]))[0]
    return bool(whole.objectness > WHOLE and with_whole > 0.85 and 0.25 < with_part < 0.7)


def _holds(whole: Sighting, part: Sighting) -> bool:
    return bool(whole.mask.sum() > LARGER * part.mask.sum() and shared_area(whole, part) > WITHIN)


def _apart(named: list[RankedSighting]) -> list[RankedSighting]:
    """Surest first, without those that are a part of a surer one, or hold it."""
    kept: list[RankedSighting] = []
    for each in sorted(named, key=lambda each: -each.chance):
        if all(shared_area(each.sighting, other.sighting) < SAME_THING for other in kept):
            kept.append(each)
    return kept
