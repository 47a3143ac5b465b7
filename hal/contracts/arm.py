"""What an arm promises. Only the last check moves it."""

import math
import threading
import time

import numpy as np

from ..arm.base import NAMES, PAN, Joints
from ..arm.limits import OutOfReach
from ..arm.mover import Mover, Stalled
from .device import Broken, Rig, Skipped, expect

CLOSE = math.radians(2)
PARKED = math.radians(10)
TURN = math.radians(10)


def _expect_at(rig: Rig, joints: Joints, when: str) -> None:
    off = np.abs(rig.device.read().joints - joints)
    expect(off.max() < CLOSE, f"{NAMES[off.argmax()]} is {math.degrees(off.max()):.0f} degrees off {when}")


def it_reads_six_angles_in_radians(rig: Rig) -> None:
    arm, reading = rig.device, rig.device.read()
    for name, angles in [
        ("joints", reading.joints),
        ("goals", reading.goals),
        *(("travel", end) for end in arm.travel),
    ]:
        expect(np.shape(angles) == (len(NAMES),), f"`{name}` has the shape {np.shape(angles)}")
        expect(np.abs(angles).max() <= 2 * math.pi + 1e-6, f"`{name}` is {angles}, which cannot be radians")
    expect(0 < arm.tick_s <= 0.25 and arm.wait_s <= arm.tick_s, "`tick_s` or `wait_s` is out of range")
    expect({arm.feels, arm.located} <= {True, False}, "`feels` and `located` must be True or False")


def holding_closing_and_opening_do_not_move_it(rig: Rig) -> None:
    before = rig.device.read().joints.copy()
    rig.device.hold()
    rig.device.close()
    rig.device.open()
    time.sleep(10 * rig.device.wait_s)
    _expect_at(rig, before, "after reopening")


def it_follows_goals_and_holds_its_place(rig: Rig) -> None:
    if not rig.may_move:
        raise Skipped("it needs leave to turn the parked arm by 10 degrees and back")
    arm, limits = rig.device, rig.settings.limits
    arm.confirm_parked()
    try:
        mover = Mover(arm, limits, threading.Event(), threading.Lock())
        # It is let go at the end, so it must be where it can rest.
        expect(np.abs(mover.at - rig.settings.park)[:-2].max() < PARKED, "put the arm in its park pose first")
        path = np.tile(mover.at, (round(1 / arm.tick_s), 1))
        path[:, PAN] += np.linspace(0, TURN if path[0, PAN] + TURN < mover.limits.high[PAN] else -TURN, len(path))
        mover.follow(path)
        arm.hold()
        if arm.feels:  # any other forgets where it is
            arm.close()
            arm.open()
        _expect_at(rig, path[-1], "after a move and a hold")
        mover = Mover(arm, limits, threading.Event(), threading.Lock())
        mover.follow(np.linspace(mover.at, path[0], len(path)))
    except (Stalled, OutOfReach) as error:
        raise Broken(str(error)) from error
    _expect_at(rig, path[0], "after the move back")
    arm.release()


CHECKS = [
    it_reads_six_angles_in_radians,
    holding_closing_and_opening_do_not_move_it,
    it_follows_goals_and_holds_its_place,
]
