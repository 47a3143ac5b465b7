"""Servos that sag and lag, an arm that starts folded up, and the files that LeRobot's users really have."""

import json
import threading

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from showtell.hal.arm.base import NAMES
from showtell.hal.arm.kinematics import SO101
from showtell.hal.arm.lerobot import read_ranges
from showtell.hal.arm.mover import Interrupted, Mover, Stalled
from showtell.hal.arm.paths import Paths
from showtell.hal.arm.settings import ArmSettings
from showtell.hal.device import DeviceError
from support.feetech import END_STOPS_DEG, GOAL, REST

SAG = np.radians([0, 6.5, 4, 1, 0, 0])  # as with a gain of 6 N m/rad
LIMITS = ArmSettings(driver="mock").limits


def begin(arm, stop=None, zeros=None):
    arm.wait_s = 0
    mover = Mover(arm, LIMITS, stop or threading.Event(), threading.Lock(), zeros)
    return mover, Paths(mover.limits, 80, arm.tick_s)


def watch(bus):
    """Where the joints are after each goal."""
    seen, move = [], bus.move
    bus.move = lambda: (move(), seen.append(bus.joints))
    return seen


@pytest.mark.parametrize("pace", [1, 0.2, 0.08])
def test_sagging_and_slow_servos_reach_a_grasp_and_never_the_table(bus, so101, pace):
    bus.sag, bus.pace, seen = SAG, pace, watch(bus)
    mover, paths = begin(so101)
    mover.follow(paths.travel(mover.at, paths.pose(270, -40, 8, 40, 0.5, 0.3)))
    assert SO101.tip(bus.joints) == pytest.approx((270, -40, 8), abs=3)
    assert min(map(SO101.lowest, seen)) > 4


def test_a_sagging_arm_does_not_sink_when_it_is_halted_or_given_its_next_move(bus, so101):
    bus.sag, stop = SAG, threading.Event()
    mover, paths = begin(so101, stop)
    mover.follow(paths.travel(mover.at, paths.pose(270, 0, 8, 0, None, 0.3)))
    seen = watch(bus)
    stop.wait = lambda _: True
    bus.pace = 0.2
    with pytest.raises(Interrupted):
        mover.wait(1)
    bus.drain()
    assert bus.angles(GOAL) + SAG == pytest.approx(mover.at, abs=np.radians(1.5))
    begin(so101)[0].wait(1)
    assert min(map(SO101.lowest, seen)) > 0


@pytest.mark.parametrize(("sag", "pace"), [(0 * SAG, 1), (SAG, 0.2)])
def test_a_block_halts_soft_servos_as_soon_as_stiff_ones(bus, so101, sag, pace):
    bus.sag, bus.pace, bus.blocked[1], seen = sag, pace, (0.8, 2), watch(bus)
    mover, paths = begin(so101)
    with pytest.raises(Stalled, match="shoulder_pan has stalled"):
        mover.follow(paths.travel(mover.at, paths.pose(220, 0, 80, 0, None, 1)))
    bus.drain()
    assert sum(joints[0] < 0.802 for joints in seen) * so101.tick_s <= 0.44
    assert bus.angles(GOAL)[0] == pytest.approx(0.8, abs=0.02)


def test_a_finger_that_comes_down_on_something_halts_the_move_and_does_not_press(bus, so101):
    mover, paths = begin(so101)
    down = paths.pose(250, 0, 8, 0, None, 0.3)
    bus.blocked[2] = (-2, down[1] - np.radians(5))
    with pytest.raises(Stalled, match="shoulder_lift has stalled, 5 degrees"):
        mover.follow(paths.travel(mover.at, down))
    bus.drain()
    assert bus.angles(GOAL)[1] - bus.joints[1] < np.radians(1)


def test_sag_that_comes_on_the_way_down_is_made_up_before_the_hand_nears_the_table(bus, so101):
    mover, paths = begin(so101)
    mover.follow(paths.travel(mover.at, paths.pose(270, 0, 80, 0, None, 0.3)))
    bus.sag, bus.pace, seen = SAG / 2, 0.3, watch(bus)
    mover.follow(paths.travel(mover.at, paths.pose(270, 0, 8, 0, None, 0.3)))
    heights = np.array([SO101.lowest(joints) for joints in seen])
    low = heights[heights < 30]
    assert low.min() > 5 and (low[:-5] - low[5:]).max() / (5 * so101.tick_s) < 70


def test_a_hand_that_rests_on_its_load_does_not_plunge_when_it_lets_go(bus, so101):
    mover, paths = begin(so101)
    down = paths.pose(250, 0, 10, 30, None, 0.3)
    bus.blocked[2] = (-2, down[1] - np.radians(1))
    mover.follow(paths.travel(mover.at, down))
    mover.wait(1)
    bus.drain()
    seen = watch(bus)
    bus.blocked.clear()
    mover.follow(paths.jaws(mover.at, 0.5))
    assert min(map(SO101.lowest, seen)) > 8


def test_it_unfolds_slowly_from_the_rest_pose_and_rises_before_it_turns(bus, so101):
    bus.put(REST)
    seen = watch(bus)
    mover, paths = begin(so101)
    mover.follow(paths.travel(mover.at, np.radians(SO101.park_deg)))
    assert bus.joints == pytest.approx(np.radians(SO101.park_deg), abs=0.01)
    low = np.array([joints for joints in seen if SO101.lowest(joints) < 40])
    assert low[0] == pytest.approx(REST, abs=0.003) and np.ptp(low[:, 0]) < 0.003
    assert min(map(SO101.lowest, low)) > SO101.lowest(REST) - 1
    assert np.degrees(np.abs(low[10:] - low[:-10]).max()) / (10 * so101.tick_s) < 21


@settings(max_examples=15)
@given(st.tuples(*[st.floats(-6, 6)] * 5), st.sampled_from([None, *range(5)]), st.sampled_from([0, 1]))
def test_it_finds_a_way_out_of_the_rest_pose_and_off_any_end_stop_whatever_its_zeros(zeros, joint, end):
    start = REST.copy() if joint is None else np.radians([0, -30, -20, 30, 0, 0])
    if joint is not None:
        start[joint] = np.radians(np.clip(END_STOPS_DEG[joint][end], -165, 165))
    assume((joint, end) != (1, 1))  # the table stops the shoulder before its end stop does
    start[:5] += np.radians(zeros)
    path = Paths(LIMITS, 80, 0.02).travel(start, np.radians(SO101.park_deg))
    LIMITS.check(np.vstack([start, path]), 0.02)
    assert min(map(SO101.lowest, path)) > min(SO101.lowest(start), 40) - 1


def test_measured_zeros_are_taken_off_each_goal(bus, so101):
    zeros = np.radians([0, 4, -5, 3, 120, 0])
    mover, paths = begin(so101, zeros=zeros)
    mover.follow(paths.travel(mover.at, paths.pose(220, 0, 20, 0, 0.4, 0.3)))
    assert SO101.tip(bus.joints + zeros) == pytest.approx((220, 0, 20), abs=1)
    assert np.degrees(mover.limits.low[4]) == pytest.approx(-55, abs=0.1)  # short of where the encoder wraps


@pytest.mark.parametrize("joint", [name for name in NAMES if name != "wrist_roll"])
@pytest.mark.parametrize(
    ("span", "complaint"), [((4, 4089), "359 degrees.*wrapped.*middle"), ((2026, 2071), "4 degrees.*not swept.*stop")]
)
def test_a_joint_that_wrapped_or_was_not_swept_is_named_with_the_cure(bus, joint, span, complaint):
    entries = json.loads(bus.calibration.read_text())
    entries[joint] |= {"range_min": span[0], "range_max": span[1]}
    bus.calibration.write_text(json.dumps(entries))
    with pytest.raises(DeviceError, match=f"{joint} has a range of {complaint}"):
        read_ranges(bus.calibration)


def test_the_older_format_is_named_with_the_cure(tmp_path):
    (path := tmp_path / "main_follower.json").write_text(json.dumps({"homing_offset": [0] * 6, "motor_names": NAMES}))
    with pytest.raises(DeviceError, match=r"older format.*update LeRobot"):
        read_ranges(path)


def test_of_the_kinds_of_file_that_owners_have_only_the_sound_one_is_taken(data):
    assert len(read_ranges(data / "calibrations/sound.json")) == 6
    for name, complaint in {"wrapped": "shoulder_lift", "unswept": "elbow_flex", "older": "older format"}.items():
        with pytest.raises(DeviceError, match=complaint):
            read_ranges(data / f"calibrations/{name}.json")
