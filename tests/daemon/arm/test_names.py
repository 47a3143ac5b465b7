"""The arm checks a name against the colours of its lessons. The engine here is blind to them."""

import cv2
import numpy as np
import pytest

from showtell.daemon.arm.palette import Palette
from showtell.learner.percepts import Sighting
from support.arms import calibrated, places
from support.daemons import plain_daemon, refused

RED, BLUE, GREEN = (30, 30, 200), (200, 60, 30), (40, 160, 40)


def blind_daemon(**options):
    return plain_daemon(engine="support.cheap:ByRoundness", engine_options=options, arm={"mock_speedup": 1000})


def only(robot, colour):
    robot.mock("clear")
    robot.mock("place", thing="ball", at=(220, 240), size=70, colour=colour)
    return robot


def disc(colour, lamp=(1, 1, 1)):
    mask = cv2.circle(np.zeros((90, 90), np.uint8), (45, 45), 35, 1, cv2.FILLED) > 0
    noise = np.random.default_rng(0).normal(0, 3, (90, 90, 3))
    return Sighting((np.where(mask[..., None], colour, 200) * lamp + noise).clip(0, 255).astype(np.uint8), mask)


def test_a_look_alike_in_another_colour_is_left_until_the_word_is_taught_in_several():
    with blind_daemon() as daemon:
        robot = calibrated(daemon.client)
        only(robot, RED).teach("ball")
        assert only(robot, BLUE).find("ball")["matches"][0]["confidence"] > 0.9
        with refused("unsure", "colours that the lessons lack"):
            robot.pick("ball")
        robot.mock("place", thing="ball", at=(430, 240), size=60, colour=RED)
        assert robot.point("ball")["sighting"]["centre"][0] > 400
        only(robot, GREEN).teach("ball")
        assert only(robot, BLUE).point("ball")["done"]


@pytest.mark.parametrize(("slope", "found", "clutter"), [(0.4, 1, GREEN), (4, 0, GREEN), (4, 0, RED)])
@pytest.mark.long
def test_of_two_things_in_one_outline_it_takes_the_one_in_the_lessons_colours(slope, found, clutter):
    with blind_daemon(slope=slope) as daemon:
        robot = calibrated(daemon.client)
        only(robot, RED).teach("ball")
        robot.mock("place", thing="ball", at=(220, 315), size=84, colour=BLUE)
        assert len(robot.look()["objects"]) == 1 and len(robot.find("ball")["matches"]) == found
        for turn in np.arange(8) * np.pi / 4:  # a ring with room for one ball, and not for two
            at = round(450 + 125 * np.cos(turn)), round(280 + 125 * np.sin(turn))
            robot.mock("place", thing="stapler", at=at, angle=90 - np.degrees(turn), size=50, colour=clutter)
        with refused("occupied"):
            robot.pick("ball", to=(450, 280))
        assert robot.pick("ball", to=(250, 110))["done"]
        blue, *_, red = places(robot)
        assert blue == [220, 315] and np.hypot(*np.subtract(red, (250, 110))) < 25


def test_a_thing_that_the_shortlist_overlooks_is_still_named_by_its_colours():
    with plain_daemon(engine="support.cheap:Overlooking", arm={"mock_speedup": 1000}) as daemon:
        robot = calibrated(daemon.client)
        only(robot, RED).teach("ball")
        assert robot.point("ball")["done"]


@pytest.mark.parametrize("colour", [RED, BLUE, (240, 240, 240), (30, 30, 30)])
def test_another_lamp_or_a_glint_is_no_new_colour(colour):
    palette = Palette([disc(colour)])
    for lamp in ((0.5, 0.5, 0.5), (0.55, 0.8, 1), (1, 0.85, 0.6)):
        assert palette.suits(disc(colour, lamp)) and not palette.suits(disc(GREEN, lamp))
    cv2.circle((shiny := disc(colour)).picture, (35, 35), 10, (255, 255, 255), cv2.FILLED)
    assert palette.suits(shiny)
