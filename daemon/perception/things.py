"""Following things from frame to frame, so that each keeps one id while it is slid about or briefly hidden."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from ...learner.percepts import Sighting
from ...learner.vision.shapes import shared_area
from .appearance import Appearance, is_undisturbed
from .tracker import TrackedSighting, same_place
from .views import View, cut_off

HIDDEN_S, HIDDEN_LOOKS = 3.0, 3  # a thing is gone once it has been missed for both
MOVING_S = 1.0  # a thing that does not come to rest is reported this often
COLOUR_GAP, SHAPE_GAP = 10.0, 0.8  # either alone makes two sightings different things
OTHER_NAME, SAME_NAME, ACROSS_FRAME = 0.7, -0.3, 0.3  # on that scale
INSIDE = 0.85  # the share of a mask that another must cover
HIDDEN = 0.95  # of a thing's area: if less shows, something hides the rest


@dataclass(frozen=True, eq=False)
class Glimpse:
    seen: TrackedSighting
    word: int | None

    @cached_property
    def appearance(self) -> Appearance:
        return Appearance.of(self.seen.sighting)


@dataclass(eq=False)
class WatchedThing:
    id: int  # that of its first sighting
    last: Glimpse
    reported_at: float  # or when it was last seen where it was reported
    reported: Glimpse | None = None  # None until it has appeared
    moves: int = 0
    missed: int = 0  # looks in a row
    missed_since: float = 0
    doubted: bool = False  # it has not been listed since what counts as a thing changed
    settled: bool = False  # it lies whole where it was reported


class Update(NamedTuple):
    visible: list[WatchedThing]
    gone: list[WatchedThing]


class Things:
    def __init__(self) -> None:
        self._things: list[WatchedThing] = []

    def update(self, named: Sequence[tuple[TrackedSighting, int | None]], view: View, afresh: bool = False) -> Update:
        """`named` is all that one look listed. `afresh` says that what counts as a thing may have changed."""
        glimpses, now = [Glimpse(*each) for each in named], view.taken_at
        # What the frame still shows has neither moved nor gone, however its outline or its listing wavers.
        intact = {thing for thing in self._things if _is_intact(thing, glimpses, view)}
        matches = dict(self._match(glimpses, intact, view))
        gone = []
        for thing in self._things:
            thing.doubted = thing not in matches and (thing.doubted or afresh)
            if glimpse := matches.get(thing):
                _follow(thing, glimpse, thing in intact, view)
            elif thing in intact and not thing.doubted:
                thing.reported_at, thing.missed = now, 0
            else:
                thing.missed_since, thing.missed = thing.missed_since if thing.missed else now, thing.missed + 1
                if not thing.reported or (thing.missed >= HIDDEN_LOOKS and now - thing.missed_since >= HIDDEN_S):
                    gone.append(thing)
        self._things = [thing for thing in self._things if thing not in gone]
        for glimpse in glimpses:
            if glimpse not in matches.values() and not any(_is_piece(glimpse, thing) for thing in matches):
                self._things.append(new := WatchedThing(glimpse.seen.id, glimpse, now))
                matches[new] = glimpse
        return Update([thing for thing in self._things if thing in matches], gone)

    def _match(
        self, glimpses: list[Glimpse], intact: set[WatchedThing], view: View
    ) -> Iterator[tuple[WatchedThing, Glimpse]]:
        gaps = np.array([[_gap(thing, each, thing in intact, view) for each in glimpses] for thing in self._things])
        if gaps.size:
            for row, column in zip(*linear_sum_assignment(gaps.clip(max=1)), strict=True):
                if gaps[row, column] < 1:
                    yield self._things[row], glimpses[column]


def _is_intact(thing: WatchedThing, glimpses: list[Glimpse], view: View) -> bool:
    if thing.reported is None:
        return False
    seen = thing.reported.seen
    return any(each.seen is seen for each in glimpses) or is_undisturbed(seen.sighting, view.picture)


def _gap(thing: WatchedThing, glimpse: Glimpse, intact: bool, view: View) -> float:
    """Under 1 if they may be one thing."""
    known, new = thing.reported or thing.last, glimpse.seen.sighting
    if glimpse.seen is known.seen or glimpse.seen is thing.last.seen:
        return -3
    if intact:
        return -2 * shared if (shared := shared_area(known.seen.sighting, new)) > 0.5 else 1
    gap = min(_unlikeness(old, glimpse) for old in (known, thing.last))
    if _is_piece(glimpse, thing):
        gap = min(gap, 0.8)
    away = math.dist(thing.last.seen.sighting.centre, new.centre) / math.hypot(*view.size)
    # Of twins, the one that is still in its place is the same; and a thing that was reported outranks a passing one.
    is_back = gap < 1 and same_place(known.seen.sighting, new)
    return gap + ACROSS_FRAME * away - is_back - 0.1 * bool(thing.reported)


def _unlikeness(old: Glimpse, new: Glimpse) -> float:
    one, other = old.appearance, new.appearance
    by_name = 0 if old.word is None or new.word is None else SAME_NAME if old.word == new.word else OTHER_NAME
    return math.hypot(one.colour_gap(other) / COLOUR_GAP, one.shape_gap(other) / SHAPE_GAP) + by_name


def _is_piece(glimpse: Glimpse, thing: WatchedThing) -> bool:
    """Whether it is what shows of a thing that is partly hidden."""
    if (whole := thing.reported) is None or glimpse.seen is whole.seen:
        return False
    part, inside = glimpse.appearance, shared_area(whole.seen.sighting, glimpse.seen.sighting) > INSIDE
    return inside and part.area < HIDDEN * whole.appearance.area and part.colour_gap(whole.appearance) < 2 * COLOUR_GAP


def _follow(thing: WatchedThing, glimpse: Glimpse, intact: bool, view: View) -> None:
    before, sighting, waited = thing.last.seen.sighting, glimpse.seen.sighting, view.taken_at - thing.reported_at
    at_rest = not thing.missed and _alike_placed(before, sighting)
    thing.last, thing.missed = glimpse, 0
    if thing.reported and (intact or _alike_placed(thing.reported.seen.sighting, sighting)):
        thing.reported_at, thing.settled = view.taken_at, intact or at_rest
        return
    # A nameless thing that runs out of the picture may be a hand.
    if _is_piece(glimpse, thing) or (not thing.reported and glimpse.word is None and cut_off(sighting, view.size)):
        thing.settled = at_rest and waited >= HIDDEN_S
    else:
        thing.settled = at_rest or waited >= MOVING_S
    if thing.settled:
        thing.moves += bool(thing.reported)
        thing.reported, thing.reported_at = glimpse, view.taken_at


def _alike_placed(one: Sighting, other: Sighting) -> bool:
    return one is other or (same_place(one, other) and shared_area(one, other) > INSIDE)
