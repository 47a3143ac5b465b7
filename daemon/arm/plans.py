"""Whole moves, worked out and checked against the limits before the arm stirs."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...hal.arm.base import GRIPPER, Joints
from ...hal.arm.limits import OutOfReach
from ...hal.arm.paths import Paths
from ...hal.arm.settings import ArmSettings
from ...hal.arm.tolerances import (
    APART_MM,
    GRASP_TILT,
    LET_GO_MM,
    MARGIN_MM,
    POINT_TILT,
    SHORTEST_MOVE_MM,
    WIDEST_MM,
)
from ...learner.errors import Refused
from ...learner.grasp import Jaws, PixelGrasp
from ...learner.percepts import Box, Mask, Point, Sighting
from ..perception.views import cut_off
from .calibration import Calibration
from .foreign import without_shadow
from .grasping import among_neighbours, fingers, opened, with_margin
from .overhead import RADIUS_MM, Overhead, middle, moved, rotation

TRIED_GRASPS = 60
DROP_TURNS_DEG = 45, -45, 90, -90, 135, -135, 180  # beyond the base's

Spot = NDArray[np.float64]


@dataclass(frozen=True)
class Fetch:
    """The way to the drop place has been checked, but is laid when the angle of the closed jaws is known."""

    reach: Joints
    close: Joints
    width_mm: float
    drop: Joints  # the pose at the drop place, with the jaws open
    spot: Spot  # where the thing lies
    radius_mm: float  # of the thing, about that


class _Approach(NamedTuple):
    """One grasp, from one side."""

    reach: Joints
    close: Joints
    width_mm: float
    opening: PixelGrasp
    gap: float  # between the open jaws
    yaw: float
    offset: Spot  # of the thing's middle from the fingertips, once it is held


@dataclass(frozen=True)
class Planner:
    settings: ArmSettings
    paths: Paths
    calibration: Calibration
    region: Box | None  # the part of the picture that is watched, if not all
    not_table: Sighting | None

    def point(self, start: Joints, sighting: Sighting) -> Joints:
        x, y = self._around(sighting).around
        over = self.paths.pose(x, y, self.settings.clearance_mm, 0, None, POINT_TILT)
        there = self.paths.travel(start, over)
        self._check(there, self.paths.travel(over, self.settings.park))
        return there

    def drop_place(self, to: Point | None) -> Spot:
        place = self.calibration.to_mm(to) if to else self.calibration.drop(self.settings.drop_mm)
        x, y = to or self.calibration.to_pixels(place)
        left, top, width, height = self.region or (0, 0, *self.calibration.size)
        if not (left <= x < left + width and top <= y < top + height):
            watched = f"{width}x{height} pixels from {left},{top}"
            cure = "choose another with --to X,Y" if to else "change arm.drop_mm, or use --to X,Y"
            raise Refused("outside_picture", f"the drop place is outside the {watched} that the camera watches; {cure}")
        return place

    def fetch(
        self,
        start: Joints,
        sighting: Sighting,
        others: Sequence[Sighting],
        place: Spot,
        cut_from: Sighting | None = None,
    ) -> Fetch:
        """The best grasp that the arm can reach, and that leaves room for the thing and the fingers at `place`.

        If the thing was `cut_from` a larger outline, all of that may come along, and so must have room too.
        """
        if cut_off(sighting, self.calibration.size):
            raise Refused("cut_off", "it is partly outside the picture, so its size is unknown; move it further in")
        here = self._around(sighting)
        if np.linalg.norm(here.around - place) < SHORTEST_MOVE_MM:
            raise Refused("already_there", "it is at the drop place already; choose another with --to X,Y")
        there = Overhead(self.calibration, place)
        solid = without_shadow(sighting, self.not_table)
        outline, body = here.outline(sighting), here.outline(solid)
        obstacles = [without_shadow(other, self.not_table) for other in others]
        obstacles += filter(None, [self.not_table])
        taken = there.neighbours(there.mask([solid]), obstacles)
        unseen = there.unseen(self.region or (0, 0, *self.calibration.size))
        geometry = self.settings.geometry
        most = min(geometry.gap(self.paths.limits.high[GRIPPER]), WIDEST_MM + 2 * MARGIN_MM)
        margin = min(MARGIN_MM, most / 8)
        jaws = Jaws(most - 2 * margin, margin + geometry.finger[0], geometry.finger[1])
        thing, neighbours, found = among_neighbours(here, body, here.neighbours(body, obstacles), jaws)
        load = thing | here.outline(cut_from) if cut_from else thing
        failures: list[Exception] = [OutOfReach("no grasp can be reached")]
        grasps = ((grasp, opened(grasp, outline, neighbours, jaws, margin)) for grasp in found[:TRIED_GRASPS])
        approaches = self._approaches(start, here, grasps, margin, failures)
        for approach, by in _with_turns(approaches, self._bearing(place) - self._bearing(here.around)):
            try:
                drop = self._drop(approach, self._trusted(place), by)
                _require_room(_footprint(load, approach.opening, jaws, margin, by) & taken, _turned(load, by) & unseen)
                self._check(self.paths.travel(approach.reach[-1], drop), self.paths.travel(drop, self.settings.park))
            except OutOfReach as error:
                failures.append(OutOfReach(f"the drop place is out of reach: {error}"))
            except Refused as error:
                failures.append(error)
            else:
                radius = float(np.hypot(*(np.argwhere(load) - RADIUS_MM).T).max())
                return Fetch(approach.reach, approach.close, approach.width_mm, drop, here.around, radius)
        # A refusal tells a person what to do, which a limit of the arm does not.
        raise next((each for each in failures if isinstance(each, Refused)), failures[-1])

    def _approaches(
        self,
        start: Joints,
        here: Overhead,
        grasps: Iterable[tuple[PixelGrasp, PixelGrasp]],
        margin: float,
        failures: list[Exception],
    ) -> Iterator[_Approach]:
        """Each grasp comes with its opening. Why one cannot be reached is added to `failures`."""
        for grasp, opening in grasps:
            for yaw in self._yaws(grasp, here.around):
                try:
                    yield self._approach(start, here, grasp, opening, yaw, margin)
                except OutOfReach as error:
                    failures.append(error)

    def _approach(
        self, start: Joints, here: Overhead, grasp: PixelGrasp, opening: PixelGrasp, yaw: float, margin: float
    ) -> _Approach:
        gap, height = opening.width + 2 * margin, self.settings.grasp_mm
        along, aside = np.array([math.cos(yaw), math.sin(yaw)]), int(self.settings.geometry.fixed_jaw is not None)
        # A fixed jaw comes down beside the thing, and then goes right up to it. The other jaw swings, and so overhangs
        # a tall thing: if it had to sweep that along, it would jam it against the table.
        beside = here.to_mm(opening.centre) - aside * gap / 2 * along
        held = here.to_mm(grasp.centre) - aside * grasp.width / 2 * along
        step = aside * ((held - beside) @ along + margin / 2)
        around, against = (
            self.paths.pose(x, y, height, opened_by, yaw, GRASP_TILT)
            for (x, y), opened_by in ((beside, gap), (beside + step * along, gap - step))
        )
        reach = self.paths.travel(start, around)
        close = np.vstack([self.paths.slowly(around, against), self.paths.straight(against, self._shut(against))])
        self._check(reach, close)
        return _Approach(reach, close, grasp.width, opening, gap, yaw, here.around - held)

    def _drop(self, approach: _Approach, place: Spot, by: float) -> Joints:
        x, y = place - np.array([[math.cos(by), -math.sin(by)], [math.sin(by), math.cos(by)]]) @ approach.offset
        return self.paths.pose(x, y, self.settings.grasp_mm + LET_GO_MM, approach.gap, approach.yaw + by, GRASP_TILT)

    def _yaws(self, grasp: PixelGrasp, spot: Spot) -> Iterator[float]:
        """Both ways round, first the one that needs less of a turn of the wrist."""
        rest = self._bearing(spot) + self.settings.geometry.jaw_at_zero
        yield from sorted((grasp.angle, grasp.angle - math.pi), key=lambda a: abs(math.remainder(a - rest, math.tau)))

    def _bearing(self, spot: Spot) -> float:
        return math.atan2(spot[1], spot[0] - self.settings.geometry.pan_axis)

    def _shut(self, pose: Joints) -> Joints:
        return np.r_[pose[:GRIPPER], self.paths.limits.low[GRIPPER]]

    def _around(self, sighting: Sighting) -> Overhead:
        """Centred on what it stands on."""
        sighting = without_shadow(sighting, self.not_table)
        seen = Overhead(self.calibration, self._trusted(self.calibration.to_mm(middle(sighting))))
        return Overhead(self.calibration, seen.middle(seen.footprint(seen.outline(sighting))))

    def _trusted(self, spot: Spot) -> Spot:
        if not self.calibration.covers(spot):
            raise OutOfReach("it is too far outside the calibrated part of the table")
        return spot

    def _check(self, *legs: Joints) -> None:
        for leg in legs:
            self.paths.limits.check(leg, self.paths.tick_s)


def _require_room(taken: Mask, unseen: Mask) -> None:
    if taken.any():
        cure = "clear it, or choose another with --to X,Y; if the table itself has changed, run `showtell table`"
        raise Refused("occupied", f"the drop place is not bare table; {cure}")
    if unseen.any():
        cure = "choose one further in with --to X,Y, or change arm.drop_mm"
        raise Refused("outside_picture", f"the camera does not see all of the drop place; {cure}")


def _with_turns(approaches: Iterable[_Approach], turn: float) -> Iterator[tuple[_Approach, float]]:
    """A thing is put down as it lay, or with the base's `turn`; as a last resort, in any way that has room."""
    first, again = itertools.tee(approaches)
    yield from ((approach, by) for approach in first for by in (0, turn))
    yield from ((approach, turn + math.radians(by)) for approach in again for by in DROP_TURNS_DEG)


def _footprint(thing: Mask, grasp: PixelGrasp, jaws: Jaws, margin: float, turned_by: float) -> Mask:
    """What the thing and the open fingers cover when it is put down."""
    return with_margin(_turned(thing | fingers(grasp, jaws.room + margin, jaws.breadth), turned_by), APART_MM)


def _turned(mask: Mask, by: float) -> Mask:
    return moved(mask, rotation(-by))
