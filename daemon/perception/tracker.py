"""From views to sightings with ids. Worker only."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from ...learner.errors import Refused
from ...learner.memory import Ranking
from ...learner.percepts import Point, Sighting
from ...learner.vision.change import changed
from ..lessons.store import Store
from ..lessons.vocabulary import Vocabulary
from ..runtime import replies
from .recent import Held, Recent
from .table import TableRecord
from .views import View

MOST_OBJECTS = 64


@dataclass(eq=False)
class Seen:
    """A sighting with its id. A thing that has not moved stays one Seen from frame to frame."""

    id: int
    sighting: Sighting
    live: bool
    ranked: tuple[tuple[int, int], Ranking] | None = None  # and for which state of which vocabulary

    def reply(self) -> replies.Sighting:
        sighting = self.sighting
        return replies.Sighting(id=self.id, box=sighting.box, outline=sighting.outline, centre=sighting.centre)


class Tracker:
    def __init__(self, store: Store, table: TableRecord, minutes: float) -> None:
        """An id lasts for `minutes` after its thing was last seen."""
        self.recent: Recent[Held[Seen]] = Recent(minutes)
        self.put_down: tuple[Seen, float] | None = None  # the last thing to arrive alone, and when
        self._store, self._table = store, table
        self._scenes: dict[bool, list[Seen]] = {}  # the camera's last scene, and the last file's

    def reset(self) -> None:
        self.put_down, self._scenes = None, {}

    def survey(self, vocabulary: Vocabulary, view: View) -> list[Seen]:
        """Every object in view."""
        sightings = vocabulary.learner.engine.segmenter.objects(view.picture, self._table.seen_in(view))
        if len(sightings) > MOST_OBJECTS:
            cure = "use a plain surface, record it with `showtell table`, or point with --at X,Y"
            raise Refused("too_many_objects", f"the picture shows over {MOST_OBJECTS} separate things; {cure}")
        before = self._scenes.get(view.live, [])
        scene = [self._identify(sighting, view, before) for sighting in sightings]
        self._scenes[view.live] = scene
        arrived = [seen for seen in scene if seen not in before and not _only_relit(seen.sighting, before)]
        if view.live and arrived:
            self.put_down = (arrived[0], time.monotonic()) if len(arrived) == 1 else None
        return scene

    def at(self, vocabulary: Vocabulary, view: View, at: Point) -> Seen:
        width, height = view.size
        if not (0 <= at[0] < width and 0 <= at[1] < height):
            where = f"{at[0]},{at[1]} is outside the {width}x{height} picture"
            raise Refused("outside_picture", f"{where}; count pixels from its top left")
        point = int(at[0] / view.scale), int(at[1] / view.scale)
        sighting = vocabulary.learner.engine.segmenter.at(view.picture, point, self._table.seen_in(view))
        return self._identify(sighting, view, self._scenes.get(view.live, []))

    def portrait(self, vocabulary: Vocabulary, view: View) -> Seen:
        """The one thing that a file shows."""
        return self._identify(vocabulary.learner.engine.segmenter.portrait(view.picture), view, [])

    def recall(self, number: int) -> Seen:
        if (held := self.recent.get(number)) is None:
            raise Refused("expired", f"object {number} has expired, or never was; `showtell look` gives fresh ids")
        return held.seen

    def ranking(self, vocabulary: Vocabulary, seen: Seen) -> Ranking:
        state = id(vocabulary), self._store.revision
        if seen.ranked is None or seen.ranked[0] != state:
            seen.ranked = state, vocabulary.learner.engine.recognise(seen.sighting)
            self._store.beat()
        return seen.ranked[1]

    def _identify(self, sighting: Sighting, view: View, before: list[Seen]) -> Seen:
        if view.scale != 1:
            sighting = replace(sighting, scale=view.scale)
        seen = next((old for old in before if _unchanged(old.sighting, sighting, view)), None)
        seen = seen or Seen(self._store.ids.take("sighting"), sighting, view.live)
        self.recent.keep(seen.id, Held(seen))
        return seen


def same_place(one: Sighting, other: Sighting) -> bool:
    slack = (2 + 0.03 * max(one.mask.shape)) * one.scale
    return one.scale == other.scale and all(abs(a - b) <= slack for a, b in zip(one.box, other.box, strict=True))


def _only_relit(new: Sighting, before: list[Seen]) -> bool:
    """Whether a thing of the same size and tint was at the same place: drifting light puts nothing down."""
    for old in (seen.sighting for seen in before if same_place(new, seen.sighting)):
        one, other = (sighting.picture[sighting.mask].mean(axis=0) + 1 for sighting in (old, new))
        if abs(old.mask.sum() / new.mask.sum() - 1) < 0.1 and abs(one / one.sum() - other / other.sum()).max() < 0.03:
            return True
    return False


def _unchanged(old: Sighting, new: Sighting, view: View) -> bool:
    """Whether the frame still holds the old sighting's pixels, give or take noise and light."""
    if not same_place(old, new):
        return False
    (x, y), (height, width) = old.origin, old.mask.shape
    return not changed(old.picture, view.picture[y : y + height, x : x + width], old.mask)
