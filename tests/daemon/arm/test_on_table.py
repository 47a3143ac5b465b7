import time

import pytest

from showtell.hal.arm.mock import spot
from support.arms import calibrated
from support.daemons import photo


def test_a_sighting_has_its_time_and_once_calibrated_its_place_size_and_grasp(plain):
    robot = plain.client
    robot.mock("place", thing="pencil", at=(220, 240), angle=30, size=200)
    before = time.time()
    (seen,) = robot.look()["objects"]
    assert before - 0.06 <= seen["time"] <= time.time() + 0.06 and seen["on_table"] is None

    (again,) = calibrated(robot).look()["objects"]
    assert again["id"] == seen["id"] and again["time"] > seen["time"]
    place, there = again["on_table"], spot(220, 240)
    assert (place["x_mm"], place["y_mm"], place["length_mm"]) == pytest.approx((there.real, there.imag, 80), abs=4)
    assert place["angle_deg"] == pytest.approx(-60, abs=3) and place["width_mm"] < 15
    assert place["grasp"]["angle_deg"] == pytest.approx(30, abs=11)

    filed = robot.ask(image=photo("pencil"))["sighting"]
    assert filed["time"] is filed["on_table"] is None
    robot.mock("clear")
    robot.mock("place", thing="pencil", at=(20, 240), angle=0)
    assert robot.look()["objects"][0]["on_table"] is None


@pytest.mark.parametrize("call", ["find", "ask"])
def test_a_grasp_keeps_clear_of_a_neighbour_that_has_only_just_come(plain, call):
    robot = plain.client
    robot.mock("place", thing="pencil", at=(320, 240), angle=0, size=200)
    calibrated(robot).teach("pencil")
    alone = robot.look()["objects"][0]["on_table"]["grasp"]
    robot.mock("place", thing="ball", at=(320, 290), size=50)
    seen = robot.find("pencil")["matches"][0] if call == "find" else robot.ask(at=(320, 240))["sighting"]
    grasp = seen["on_table"]["grasp"]
    assert abs(grasp["y_mm"] - alone["y_mm"]) > 10
