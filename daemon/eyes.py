"""From frames to sightings with ids, and which one a command means. All but `view` runs on the worker."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

import cv2

from ..learner import media
from ..learner.errors import Refused
from ..learner.memory import Ranking
from ..learner.percepts import Box, Picture, Point, Sighting, Table
from . import replies
from .devices import Devices
from .lessons.vocabulary import Vocabulary
from .mind import Mind
from .recent import Held, Recent
from .table import read_table, write_table

JUST_NOW_S = 120  # for this long, a thing counts as just put down
MOST_OBJECTS = 64


@dataclass(frozen=True, eq=False)
class View:
    """A frame from the camera (`live`) or a file, shrunk by `scale` if it was large."""

    picture: Picture
    scale: float
    live: bool
    taken_at: float

    @property
    def size(self) -> tuple[int, int]:
        return round(self.picture.shape[1] * self.scale), round(self.picture.shape[0] * self.scale)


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


class Eyes:
    def __init__(self, mind: Mind, devices: Devices) -> None:
        self.table, self.region = read_table(mind.store.folder)  # `region` is in the camera's own pixels
        self.recent: Recent[Held[Seen]] = Recent(mind.config.question_minutes)
        self.put_down: tuple[Seen, float] | None = None  # the last thing to arrive alone, and when
        self._store = mind.store
        self._devices = devices
        self._scenes: dict[bool, list[Seen]] = {}  # the camera's last scene, and the last file's

    def view(self, image: bytes | None = None) -> View:
        """The file, or else a frame taken after this call began."""
        if image is not None:
            return View(*media.read_picture(image), live=False, taken_at=time.monotonic())
        frame = self._devices.camera.fresh()
        picture = media.shrink(frame.pixels)
        return View(picture, max(frame.pixels.shape) / max(picture.shape), True, frame.taken_at)

    def survey(self, vocabulary: Vocabulary, view: View) -> list[Seen]:
        """Every object in view."""
        sightings = vocabulary.learner.engine.segmenter.objects(view.picture, self._table_in(view))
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

    def choose(self, vocabulary: Vocabulary, view: View, at: Point | None) -> Seen:
        """The object at a point; else a file's one thing; else the table's only object, or the one just put down."""
        segmenter = vocabulary.learner.engine.segmenter
        if at is not None:
            width, height = view.size
            if not (0 <= at[0] < width and 0 <= at[1] < height):
                where = f"{at[0]},{at[1]} is outside the {width}x{height} picture"
                raise Refused("outside_picture", f"{where}; count pixels from its top left")
            point = int(at[0] / view.scale), int(at[1] / view.scale)
            sighting = segmenter.at(view.picture, point, self._table_in(view))
            return self._identify(sighting, view, self._scenes.get(view.live, []))
        if not view.live:
            return self._identify(segmenter.portrait(view.picture), view, [])
        scene = self.survey(vocabulary, view)
        if len(scene) == 1:
            return scene[0]
        if not scene:
            raise Refused("nothing_there", "there is nothing on the table; put the thing where the camera sees it")
        if self.put_down and time.monotonic() - self.put_down[1] < JUST_NOW_S:
            for seen in scene:
                if _same_place(seen.sighting, self.put_down[0].sighting):
                    return seen
        choices = ", ".join("--object {} (at {},{})".format(seen.id, *seen.sighting.centre) for seen in scene)
        raise Refused("which_object", f"there are {len(scene)} objects on the table; choose {choices}, or --at X,Y")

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

    def record_table(self, view: View | None, region: Box | None = None) -> None:
        """Take this view for the empty table, or with no view forget it."""
        table = None
        if view is not None:
            width, height = view.size
            region = x, y, across, down = region or (0, 0, width, height)
            if min(x, y) < 0 or min(across, down) < 16 or x + across > width or y + down > height:
                cure = f"give X,Y,WIDTH,HEIGHT, at least 16 pixels each way, within {width}x{height}"
                raise Refused("bad_region", f"the region does not fit the picture; {cure}")
            x, y, across, down = (int(value / view.scale) for value in (x, y, across, down))
            table = Table((x, y, across, down), view.picture)
        with self._store.unwritable():
            write_table(self._store.folder, table, region)
        self.table, self.region, self.put_down, self._scenes = table, region, None, {}

    def _table_in(self, view: View) -> Table | None:
        if self.table is None or not view.live:
            return None
        if self.table.empty.shape != view.picture.shape:
            cure = "clear the table and run `showtell table` again, or `showtell table --clear`"
            raise Refused("stale_table", f"the empty table was recorded at another picture size; {cure}")
        return self.table

    def _identify(self, sighting: Sighting, view: View, before: list[Seen]) -> Seen:
        if view.scale != 1:
            sighting = replace(sighting, scale=view.scale)
        seen = next((old for old in before if _unchanged(old.sighting, sighting, view)), None)
        seen = seen or Seen(self._store.ids.take("sighting"), sighting, view.live)
        self.recent.keep(seen.id, Held(seen))
        return seen


def _same_place(one: Sighting, other: Sighting) -> bool:
    slack = (2 + 0.03 * max(one.mask.shape)) * one.scale
    return one.scale == other.scale and all(abs(a - b) <= slack for a, b in zip(one.box, other.box, strict=True))


def _only_relit(new: Sighting, before: list[Seen]) -> bool:
    """Whether a thing of the same size and tint was at the same place: drifting light puts nothing down."""
    for old in (seen.sighting for seen in before if _same_place(new, seen.sighting)):
        one, other = (sighting.picture[sighting.mask].mean(axis=0) + 1 for sighting in (old, new))
        if abs(old.mask.sum() / new.mask.sum() - 1) < 0.1 and abs(one / one.sum() - other / other.sum()).max() < 0.03:
            return True
    return False


def _unchanged(old: Sighting, new: Sighting, view: View) -> bool:
    """Whether the frame still holds the old sighting's pixels, give or take the sensor's noise."""
    if not _same_place(old, new):
        return False
    (x, y), (height, width) = old.origin, old.mask.shape
    now = view.picture[y : y + height, x : x + width]
    if now.shape != old.picture.shape:
        return False
    difference = cv2.boxFilter(cv2.subtract(now, old.picture, dtype=cv2.CV_16S), -1, (4, 4))
    return cv2.norm(difference, cv2.NORM_INF, old.mask.view("uint8")) < 14
