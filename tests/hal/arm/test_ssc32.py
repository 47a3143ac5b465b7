import threading

import numpy as np
import pytest

from showtell.hal.arm.mover import Mover, Stalled
from showtell.hal.arm.probe import probe_ports
from showtell.hal.arm.ssc32 import Ssc32Arm
from showtell.hal.device import DeviceError


def test_nothing_is_sent_until_a_person_confirms_the_park_pose(controller, al5d):
    park = controller.settings().park
    assert not al5d.located
    for call in (al5d.engage, lambda: al5d.send(park)):
        with pytest.raises(DeviceError, match="resume --parked"):
            call()
    al5d.confirm_parked()
    controller.drain()
    assert not controller.goals
    al5d.engage()
    al5d.read()
    assert controller.goals == [pytest.approx(park, abs=0.002)]


def test_a_release_or_a_reconnection_needs_a_new_confirmation(al5d):
    for interruption in (al5d.release, al5d.open):
        al5d.confirm_parked()
        al5d.engage()
        interruption()
        assert not al5d.located


def test_a_reset_in_the_middle_of_a_move_is_not_followed_by_a_full_speed_jump(controller, al5d):
    al5d.confirm_parked()
    mover = Mover(al5d, controller.settings().limits, threading.Event(), threading.Lock())
    mover.wait(0.02)
    al5d.read()
    controller.reset()
    with pytest.raises(Stalled, match="reset"):
        mover.wait(0.02)
    controller.drain()
    assert not controller.powered.any()
    assert not al5d.located


@pytest.mark.parametrize("fault", ["corrupt", "noise", "late", "missing"])
def test_a_spoilt_reply_never_becomes_the_arms_pose(controller, al5d, fault):
    controller.pulses[:6] = [1200, 1600, 1700, 1400, 2000, 1500]
    controller.faults.extend([fault, None, None, None, fault])
    al5d.confirm_parked()
    al5d.engage()
    al5d.send(al5d.read().goals)
    al5d.read()
    assert controller.pulses[:6] == [1200, 1600, 1700, 1400, 2000, 1500]


def test_a_silent_controller_is_reported(controller, al5d):
    controller.silent = True
    with pytest.raises(DeviceError, match="no SSC-32 answers"):
        al5d.check()


def test_a_step_fits_into_its_tick_at_the_factory_baud_rate(controller):
    arm = Ssc32Arm(controller.settings(baud=None))
    arm.open()
    arm.confirm_parked()
    arm.send(np.zeros(6))
    arm.read()
    assert 10 * (len("\r".join(controller.lines[-2:])) + 2) / 9600 < arm.tick_s < 0.08


def test_a_blind_gripper_closes_a_little_past_the_things_width(controller, al5d):
    settings = controller.settings()
    al5d.wait_s = 0
    controller.pulses[:6] = [1500, 1500, 1500, 1500, 800, 1500]
    al5d.confirm_parked()
    mover = Mover(al5d, settings.limits, threading.Event(), threading.Lock())
    mover.grip(np.linspace(mover.at, np.r_[mover.at[:5], -1.19], 200), 20)
    assert settings.geometry.gap(mover.at[5]) == pytest.approx(15, abs=0.5)
    assert mover.holds_something() is None


def test_the_probe_tells_the_arms_apart_and_moves_neither(tmp_path, bus, controller):
    bus.calibration.unlink()
    feetech, ssc32 = probe_ports(folder=tmp_path)
    assert (feetech.driver, ssc32.driver) == ("feetech", "ssc32")
    assert f"  port: {bus.path}" in feetech.config
    assert not bus.written
    assert not controller.goals
