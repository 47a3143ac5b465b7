import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pydantic import ValidationError

from showtell.hal.arm.kinematics import SO101
from showtell.hal.arm.limits import OutOfReach
from showtell.hal.arm.paths import Paths
from showtell.hal.arm.settings import ArmSettings
from support.ssc32 import SERVOS

ARMS = [ArmSettings(driver="mock"), ArmSettings(driver="ssc32", port="p", servos=SERVOS, lengths_mm={"hand": 90})]
SPOTS = st.tuples(st.floats(165, 290), st.floats(-100, 100))


@pytest.mark.parametrize(
    ("joints", "tool"),
    [
        ((0, 0, 0, 0, 0), (391.4, 0, 226.5)),
        ((0.5, 0, 0, 0, 0), (348.2, -169.0, 226.5)),
        ((0, 0.5, -0.5, 1, 0), (362.1, 0, 68.9)),
        ((-0.4, -0.3, 0.6, 1.2, 0.8), (188.4, 57.0, 38.3)),
    ],
)
def test_kinematics_agree_with_the_makers_model(joints, tool):
    to_makers_tool_point = replace(SO101, hand=61.1 + 98.1274)
    assert to_makers_tool_point.tip(np.array([*joints, 0])) == pytest.approx(tool, abs=0.5)


@given(st.sampled_from(ARMS), SPOTS, st.floats(6, 80), st.floats(-0.9, 0.9))
def test_a_pose_puts_the_tip_where_it_was_asked(settings, spot, height, turn):
    geometry, yaw = settings.geometry, settings.geometry.jaw_at_zero + turn
    joints = Paths(settings.limits, 80, 0.02).pose(*spot, height, 20, yaw, 1)
    assert geometry.tip(joints)[:2] == pytest.approx(spot, abs=0.3)
    assert geometry.faces(joints)[:, 2].min() == pytest.approx(height, abs=0.3)
    assert geometry.yaw(joints) == pytest.approx(yaw, abs=0.01)


@given(st.sampled_from(ARMS), SPOTS, SPOTS, st.floats(40, 100))
def test_a_path_rises_before_it_travels_and_has_no_jolt(settings, first, second, clearance):
    paths = Paths(settings.limits, clearance, 0.02)
    start, end = (paths.pose(*spot, 10, 20, None, 0.3) for spot in (first, second))
    path = paths.travel(start, end)
    settings.limits.check(np.vstack([start, path]), 0.02)
    assert path[-1] == pytest.approx(end)
    for x, y, z in map(settings.geometry.tip, path):
        assert z > clearance - 3 or min(math.dist((x, y), first), math.dist((x, y), second)) < 3
    assert np.degrees(np.abs(np.diff(path, 2, axis=0))).max() / 0.02**2 < 1500


@given(st.sampled_from(ARMS), st.floats(-600, 600), st.floats(-600, 600), st.floats(-50, 300), st.floats(-7, 7))
def test_any_pose_is_inside_the_limits_or_refused(settings, x, y, height, yaw):
    with suppress(OutOfReach):
        joints = Paths(settings.limits, 80, 0.02).pose(x, y, height, 30, yaw, 1)
        assert (np.abs(np.degrees(joints)) <= np.abs(settings.geometry.range_deg).max(axis=1) + 1e-6).all()
        assert settings.geometry.faces(joints)[:, 2].min() >= 4
        assert -100 <= x <= 400.5 and abs(y) <= 350.5


@given(st.integers(0, 5), st.floats())
def test_no_odd_angle_passes_the_check(joint, angle):
    settings = ARMS[0]
    path = np.tile(settings.park, (2, 1))
    assume(not abs(angle - path[0, joint]) <= 0.025)
    path[1, joint] = angle
    with pytest.raises(OutOfReach):
        settings.limits.check(path, 0.02)


def test_an_arm_that_lies_on_the_table_may_rise_but_not_sink():
    settings = ARMS[0]
    paths = Paths(settings.limits, 80, 0.02)
    lying, sunk = (
        Paths(replace(settings.limits, table_mm=-20), 80, 0.02).pose(200, 0, z, 0, None, 0) for z in (19, 15)
    )
    settings.limits.check(paths.travel(lying, settings.park), 0.02)
    with pytest.raises(OutOfReach, match="table"):
        settings.limits.check(paths.straight(lying, sunk), 0.02)


def test_a_wrist_that_cannot_roll_only_grips_sideways():
    servos = {name: servo for name, servo in SERVOS.items() if name != "wrist_roll"}
    paths = Paths(ArmSettings(driver="ssc32", port="p", servos=servos).limits, 80, 0.02)
    assert paths.pose(200, 0, 10, 20, math.pi / 2 + 0.1, 0)[4] == 0
    with pytest.raises(OutOfReach, match="wrist"):
        paths.pose(200, 0, 10, 20, 0, 0)


def test_the_config_cannot_widen_a_joints_range():
    assert ArmSettings(limits_deg={"elbow_flex": (-900, 900)}).limits.high[2] == pytest.approx(math.radians(96.8))


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"driver": "feetech"}, "port"),
        ({"driver": "feetech", "port": "p"}, "lerobot_calibration"),
        ({"driver": "ssc32", "port": "p"}, "servos lacks shoulder_pan"),
        ({"driver": "ssc32", "port": "p", "servos": {**SERVOS, "gripper": SERVOS["wrist_roll"]}}, "share a channel"),
        ({"speed_deg_s": 1000}, "speed_deg_s"),
        ({"table_mm": float("nan")}, "table_mm"),
        ({"table_mm": 100}, "park pose the hand would touch the table"),
        ({"workspace_x_mm": (300, 0)}, "lower end first"),
    ],
)
def test_unsafe_or_incomplete_settings_are_refused(settings, complaint):
    with pytest.raises(ValidationError, match=complaint):
        ArmSettings(**settings)
