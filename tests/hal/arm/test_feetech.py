import errno
import json
import os
import threading

import numpy as np
import pytest
import scservo_sdk as sdk
from hypothesis import given
from hypothesis import strategies as st

from showtell.hal.arm import feetech_bus
from showtell.hal.arm.feetech import FeetechArm
from showtell.hal.arm.limits import OutOfReach
from showtell.hal.arm.mover import Mover, Stalled
from showtell.hal.arm.paths import Paths
from showtell.hal.arm.wire import Wire
from showtell.hal.device import DeviceError
from support.feetech import GOAL, POSITION, STATUS


def mover_and_paths(arm, bus, **settings):
    arm.wait_s = 0
    mover = Mover(arm, bus.settings(**settings).limits, threading.Event(), threading.Lock())
    return mover, Paths(mover.limits, 80, arm.tick_s)


def test_the_makers_sdk_can_drive_the_fake_servos(bus):
    port = sdk.PortHandler(str(bus.path))
    assert port.openPort()
    port.isPacketTimeout = lambda: False  # its deadline of a few milliseconds is too short for a loaded machine
    servos = sdk.sms_sts(port)
    assert servos.ping(3) == (777, sdk.COMM_SUCCESS, 0)
    assert servos.WritePosEx(1, 2500, 500, 50) == (sdk.COMM_SUCCESS, 0)
    servos.SyncWritePosEx(2, 1024, 500, 50)
    servos.groupSyncWrite.txPacket()
    assert servos.ReadPos(1) == (2500, sdk.COMM_SUCCESS, 0)
    group = sdk.GroupSyncRead(servos, sdk.SMS_STS_PRESENT_POSITION_L, 2)
    for servo in (1, 2):
        group.addParam(servo)
    assert group.txRxPacket() == sdk.COMM_SUCCESS
    assert [group.getData(servo, sdk.SMS_STS_PRESENT_POSITION_L, 2) for servo in (1, 2)] == [2500, 1024]
    port.closePort()


def test_packets_match_those_of_the_makers_sdk():
    assert feetech_bus.packet(0xFE, 0x82, bytes([56, 2, 1, 2])).hex() == "fffffe0682380201023c"
    assert list(feetech_bus.replies(bytes.fromhex("ffff0104000008f2"), 2)) == [(1, 0, b"\x00\x08")]


@given(st.binary(max_size=30), st.binary(min_size=2, max_size=2), st.binary(max_size=30))
def test_a_reply_is_found_among_any_noise(before, data, after):
    assert (4, 0, data) in feetech_bus.replies(before + feetech_bus.packet(4, 0, data) + after, 2)


@pytest.mark.parametrize("fault", ["corrupt", "noise", "late", "missing"])
def test_a_spoilt_reply_never_becomes_a_wrong_reading(bus, so101, fault):
    bus.faults.extend([None, fault, None, fault])
    assert so101.read().joints == pytest.approx(bus.joints, abs=0.002)


def test_a_silent_bus_and_a_silent_servo_are_told_apart(bus, so101):
    del bus.memory[4]
    with pytest.raises(DeviceError, match="no answer from servo 4; check the cables"):
        so101.read()
    bus.silent = True
    with pytest.raises(DeviceError, match="power supply"):
        so101.read()


def test_powering_up_does_not_jump_to_an_old_goal_or_touch_the_eeprom(bus, so101):
    before = bus.joints
    bus.set(2, GOAL, 3000)
    so101.engage()
    assert bus.powered.all()
    assert bus.joints == pytest.approx(before)
    assert min(bus.written) >= 40
    assert bus.get(6, 48) == 200
    assert all(0 < bus.get(servo, 46) < 1500 for servo in bus.memory)


@pytest.mark.parametrize(
    ("address", "value", "complaint"),
    [(31, 99, "another calibration"), (9, 5, "another calibration"), (3, 1284, "model 1284"), (33, 1, "position mode")],
)
def test_servos_that_do_not_match_the_file_are_refused(bus, address, value, complaint):
    bus.set(3, address, value)
    with pytest.raises(DeviceError, match=f"elbow_flex.*{complaint}"):
        FeetechArm(bus.settings()).open()


@pytest.mark.parametrize("text", ["", "[]", "{}", json.dumps({"gripper": {"id": "six"}}), None])
def test_a_bad_calibration_file_is_named(bus, text):
    bus.calibration.unlink() if text is None else bus.calibration.write_text(text)
    with pytest.raises(DeviceError, match=r"follower\.json.*lerobot-calibrate"):
        FeetechArm(bus.settings()).open()


def test_a_second_program_is_kept_off_the_port(bus, so101):
    with pytest.raises(DeviceError, match="another program"):
        FeetechArm(bus.settings()).open()


def test_a_reading_past_one_turn_is_not_believed(bus, so101):
    bus.set(5, POSITION, 0x8000 | 20)
    with pytest.raises(DeviceError, match="wrist_roll counts more than one turn"):
        so101.engage()
    assert not bus.goals


def test_a_blocked_joint_halts_the_move_and_stops_pushing(bus, so101):
    mover, paths = mover_and_paths(so101, bus)
    bus.blocked[1] = (1.0, 2.0)
    with pytest.raises(Stalled, match="shoulder_pan has stalled"):
        mover.follow(paths.travel(mover.at, paths.pose(220, 0, 80, 0, None, 1)))
    assert bus.angles(GOAL)[0] == pytest.approx(1.0, abs=0.002)


def test_an_overload_halts_the_move_but_a_loaded_gripper_does_not(bus, so101):
    mover, _ = mover_and_paths(so101, bus)
    bus.memory[6][STATUS] = 0x20
    mover.wait(0.1)
    bus.memory[2][STATUS] = 0x20
    with pytest.raises(Stalled, match="shoulder_lift reports an overload"):
        mover.wait(0.1)


def test_the_grip_is_bounded_and_outlasts_a_hold_and_a_restart(bus, so101):
    bus.put([0, 0, 0, 1, 0, 0.8])
    bus.blocked[6] = (0.3, 2)
    mover, paths = mover_and_paths(so101, bus)
    mover.grip(paths.straight(mover.at, np.r_[mover.at[:5], -0.17]), 40)
    squeeze = bus.angles(GOAL)[5]
    assert mover.holds_something()
    assert 0.1 < squeeze < 0.16
    so101.hold()
    so101.open()
    mover_and_paths(so101, bus)[0].wait(0.1)
    assert bus.angles(GOAL)[5] == pytest.approx(squeeze, abs=0.002)


def test_an_arm_left_outside_its_limits_is_not_powered(bus, so101):
    with pytest.raises(OutOfReach, match="shoulder_pan is outside its limits"):
        mover_and_paths(so101, bus, limits_deg={"shoulder_pan": (-60, 60)}, park_deg={"shoulder_pan": 60})
    assert not bus.written


def test_a_port_that_the_sandbox_refuses_names_the_line_to_add(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    with monkeypatch.context() as patch, pytest.raises(DeviceError, match=r"sandbox.*DeviceAllow=/dev/ttymxc1 rw"):
        patch.setattr(os, "open", refuse)
        Wire("/dev/ttymxc1", 9600).open()
