"""From views to sightings with ids. Worker only."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ...learner import finding
from ...learner.errors import Refused
from ...learner.memory import Ranking
from ...learner.percepts import Prompt, Sighting
from ...learner.vision.change import lies_in
from ...learner.vision.segmentation import Segmentation
from ...learner.vision.segmenter import Segmenter
from ..lessons.store import Store
from ..lessons.vocabulary import Vocabulary
from ..runtime import replies
from .recent import Held, Recent
from .table import TableRecord
from .views import View

MOST_OBJECTS = 64
RELIT = 0.1, 0.03  # the most that a change of light does to a thing's area, and to each colour's share of it
JITTER = 2, 0.03  # in pixels, plus a share of its length, by which the box of an unmoved thing may move
REDRAWN = 0.15  # of its area, by which two outlines of an unmoved thing may differ


@dataclass(eq=False)
class TrackedSighting:
    """A sighting with its id. A thing that has not moved keeps the same one from frame to frame."""

    id: int
    sighting: Sighting
    live: bool
    ranked: tuple[Hashable, Ranking] | None = None  # and for which state of which vocabulary
    time: float | None = None  # of the last frame that showed it
    measure: Callable[[TrackedSighting], replies.OnTable | None] | None = None

    def reply(self) -> replies.Sighting:
        sighting = self.sighting
        return replies.Sighting(
            id=self.id,
            box=sighting.box,
            outline=sighting.outline,
            centre=sighting.centre,
            time=self.time,
            on_table=self.measure(self) if self.measure else None,
        )


@dataclass
class _Source:
    """What is remembered of the camera, or of the last file."""

    scene: Segmentation | None = None
    made_by: tuple[Segmenter, float] | None = None  # and at which scale
    tracked: dict[Sighting, TrackedSighting] = field(
        default_factory=dict
    )  # the scene's candidates that have been outlined
    earlier: list[TrackedSighting] = field(default_factory=list)  # those of the scene before
    objects: list[TrackedSighting] = field(default_factory=list)  # at the last survey


class Tracker:
    def __init__(self, store: Store, table: TableRecord, minutes: float) -> None:
        """An id lasts for `minutes` after its thing was last seen."""
        self.recent: Recent[Held[TrackedSighting]] = Recent(minutes)
        self.put_down: tuple[TrackedSighting, float] | None = None  # the last thing to arrive alone, and when
        # Given a thing, the camera's latest view and the objects in it. Called only for a reply, from any thread.
        self.measure: Callable[[TrackedSighting, View, list[TrackedSighting]], replies.OnTable | None] = lambda *_: None
        self.is_calibrated: Callable[[], bool] = lambda: False
        self._latest: View | None = None
        self._store, self._table = store, table
        self._sources = {live: _Source() for live in (True, False)}

    def reset(self) -> None:
        self.put_down, self._sources = None, {live: _Source() for live in self._sources}

    def survey(self, vocabulary: Vocabulary, view: View) -> list[TrackedSighting]:
        """Every object that stands out, known or not."""
        source, scene = self._sources[view.live], self._scene(vocabulary, view)
        objects, before = [self._identify(sighting, view) for sighting in scene.objects()], source.objects
        arrived = [seen for seen in objects if seen not in before and not _only_relit(seen.sighting, before)]
        if view.live and arrived:
            self.put_down = (arrived[0], time.monotonic()) if len(arrived) == 1 else None
        source.objects = objects
        return objects

    def look(self, vocabulary: Vocabulary, view: View) -> list[tuple[TrackedSighting, Ranking]]:
        """Those, and every known thing."""
        self.survey(vocabulary, view)
        scene, rank = self._sources[view.live].scene, partial(self._rank, vocabulary, view)
        assert scene is not None
        named = finding.look(vocabulary.learner.engine, scene, rank)
        return [(self._identify(each.sighting, view), each.ranking) for each in named]

    def find(self, vocabulary: Vocabulary, view: View, word: int) -> list[tuple[TrackedSighting, float]]:
        """The things that go by this word, each with its chance, best first."""
        self._see_neighbours(vocabulary, view)
        scene, rank = self._scene(vocabulary, view), partial(self._rank, vocabulary, view, word=word)
        named = finding.find(vocabulary.learner.engine, scene, word, rank)
        return [(self._identify(each.sighting, view), each.chance) for each in named]

    def outline(self, vocabulary: Vocabulary, view: View, prompt: Prompt) -> TrackedSighting:
        """The object that a person points at."""
        self._see_neighbours(vocabulary, view)
        segmenter, table = vocabulary.learner.engine.segmenter, self._table.seen_in(view)
        sighting = segmenter.outline(view.picture, prompt.within(view.picture, view.size), table)
        return self._identify(sighting, view, keep=False, exact=prompt != Prompt(prompt.at))

    def portrait(self, vocabulary: Vocabulary, view: View) -> TrackedSighting:
        """The one thing that a file shows."""
        return self._identify(vocabulary.learner.engine.segmenter.portrait(view.picture), view, keep=False, exact=True)

    def adopt(self, sighting: Sighting, view: View) -> TrackedSighting:
        """One that was cut from this view by other means."""
        return self._identify(sighting, view, keep=False, exact=True)

    def recall(self, number: int) -> TrackedSighting:
        if (held := self.recent.get(number)) is None:
            raise Refused("expired", f"object {number} has expired, or never was; `showtell look` gives fresh ids")
        return held.seen

    def ranking(self, vocabulary: Vocabulary, seen: TrackedSighting, word: int | None = None) -> Ranking:
        state, engine = vocabulary.state, vocabulary.learner.engine
        if seen.ranked is None or seen.ranked[0] != state or seen.ranked[1].only_for not in (None, word):
            seen.ranked = state, finding.ranked(engine, seen.sighting, word)
            self._store.beat()
        return seen.ranked[1]

    def _see_neighbours(self, vocabulary: Vocabulary, view: View) -> None:
        """A reply's grasp has to keep clear of what is there now, not of what the last survey saw."""
        if view.live and self.is_calibrated():
            with suppress(Refused):  # pointing is the cure for too many objects, so it must still work
                self.survey(vocabulary, view)

    def _scene(self, vocabulary: Vocabulary, view: View) -> Segmentation:
        source, segmenter = self._sources[view.live], vocabulary.learner.engine.segmenter
        before = source.scene if source.made_by == (segmenter, view.scale) else None
        scene = segmenter.scene(view.picture, self._table.seen_in(view), before)
        if sum(candidate.stands_out for candidate in scene.candidates) > MOST_OBJECTS:
            cure = "come closer, watch a smaller region with `showtell table`, or point with --at X,Y"
            raise Refused("too_many_objects", f"the picture shows over {MOST_OBJECTS} separate things; {cure}")
        if scene is not source.scene:
            outlined = {candidate.sighting for candidate in scene.candidates if candidate.is_outlined}
            source.earlier = list(source.tracked.values()) or source.earlier
            source.tracked = {sighting: seen for sighting, seen in source.tracked.items() if sighting in outlined}
            source.scene, source.made_by = scene, (segmenter, view.scale)
        return scene

    def _rank(self, vocabulary: Vocabulary, view: View, sighting: Sighting, word: int | None = None) -> Ranking:
        return self.ranking(vocabulary, self._track(sighting, view), word)

    def _track(self, found: Sighting, view: View, keep: bool = True, exact: bool = False) -> TrackedSighting:
        """A thing that has not moved keeps its id and its outline, unless this `exact` outline is wanted."""
        source = self._sources[view.live]
        if (seen := source.tracked.get(found)) is None:
            sighting = found if view.scale == 1 else replace(found, scale=view.scale)
            known = [] if exact else [*source.tracked.values(), *source.earlier]
            seen = next((old for old in known if _unchanged(old.sighting, sighting, view)), None)
            seen = seen or TrackedSighting(self._store.ids.take("sighting"), sighting, view.live)
            if keep:
                source.tracked[found] = seen
        return seen

    def _identify(self, found: Sighting, view: View, keep: bool = True, exact: bool = False) -> TrackedSighting:
        """Track it, and let its id be used for a while."""
        seen = self._track(found, view, keep, exact)
        if view.live:
            self._latest, seen.time, seen.measure = view, view.time, self._measure
        self.recent.keep(seen.id, Held(seen))
        return seen

    def _measure(self, seen: TrackedSighting) -> replies.OnTable | None:
        return self.measure(seen, self._latest, self._sources[True].objects) if self._latest else None


def same_place(one: Sighting, other: Sighting) -> bool:
    slack = (JITTER[0] + JITTER[1] * max(one.mask.shape)) * one.scale
    return one.scale == other.scale and all(abs(a - b) <= slack for a, b in zip(one.box, other.box, strict=True))


def _only_relit(new: Sighting, before: list[TrackedSighting]) -> bool:
    """Whether a thing of the same size and tint was at the same place: drifting light puts nothing down."""
    for old in (seen.sighting for seen in before if same_place(new, seen.sighting)):
        one, other = (sighting.picture[sighting.mask].mean(axis=0) + 1 for sighting in (old, new))
        same_size = abs(old.mask.sum() / new.mask.sum() - 1) < RELIT[0]
        if same_size and abs(one / one.sum() - other / other.sum()).max() < RELIT[1]:
            return True
    return False


def _unchanged(old: Sighting, new: Sighting, view: View) -> bool:
    """Whether the frame still holds the old sighting's pixels, give or take noise and light."""
    if not same_place(old, new) or abs(np.count_nonzero(old.mask) / np.count_nonzero(new.mask) - 1) > REDRAWN:
        return False
    return lies_in(old, view.picture)
