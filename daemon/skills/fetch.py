"""Pointing at a thing, fetching it, parking, and opening the jaws."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace

import numpy as np

from ...hal.arm.base import GRIPPER
from ...hal.arm.tolerances import NEAR_MM, NUDGE_MM, OPEN_BY
from ...hal.device import DeviceError
from ...learner.errors import Refused
from ...learner.percepts import Point, Sighting
from ..arm.calibration import Calibration
from ..arm.overhead import RADIUS_MM, Overhead, middle
from ..arm.path_watch import PathWatch
from ..arm.plans import Fetch, Planner, Spot
from ..arm.replies import Moved
from ..arm.requests import ArmRequests
from ..arm.session import ArmSession
from ..perception.table import TableRecord
from ..perception.views import Views
from ..runtime.caller import Caller
from ..runtime.events import Events
from .arm_targets import Choice, Chooser, Wanted
from .hear import Naming
from .look import Looking

POINT_S = 1.0
LOOKS_AFTER = 3
ARRIVED = 0.4, 2.5  # times its area before, as it is seen from another side at the drop place


class Fetching:
    def __init__(
        self, arm: ArmRequests, views: Views, table: TableRecord, chooser: Chooser, looking: Looking, events: Events
    ) -> None:
        self._arm, self._views, self._table, self._chooser = arm, views, table, chooser
        self._looking, self._events = looking, events

    def point(self, naming: Naming, at: Point | None, number: int | None, caller: Caller) -> Moved:
        """Returns once the arm has parked again."""
        with self._request(naming, at, number, caller) as (session, wanted):
            planner, choice = self._prepare(session, wanted)
            path = planner.point(session.mover.at, choice.seen.sighting)
            session.require_unchanged(choice.view)
            with self._if_cut_short(), session.moving() as mover, session.watch(choice.view, planner.calibration):
                mover.follow(path)
                mover.wait(POINT_S)
                mover.follow(session.way_to_park())
            return self._told("pointed", _moved(choice))

    def pick(self, naming: Naming, at: Point | None, number: int | None, caller: Caller, to: Point | None) -> Moved:
        with self._request(naming, at, number, caller) as (session, wanted):
            planner, choice = self._prepare(session, wanted)
            place, thing = planner.drop_place(to), choice.seen.sighting
            plan = planner.fetch(session.mover.at, thing, choice.others, place, choice.cut_from)
            session.require_unchanged(choice.view)
            with self._if_cut_short():
                gripped = _fetch(session, plan, place, session.watch(choice.view, planner.calibration))
            try:
                miss = _miss(planner.calibration, thing, place, self._look_again(session), gripped)
            except (Refused, DeviceError) as error:
                miss = f"the camera could not check the move: {error}"
            x, y = planner.calibration.to_pixels(place)
            return self._told("picked", _moved(choice, miss, (round(x), round(y))))

    def park(self, caller: Caller) -> None:
        """Needs no camera, as the arm must be able to clear the view, but heeds one that works."""
        with self._arm.session(caller) as session:
            control = session.control
            control.calibration_run = None
            calibration = control.calibrations.require()
            watch: AbstractContextManager[object] = nullcontext()
            if self._views.has_camera:
                view = session.still_views()[1]
                with suppress(Refused):
                    calibration.verify(self._views.camera, view)
                    watch = session.watch(view, calibration)
            with self._if_cut_short(), watch:
                session.go(session.way_to_park())
            self._take_in()

    def open_jaws(self, caller: Caller) -> None:
        """For a person to take a thing that a halt left in them."""
        with self._arm.session(caller) as session:
            latch, at = session.control.latch, session.mover.at
            if not latch.carrying:
                raise Refused("not_carrying", "the arm has nothing in its jaws")
            with session.moving() as mover:
                mover.follow(session.paths.jaws(at, at[GRIPPER] + OPEN_BY))
                latch.carrying = False
            self._take_in()

    @contextmanager
    def _request(
        self, naming: Naming, at: Point | None, number: int | None, caller: Caller
    ) -> Iterator[tuple[ArmSession, Wanted]]:
        with self._arm.admit(caller) as stop:
            self._arm.control.calibrations.require()  # before anyone is asked to speak
            wanted = self._chooser.understand(naming, at, number, replace(caller, gone=stop))
            with self._arm.turn(stop) as session:
                yield session, wanted

    def _prepare(self, session: ArmSession, wanted: Wanted) -> tuple[Planner, Choice]:
        control = session.control
        calibration = control.calibrations.require()
        session.require_empty_jaws()
        if control.calibrating:
            raise Refused("calibrating", "a calibration is under way; finish it, or end it with `showtell arm park`")

        def look() -> tuple[Planner, Choice]:
            view = session.still_views()[1]
            calibration.verify(self._views.camera, view)
            table = self._table.seen_in(view)
            not_table = calibration.not_table(view, table.empty if table else None)
            planner = Planner(control.settings, session.paths, calibration, self._table.region, not_table)
            return planner, self._chooser.choose(view, wanted, not_table)

        if not session.parked:
            # Even parking waits for a request that can be met.
            try:
                view = look()[1].view
                session.require_unchanged(view)
            except Refused as error:
                raise Refused(error.code, f"{error} (if the arm is in the way, run `showtell arm park`)") from error
            with session.watch(view, calibration):
                session.park()
        return look()

    def _look_again(self, session: ArmSession) -> list[Sighting]:
        for _ in range(LOOKS_AFTER - 1):
            with suppress(Refused):
                return self._looking.take_in(session.still_views()[1])
        with self._if_cut_short():
            return self._looking.take_in(session.still_views()[1])

    @contextmanager
    def _if_cut_short(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._take_in()
            raise

    def _take_in(self) -> None:
        """What the arm has moved, and the arm itself, must not pass for a thing that a person has just put down."""
        if self._views.has_camera and not self._arm.control.closing:
            with suppress(Refused, DeviceError):
                self._looking.take_in(self._views.take())

    def _told(self, event: str, moved: Moved) -> Moved:
        self._events.publish(event, **vars(moved))
        return moved


def _fetch(session: ArmSession, plan: Fetch, place: Spot, watch: PathWatch) -> bool | None:
    """Says whether the jaws felt the thing."""
    latch = session.control.latch
    watch.excuse(plan.spot, plan.radius_mm + NUDGE_MM)
    with session.moving() as mover, watch:
        mover.follow(plan.reach)
        watch.load_mm = plan.radius_mm + NUDGE_MM
        latch.carrying = True
        latch.save()
        mover.grip(plan.close, plan.width_mm)
        gripped = mover.holds_something()
        mover.follow(session.paths.travel(mover.at, np.r_[plan.drop[:GRIPPER], mover.at[GRIPPER]]))
        watch.excuse(place, plan.radius_mm + NUDGE_MM)
        mover.follow(session.paths.straight(mover.at, plan.drop))
        latch.carrying = False
        mover.follow(session.way_to_park())
    return gripped


def _moved(choice: Choice, miss: str | None = None, to: Point | None = None) -> Moved:
    return Moved(
        sighting=choice.reply,
        done=miss is None,
        miss=miss,
        word=choice.word,
        confidence=choice.confidence,
        matches=choice.matches,
        to=to,
    )


def _miss(
    calibration: Calibration, thing: Sighting, place: Spot, after: Sequence[Sighting], gripped: bool | None
) -> str | None:
    """The drop place was free, so what is there now, and is about the thing's size, is the thing."""
    here, there = Overhead(calibration, calibration.to_mm(middle(thing))), Overhead(calibration, place)
    was = here.mask([thing])
    near = np.hypot(*np.ogrid[-RADIUS_MM : RADIUS_MM + 1, -RADIUS_MM : RADIUS_MM + 1]) < NEAR_MM
    at_place = [now for seen in after if ((now := there.mask([seen])) & near).any()]
    arrived = any(ARRIVED[0] < now.sum() / was.sum() < ARRIVED[1] for now in at_place)
    stayed = any(((now := here.mask([seen])) & was).sum() > 0.5 * (now | was).sum() for seen in after)
    if arrived and not stayed:
        return None
    why = "the jaws closed on nothing" if gripped is False else "it slipped"
    return f"{why}: it is still where it was" if stayed else f"{why}: it is not at the drop place"
