"""Pointing at a thing, fetching it, parking, and opening the jaws."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...hal.arm.base import GRIPPER
from ...hal.device import DeviceError
from ...learner.errors import Refused
from ...learner.percepts import Point, Sighting
from .calibration import Calibration
from .errand import Errand
from .overhead import RADIUS_MM, Overhead, middle
from .plans import Fetch, Planner, Spot
from .replies import Moved
from .targets import Choice, Wanted, choose, sightings

POINT_S = 1.0
NEAR_MM = 20  # to the drop place
LOOKS_AFTER = 3
OPEN_BY = 0.5  # radians


def point(errand: Errand, wanted: Wanted) -> Moved:
    planner, choice = _prepare(errand, wanted)
    path = planner.point(errand.mover.at, choice.seen.sighting)
    errand.require_unchanged(choice.view)
    with errand.moving() as mover:
        mover.follow(path)
        mover.wait(POINT_S)
        mover.follow(errand.way_to_park())
    return _moved(choice)


def pick(errand: Errand, wanted: Wanted, to: Point | None) -> Moved:
    planner, choice = _prepare(errand, wanted)
    place, thing = planner.drop_place(to), choice.seen.sighting
    plan = planner.fetch(errand.mover.at, thing, choice.others, place)
    errand.require_unchanged(choice.view)
    gripped = _fetch(errand, plan)
    try:
        miss = _miss(planner.calibration, thing, place, _look_again(errand), gripped)
    except (Refused, DeviceError) as error:
        miss = f"the camera could not check the move: {error}"
    x, y = planner.calibration.to_pixels(place)
    return _moved(choice, miss, (round(x), round(y)))


def park(errand: Errand) -> None:
    """Needs no camera, as the arm must be able to clear the view, but heeds one that works."""
    control = errand.control
    control.guide.cancel()
    control.require_calibration()
    if control.robot.devices.camera.state.state == "ready":
        errand.still_views()
    errand.go(errand.way_to_park())


def open_jaws(errand: Errand) -> None:
    """For a person to take a thing that a halt left in them."""
    latch, at = errand.control.latch, errand.mover.at
    if not latch.carrying:
        raise Refused("not_carrying", "the arm has nothing in its jaws")
    with errand.moving() as mover:
        mover.follow(errand.paths.straight(at, mover.limits.clip(np.r_[at[:GRIPPER], at[GRIPPER] + OPEN_BY])))
        latch.carrying = False


def _prepare(errand: Errand, wanted: Wanted) -> tuple[Planner, Choice]:
    control, robot = errand.control, errand.control.robot
    calibration = control.require_calibration()
    errand.require_empty_jaws()
    if control.guide.active:
        raise Refused("calibrating", "a calibration is under way; finish it, or end it with `showtell arm park`")

    def look() -> Choice:
        view = errand.still_views()[1]
        calibration.verify(robot.devices.camera.identity, view)
        return choose(robot, view, wanted)

    if not errand.parked:
        # Even parking waits for a request that can be met.
        try:
            errand.require_unchanged(look().view)
        except Refused as error:
            raise Refused(error.code, f"{error} (if the arm is in the way, run `showtell arm park`)") from error
        errand.park()
    return Planner(control.settings, errand.paths, calibration, robot.eyes.region), look()


def _fetch(errand: Errand, plan: Fetch) -> bool | None:
    """Says whether the jaws felt the thing."""
    latch = errand.control.latch
    with errand.moving() as mover:
        mover.follow(plan.reach)
        latch.carrying = True
        latch.save()
        mover.grip(plan.close, plan.width_mm)
        gripped = mover.holds_something()
        mover.follow(errand.paths.travel(mover.at, np.r_[plan.drop[:GRIPPER], mover.at[GRIPPER]]))
        mover.follow(errand.paths.straight(mover.at, plan.drop))
        latch.carrying = False
        mover.follow(errand.way_to_park())
    return gripped


def _look_again(errand: Errand) -> list[Sighting]:
    for _ in range(LOOKS_AFTER - 1):
        with suppress(Refused):
            return sightings(errand.control.robot, errand.still_views()[1])
    return sightings(errand.control.robot, errand.still_views()[1])


def _moved(choice: Choice, miss: str | None = None, to: Point | None = None) -> Moved:
    return Moved(
        sighting=choice.seen.reply(),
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
    arrived = [
        seen for seen in after if ((now := there.mask([seen])) & near).any() and 0.4 < now.sum() / was.sum() < 2.5
    ]
    stayed = any(((now := here.mask([seen])) & was).sum() > 0.5 * (now | was).sum() for seen in after)
    if arrived and not stayed:
        return None
    why = "the jaws closed on nothing" if gripped is False else "it slipped"
    return f"{why}: it is still where it was" if stayed else f"{why}: it is not at the drop place"
