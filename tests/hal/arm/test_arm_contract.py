"""What every arm promises: the mock, and the real drivers on fake wires."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

from showtell.hal.arm.mover import Interrupted, Mover
from showtell.hal.arm.paths import Paths
from showtell.hal.arm.settings import ArmSettings
from showtell.hal.device import DeviceError
from showtell.hal.links import arm_link
from showtell.hal.mock import World
from support.links import broken_promises
from support.waiting import wait_until

CLOSE = np.radians(1.2)  # an SSC-32 reports its pulses in steps of 10 microseconds


@pytest.fixture(params=["mock", "bus", "controller"])
def rig(request):
    world = World(0)
    if request.param == "mock":
        fake, settings = None, ArmSettings(driver="mock")
        unplug, plug = (lambda: world.unplug("arm")), (lambda: world.plug("arm"))
    else:
        fake = request.getfixturevalue(request.param)
        settings, unplug, plug = fake.settings(), fake.unplug, fake.plug
    link = arm_link(settings, world)
    link.device.wait_s = 0

    def joints():
        if fake is None:
            return link.device.read().joints
        fake.drain()
        return fake.joints

    def mover(stop=None):
        link.device.confirm_parked()
        return Mover(link.device, settings.limits, stop or threading.Event(), threading.Lock())

    paths = Paths(settings.limits, settings.clearance_mm, link.device.tick_s)
    path = paths.travel(settings.park, paths.pose(220, 30, 20, 20, 1.0, 0.3))
    yield SimpleNamespace(**locals(), arm=link.device)
    link.close()
    link.device.close()


def test_opening_reading_holding_and_closing_do_not_move_the_arm(rig):
    before = rig.joints()
    rig.arm.open()
    rig.arm.check()
    rig.arm.hold()
    assert rig.arm.read().joints == pytest.approx(before, abs=CLOSE)
    rig.arm.close()
    rig.arm.close()
    assert rig.joints() == pytest.approx(before)
    assert rig.fake is None or not (rig.fake.goals or rig.fake.powered.any())


def test_it_follows_a_path_and_stays_there_when_closed_and_opened_again(rig):
    rig.arm.open()
    rig.mover().follow(rig.path)
    rig.arm.close()
    assert rig.fake is None or rig.fake.powered.all()
    rig.arm.open()
    assert rig.mover().at == pytest.approx(rig.path[-1], abs=CLOSE)
    assert rig.joints() == pytest.approx(rig.path[-1], abs=CLOSE)


def test_a_stop_leaves_it_holding_where_it_was(rig, monkeypatch):
    rig.arm.open()
    stop, send, sent = threading.Event(), rig.arm.send, []
    monkeypatch.setattr(
        rig.arm, "send", lambda goals: (send(goals), sent.append(goals), len(sent) == 40 and stop.set())
    )
    with pytest.raises(Interrupted):
        rig.mover(stop).follow(rig.path)
    assert len(sent) == 40
    assert rig.joints() == pytest.approx(rig.path[39], abs=CLOSE)
    assert rig.fake is None or rig.fake.powered.all()


def test_only_a_release_lets_it_go(rig):
    rig.arm.open()
    rig.mover().wait(0.1)
    rig.arm.release()
    rig.arm.hold()
    assert rig.joints() == pytest.approx(rig.settings.park, abs=CLOSE)
    assert rig.fake is None or not rig.fake.powered.any()


def test_every_call_on_an_unplugged_arm_is_a_device_error(rig):
    rig.arm.open()
    rig.mover().wait(0.1)
    rig.unplug()
    arm = rig.arm
    for call in (arm.check, arm.read, lambda: arm.send(rig.path[0]), arm.release, arm.open):
        with pytest.raises(DeviceError):
            call()


def test_loss_is_reported_and_it_comes_back_without_moving(rig):
    rig.link.start()
    rig.link.require()
    rig.unplug()
    wait_until(lambda: rig.link.state.state == "missing")
    assert rig.link.state.cure
    rig.plug()
    wait_until(lambda: rig.link.state.state == "ready")
    assert rig.fake is None or not rig.fake.goals
    rig.mover().follow(rig.path[:30])
    assert rig.joints() == pytest.approx(rig.path[29], abs=CLOSE)


def test_it_passes_the_checks_that_users_run(rig):
    assert broken_promises(rig.arm, rig.settings, rig.unplug, rig.plug) == []
