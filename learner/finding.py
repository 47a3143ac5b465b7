"""Searching a scene: for everything worth listing, or for the things that go by one word.

Naming a candidate means outlining it and embedding it, so only those that an engine shortlists are named.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from .engines.base import Engine
from .memory import Ranking
from .percepts import Sighting
from .vision.proposals import SAME_EXTENT
from .vision.segmentation import ObjectCandidate, Segmentation
from .vision.shapes import box_overlaps, corners, is_among, rim_of, share_inside, shared_area
from .weights import thresholds

MATCH = 0.5  # the least chance
WHOLENESS = 0.15  # what objectness counts for on the shortlist, beside resemblance, which is 0 for unrelated things
MOST_TRIED = 6  # candidates for one word; or for a look, beyond those that stand out
SETTLED = 0.97  # the chance of a match that ends the search
MORE_TRIED, WIDER = 3, 3  # with none, so many more things are tried, from a margin so many times as wide
SAME_THING = 0.55  # the share of the smaller of two sightings that the other covers, if they are of one thing
WHOLE = 0.3  # the objectness at which a candidate about a match is tried as its whole
LARGER, WITHIN = 1.15, 0.7  # a whole is so many times its part, and covers this share of it
INSIDE = 0.85  # of a part's box, that lies in its whole's
ANOTHERS = 0.35  # the promise by which a candidate must be more like another word, to be passed over
DETAIL = 0.25  # of a whole: a smaller part is a detail, which says little about the rest
CUT_OFF = 0.8  # the objectness that a thing loses if the frame's edge cuts it for about its own breadth
HOLDS = 0.85, 0.7  # of the box round a part and its whole, the whole fills more than this and the part less than that
AS_SURE = 0.01  # the most by which two chances differ, if they are about the same

Rank = Callable[[Sighting], Ranking]  # as by `ranked`, or a cache of it


class RankedSighting(NamedTuple):
    sighting: Sighting
    ranking: Ranking
    chance: float  # that it is a whole thing which goes by the word that was asked for, or else by its best word
    objectness: float = 1


def ranked(engine: Engine, sighting: Sighting, word: int | None = None) -> Ranking:
    """Given a `word`, it need only say whether the thing goes by that."""
    return engine.recognise(sighting) if word is None else engine.recognise_as(sighting, word)


def find(engine: Engine, scene: Segmentation, word: int, rank: Rank | None = None) -> list[RankedSighting]:
    """The things that go by a word, surest first."""
    rank = rank or partial(ranked, engine, word=word)
    margin, tried = thresholds("finding")["promise margin"], dict[ObjectCandidate, RankedSighting | None]()

    def name(candidates: Iterable[ObjectCandidate], most: int | None = None) -> list[RankedSighting]:
        for candidate in [each for each in candidates if each not in tried][:most]:
            is_covered = any(_adds_nothing(candidate, each) for each in tried.values() if each)
            tried[candidate] = None if is_covered else _named(candidate, word, rank)
        return matches([each for each in tried.values() if each], word)

    promise, for_any = promises(engine, scene, word), promises(engine, scene, None)
    best = max(filter(np.isfinite, promise.values()), default=0)
    hopeful = {each: own for each, own in promise.items() if not _is_anothers(own, for_any[each])}
    found = name(_shortlist(hopeful, max(0, best - margin)))
    if not found or found[0].chance < SETTLED:
        wider = _shortlist(hopeful, max(0, best - WIDER * margin))
        found = name((each for each in wider if each.stands_out), MORE_TRIED)
    if not found:
        return []
    first, least = found[0].sighting, DETAIL * (found[0].chance > SETTLED)
    return name((each for each in promise if _may_hold(each, first, least)), 1)


def matches(named: list[RankedSighting], word: int) -> list[RankedSighting]:
    """One thing may have several outlines. The surest says that it is there, and the most fitting says where."""
    named = [each for each in named if not _is_several(each, named) and not _is_of_another(each, named, word)]
    likely, found = [each for each in named if _may_be_match(each, word)], []
    for surest in _apart([each for each in likely if is_match(each, word)]):
        own = (each for each in likely if shared_area(each.sighting, surest.sighting) > WITHIN)
        found.append(max(own, key=lambda each: _fit(each, word))._replace(chance=surest.chance))
    return _apart(found)


def look(engine: Engine, scene: Segmentation, rank: Rank) -> list[RankedSighting]:
    """The known things, and the unknown ones that stand out, from the top of the frame down."""
    leaders = [named for each in scene.candidates if each.stands_out and (named := _named(each, None, rank))]
    known = [each for each in leaders if each.ranking.known]
    rest = {each: own for each, own in promises(engine, scene, None).items() if not each.stands_out}
    for candidate in _shortlist(rest, thresholds("finding")["worth a look"]):
        named = _named(candidate, None, rank)
        if named and named.ranking.known and is_match(named, named.ranking.answer):
            known.append(named)
    listed = _apart(known)
    for each in leaders:
        if not each.ranking.known and all(shared_area(each.sighting, other.sighting) < SAME_THING for other in listed):
            listed.append(each)
    return sorted(listed, key=lambda each: each.sighting.box[1::-1])


def promises(engine: Engine, scene: Segmentation, word: int | None) -> dict[ObjectCandidate, float]:
    """How well worth naming each candidate is, for one word or for any, best first. Infinite if there is no telling."""
    embedded = [each for each in scene.candidates if each.embedding is not None]
    resemblance = engine.resemblance([each.embedding for each in embedded], word) if embedded else None  # type: ignore[misc]
    if resemblance is None:
        return {each: np.inf for each in scene.candidates if each.stands_out}
    known = {each: own + WHOLENESS * (each.objectness - 1) for each, own in zip(embedded, resemblance, strict=True)}
    return dict(sorted(((each, known.get(each, np.inf)) for each in scene.candidates), key=lambda pair: -pair[1]))


def _shortlist(promise: Mapping[ObjectCandidate, float], least: float) -> list[ObjectCandidate]:
    """Whatever their number, those that stand out are tried: there may be ten of one kind."""
    above = (each for each, own in promise.items() if own > least)
    return [each for place, each in enumerate(above) if place < MOST_TRIED or each.stands_out]


def _is_anothers(promise: float, for_any: float) -> bool:
    """Whether a candidate is plainly a thing that was taught under another name."""
    return for_any > max(promise + ANOTHERS, thresholds("finding")["worth a look"])


def _adds_nothing(candidate: ObjectCandidate, named: RankedSighting) -> bool:
    """Whether it is that thing again, or a lesser part of a sure match."""
    box, own = candidate.box, corners(named.sighting.box)
    is_lesser_part = named.chance > SETTLED and not candidate.stands_out and share_inside(box, own) > INSIDE
    return is_lesser_part or is_among(box, own[None], SAME_EXTENT)


def is_match(named: RankedSighting, word: int | None) -> bool:
    """An engine that gives no evidence may not mean its scores as chances, so only its answers count."""
    if named.ranking.evidence is None:
        return named.ranking.answer == word
    return named.chance > MATCH


def _may_be_match(named: RankedSighting, word: int) -> bool:
    """Whether it is likely enough to give a match its outline."""
    return is_match(named, word) or (named.ranking.first == word and named.chance > MATCH / 2)


def with_objectness(chance: float, objectness: float) -> float:
    """A chance, lowered for any doubt that the thing is whole."""
    return float(expit(logit(min(chance, 1)) + thresholds("finding")["objectness"] * (objectness - 1)))


def _named(candidate: ObjectCandidate, word: int | None, rank: Rank) -> RankedSighting | None:
    if (sighting := candidate.sighting) is None:
        return None
    ranking = rank(sighting)
    chance = ranking.confidence if word is None else ranking.chance(word)
    if ranking.evidence is not None:
        cut_off = np.count_nonzero(rim_of(sighting.mask)) / np.sqrt(np.count_nonzero(sighting.mask))
        chance = with_objectness(chance, candidate.objectness - CUT_OFF * cut_off)
    return RankedSighting(sighting, ranking, chance, candidate.objectness)


def _fit(named: RankedSighting, word: int) -> float:
    """A label may be as like the lessons as its bottle is, so a larger and more whole outline is favoured."""
    tuned, ranking = thresholds("finding"), named.ranking
    likeness = named.chance if ranking.likeness is None else ranking.likeness[ranking.words == word].sum()
    return float(likeness + tuned["whole"] * named.objectness + tuned["larger"] * np.log(named.sighting.mask.sum()))


def _may_hold(whole: ObjectCandidate, part: Sighting, least: float) -> bool:
    """Judged by their boxes, so that it need not be outlined. The part fills at least this share of it."""
    own = corners(part.box)
    both = np.r_[np.minimum(whole.box, own)[:2], np.maximum(whole.box, own)[2:]]
    with_whole, with_part = box_overlaps(both[None], np.array([whole.box, own]))[0]
    return bool(whole.objectness > WHOLE and with_whole > HOLDS[0] and least < with_part < HOLDS[1])


def _is_of_another(part: RankedSighting, named: list[RankedSighting], word: int) -> bool:
    """Whether it is only a part of a thing that more surely goes by another name, as a chip on a board is."""
    others = (each for each in named if each.ranking.answer not in (None, word) and each.chance < MATCH)
    surer = (each for each in others if part.chance < min(each.ranking.confidence, SETTLED))
    return any(_holds(each.sighting, part.sighting, 1 / DETAIL) for each in surer)


def _is_several(whole: RankedSighting, named: list[RankedSighting]) -> bool:
    """Whether it is two things of one kind, side by side, which are each about as sure as it is."""
    sure = [each for each in named if each.chance > max(whole.chance - AS_SURE, SETTLED)]
    return len(_apart([each for each in sure if _holds(whole.sighting, each.sighting)])) > 1


def _holds(whole: Sighting, part: Sighting, larger: float = LARGER) -> bool:
    return bool(whole.mask.sum() > larger * part.mask.sum() and shared_area(whole, part) > WITHIN)


def _apart(named: list[RankedSighting]) -> list[RankedSighting]:
    """Surest first, without those that are a part of a surer one, or hold it."""
    kept: list[RankedSighting] = []
    for each in sorted(named, key=lambda each: -each.chance):
        if all(shared_area(each.sighting, other.sighting) < SAME_THING for other in kept):
            kept.append(each)
    return kept
