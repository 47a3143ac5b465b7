"""The daemon with the real Feetech driver on a pty, and with the mock arm that moves things."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showtell.tools.client import ShowtellError
from support import scale
from support.arms import places, prepared
from support.daemons import refused, spoken
from support.waiting import wait_until


def test_nothing_moves_until_it_is_calibrated_and_a_restore_leaves_the_calibration(mock):
    robot = mock.client
    robot.mock("place", thing="stapler", at=(220, 240))
    robot.teach("stapler")
    robot.snapshot()
    with refused("not_calibrated"):
        robot.point("stapler")
    assert robot.post("/v1/calibrate")["error_mm"] < 1
    robot.restore()
    assert robot.pick("stapler", to=(450, 250))["miss"] is None
    assert np.hypot(*np.subtract(places(robot)[0], (450, 250))) < 25  # its anchor is off its centre of area


def test_whatever_is_in_doubt_is_refused_and_nothing_moves(mock):
    robot = prepared(mock.client)
    robot.teach("stapler", audio=spoken("stapler"))
    robot.mock("place", thing="ball", at=(480, 250), size=220)
    before = places(robot)
    with refused("occupied"):
        robot.pick("stapler", to=(480, 250))
    with refused("too_wide"):
        robot.pick(at=(480, 250), to=(200, 100))
    with refused("unknown_word"):
        robot.pick(audio=spoken("boy"))
    robot.mock("hand", seconds=4)
    with refused("scene_changing"):
        robot.point("stapler")
    assert places(robot) == before


def test_of_two_matches_it_takes_the_surer_and_an_unsure_one_it_leaves(mock):
    robot = prepared(mock.client)
    robot.mock("place", thing="stapler", at=(450, 240), colour=(150, 72, 170))
    moved = robot.point("stapler")
    assert moved["matches"] == 2 and moved["sighting"]["centre"][0] < 320
    robot.mock("clear", at=moved["sighting"]["centre"])
    with refused("unsure"):
        robot.point("stapler")


def test_a_miss_is_reported_as_a_miss(real):
    moved = real.client.pick("stapler", to=(450, 250))  # these servos cannot touch the mock table
    assert not moved["done"] and "still where it was" in moved["miss"]


def test_stop_holds_the_arm_drops_the_queue_and_outlasts_a_restart(real, bus):
    robot = real.client
    with ThreadPoolExecutor() as pool:
        moves = [pool.submit(robot.point, "stapler") for _ in range(2)]
        wait_until(lambda: len(bus.goals) > 10 and robot.status()["arm"]["queued"])
        assert robot.stop()["halted"]
        bus.drain()
        sent = len(bus.goals)
        assert [move.exception().code for move in moves] == ["halted"] * 2
    real.kill()
    real.start()
    with refused("halted", "arm resume"):
        robot.point("stapler")
    robot.post("/v1/arm/resume")
    assert len(bus.goals) == sent and bus.powered.all()
    robot.post("/v1/arm/release")
    bus.drain()
    assert not bus.powered.any()


@pytest.mark.parametrize("victim", ["client", "daemon"])
def test_the_arm_halts_and_holds_when_either_end_dies_in_a_move(real, bus, victim):
    command = [sys.executable, "-m", "showtell.tools.cli", "--socket", real.socket, "point", "stapler"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as client:
        wait_until(lambda: len(bus.goals) > 10)
        if victim == "client":
            client.send_signal(signal.SIGINT)
        else:
            real.kill()
            real.start()
    wait_until(lambda: real.client.status()["arm"]["halted"])
    assert bus.powered.all()


def test_a_stall_halts_it(real, bus):
    bus.blocked[1] = (np.radians(60), np.radians(120))
    with refused("halted", "shoulder_pan has stalled"):
        real.client.point("stapler")


def test_no_request_sends_a_servo_outside_its_limits(real, bus):
    robot, limits = real.client, bus.settings().limits
    anywhere = st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
    nearby = st.tuples(st.integers(0, 639), st.integers(0, 479))

    @settings(max_examples=scale(2, 40))
    @given(nearby, nearby | anywhere)
    def attempt(at, to):
        robot.mock("clear")
        robot.mock("place", thing="star", at=np.clip(at, 40, (600, 440)).tolist(), size=60)
        try:
            robot.pick(at=places(robot)[0], to=to)
        except ShowtellError as error:
            assert error.status < 500 and error.code != "halted"

    attempt()
    robot.mock("clear")
    robot.mock("place", thing="stapler", at=(580, 60), size=80)
    robot.point(at=places(robot)[0])
    goals = np.array(bus.goals)
    assert len(goals) and not ((goals < limits.low - 0.002) | (goals > limits.high + 0.002)).any()
    assert min(limits.geometry.lowest(goal) for goal in goals if not np.isnan(goal).any()) > 3


def test_a_hand_in_view_at_the_end_of_a_calibration_does_not_lose_its_spots(mock):
    robot = mock.client
    robot.post("/v1/calibrate/start")
    robot.mock("hand", seconds=60)
    with refused("scene_changing"):
        robot.post("/v1/calibrate/finish")
    robot.mock("hand", seconds=0.01)
    assert robot.post("/v1/calibrate/show", spot=0)
