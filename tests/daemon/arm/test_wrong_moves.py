"""Ways in which the arm could move the wrong thing, or move into something."""

import socket
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import cv2
import numpy as np
import pytest

from showtell.daemon.arm.chances import names_any_sound, names_any_thing
from showtell.daemon.arm.foreign import foreign, small, without_shadow
from showtell.hal.mock import World
from showtell.learner import media
from showtell.learner.engines.ensemble import EnsembleEngine
from showtell.learner.fingerprint import probe_sighting
from showtell.learner.matchers.levenshtein import LevenshteinMatcher
from showtell.learner.percepts import Sighting
from support.arms import calibrated, places, prepared
from support.daemons import plain_daemon, private_daemon, refused, spoken
from support.waiting import wait_until

SKIN = (224, 172, 140)


def test_nothing_is_put_down_on_a_hand_at_the_edge_or_where_the_camera_cannot_see(mock):
    robot = prepared(mock.client)
    with refused("outside_picture", "does not see all"):
        robot.pick("stapler", to=(625, 240))
    robot.mock("place", thing="ball", at=(639, 240), size=400, colour=SKIN)
    assert len(robot.look()["objects"]) == 1
    with refused("occupied", "not bare table"):
        robot.pick("stapler", to=(530, 240))
    assert places(robot)[0] == [220, 240]


@pytest.mark.long
def test_a_long_thing_is_turned_to_fit_a_gap(mock):
    robot = calibrated(mock.client)
    robot.mock("place", thing="pencil", at=(320, 110), angle=0, size=300)
    for x in (170, 470):
        robot.mock("place", thing="ball", at=(x, 300), size=50)
    assert robot.pick(at=(320, 110), to=(320, 300))["done"]
    assert all(abs(x - 320) in (*range(20), 150) for x, _ in places(robot))


def test_an_id_does_not_pass_to_another_thing_of_the_same_shape_in_its_place(mock):
    robot = prepared(mock.client)
    (first,) = robot.look()["objects"]
    assert robot.point(object=first["id"])["done"]
    robot.mock("clear")
    robot.mock("place", thing="stapler", at=(220, 240), angle=20, colour=(30, 160, 60))
    with refused("not_there", "moved or gone"):
        robot.pick(object=first["id"], to=(450, 250))


def test_what_the_arm_has_moved_is_not_taken_for_just_put_down(mock):
    robot = prepared(mock.client)
    robot.mock("place", thing="ball", at=(480, 100), size=70)
    assert len(robot.look()["objects"]) == 2
    assert robot.pick("stapler", to=(430, 320))["done"]
    with refused("which_object"):
        robot.teach("ball")


def test_of_two_things_that_touch_it_takes_the_one_that_was_named():
    with private_daemon(arm={"mock_speedup": 1000}) as daemon:
        robot = prepared(daemon.client)
        robot.mock("place", thing="ball", at=(236, 283), size=70)
        assert robot.pick("stapler", to=(470, 250))["done"]
        ball, stapler = places(robot)
        assert ball == [236, 283] and np.hypot(*np.subtract(stapler, (470, 250))) < 25


def test_an_engine_that_names_anything_moves_the_arm_only_to_a_chosen_object():
    with plain_daemon(engine="svdd", arm={"mock_speedup": 1000}) as daemon:
        robot = prepared(daemon.client)
        robot.teach("stapler", audio=spoken("stapler"))
        robot.mock("clear")
        robot.mock("place", thing="ball", at=(320, 240))
        (match,) = robot.find("stapler")["matches"]
        assert match["confidence"] > 0.99
        with refused("unsure", "gives a name to anything"):
            robot.pick("stapler")
        assert robot.point(object=match["id"])["done"]


def test_the_papers_other_learners_are_found_to_name_anything(setup):
    engine, matcher = EnsembleEngine(setup), LevenshteinMatcher(setup)
    engine.learn(1, 1, engine.describe(probe_sighting().shrunk(96)))
    matcher.learn(1, 1, matcher.describe(media.read_sound(spoken("cup"))))
    assert names_any_thing(engine) and names_any_sound(matcher)


def test_neither_a_flickering_lamp_nor_a_queued_client_that_hangs_up_halts_a_move(real, bus):
    robot, lights = real.client, cycle((0.9, 1, 0.95, 1.05))

    def flicker():
        return robot.mock("table", light=next(lights))

    with ThreadPoolExecutor() as pool:
        move = pool.submit(robot.point, "stapler")
        wait_until(lambda: flicker() and (bus.goals or move.done()))
        with socket.socket(socket.AF_UNIX) as other:
            other.connect(str(real.socket))
            body = b'{"name": "stapler"}'
            head = f"POST /v1/point HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
            other.sendall(head.encode() + b"Content-Type: application/json\r\n\r\n" + body)
            wait_until(lambda: robot.status()["arm"]["queued"])
        wait_until(lambda: flicker() and move.done())
    assert move.result()["done"] and not robot.status()["arm"]["halted"]


@pytest.mark.parametrize(
    ("action", "how", "why"),
    [
        ("place", {"thing": "ball", "at": (200, 100), "size": 200, "colour": SKIN}, "something came into its path"),
        ("unplug", {"device": "camera"}, "the camera was lost"),
    ],
)
def test_a_move_is_halted_by_something_in_its_path_or_by_losing_sight_of_it(real, bus, action, how, why):
    with ThreadPoolExecutor() as pool:
        pointing = pool.submit(real.client.point, "stapler")
        wait_until(lambda: bus.goals)
        real.client.mock(action, **how)
        with refused("halted", why):
            pointing.result()


def test_a_shadow_or_a_dimmer_lamp_is_no_thing_but_a_hand_of_any_skin_is():
    before = World(0).render()
    patch = cv2.circle(np.zeros(before.shape, np.float32), (300, 200), 70, (1, 1, 1), -1)
    shaded = 0.9 * World(1).render() * (1 - 0.4 * cv2.GaussianBlur(patch, (0, 0), 3))
    assert not foreign(small(before), small(shaded.astype(np.uint8))).any()
    for skin in ((255, 219, 180), SKIN, (141, 85, 36), (70, 45, 35)):
        found = foreign(small(before), small(np.where(patch > 0, skin[::-1], shaded).astype(np.uint8)))
        assert found.mean() == pytest.approx(patch.mean(), rel=0.2)


def test_a_shadow_that_was_outlined_with_its_thing_is_not_grasped_but_a_grey_thing_is():
    bare = World(0).render()
    frame, outline = World(1).render(), np.zeros(bare.shape[:2], bool)
    outline[200:260, 300:420] = True
    frame[outline] = frame[outline] * 0.65
    frame[200:260, 300:360] = 30, 30, 200
    not_table = Sighting(small(frame), foreign(small(bare), small(frame)), scale=4)
    assert without_shadow(Sighting.cut(frame, outline), not_table).box == pytest.approx((300, 200, 60, 60), abs=2)
    outline[:, :360] = False
    assert without_shadow(Sighting.cut(frame, outline), not_table).box == (360, 200, 60, 60)
