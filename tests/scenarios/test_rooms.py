"""Teaching from one picture of a desk, and finding in another, through the socket."""

from contextlib import suppress

import cv2
import numpy as np
import pytest

from showtell.learner import media
from showtell.tools.bench.frames import Room
from showtell.tools.client import ShowtellError
from support import ROOT, scale
from support.accuracy import assert_right
from support.daemons import photo, refused, showtell
from support.rooms import desk


def box_of(mask):
    return cv2.boundingRect(mask.view(np.uint8))


def test_three_things_taught_on_one_desk_are_found_on_another(daemon, robot):
    frame, masks = desk(0, cup=(130, 130), car=(250, 150), horse=(420, 340), fork=(150, 350))
    cv2.imwrite(str(daemon.folder / "desk.jpg"), frame)
    box = ",".join(map(str, box_of(masks["cup"])))
    assert "Learned" in showtell(daemon, "teach", "cup", "--image", "desk.jpg", "--box", box).stdout
    assert (
        "in the box" in showtell(daemon, "outline", "--image", "desk.jpg", "--at", "250,150", "--save", "o.png").stdout
    )
    assert cv2.imread(str(daemon.folder / "o.png")).shape == frame.shape
    outline = robot.outline(image=media.jpeg(frame), at=(250, 150))["sighting"]
    assert robot.status()["lessons"] == 1
    assert robot.teach("car", object=outline["id"])["sighting"] == outline
    robot.correct("horse", image=media.jpeg(frame), box=box_of(masks["horse"]))

    frame, masks = desk(
        1, size=95, angle=40, star=(330, 90), horse=(120, 330), ball=(465, 300), cup=(400, 320), car=(520, 110)
    )
    other = media.jpeg(frame)
    for name in ("cup", "car", "horse"):
        (match,) = robot.find(name, image=other)["matches"]
        assert masks[name][match["centre"][1], match["centre"][0]]
    named = sorted(thing["answer"]["name"] if thing["answer"] else "?" for thing in robot.look(other)["objects"])
    assert named == ["?", "?", "car", "cup", "horse"]
    assert robot.find("cup", image=media.jpeg(desk(2, star=(300, 200), ball=(100, 300))[0]))["matches"] == []


def test_lessons_of_the_first_release_are_found_on_a_patterned_desk(robot):
    robot.import_(ROOT / "tests/fixtures/export-1.zip")
    frame, masks = desk(0, size=110, angle=70, star=(330, 110), horse=(120, 330), cup=(420, 320))
    for name in ("cup", "star"):
        (match,) = robot.find(name, image=media.jpeg(frame))["matches"]
        assert masks[name][match["centre"][1], match["centre"][0]]


def test_a_box_is_in_the_pixels_of_a_large_file_and_a_bad_one_is_refused(robot):
    frame, masks = desk(0, cup=(430, 330), car=(150, 150))
    large = media.jpeg(cv2.resize(frame, None, fx=4, fy=4))
    box = [4 * number for number in box_of(masks["cup"])]
    assert np.abs(np.subtract(robot.ask(image=large, box=box)["sighting"]["box"], box)).max() < 30
    for code, saying, how in (
        ("bad_box", "at least 4 pixels", {"box": (10, 10, -50, 50)}),
        ("outside_picture", "2560x1920", {"box": (2560, 10, 50, 50)}),
        ("outside_picture", "9000,5", {"box": box, "exclude": [(9000, 5)]}),
        ("bad_request", "need a thing", {"include": [(5, 5)]}),
        ("bad_request", "already says", {"box": box, "object": 1}),
    ):
        with refused(code, saying):
            robot.teach("cup", image=large, **how)
    assert robot.status()["lessons"] == 0


@pytest.mark.long
def test_things_in_real_rooms_are_found_by_name(data, setup, robot):
    room = Room(data, "drinks", setup, asked=scale(4, 8))
    taught, asked = room.split(0, 3)
    for name, frame in taught:
        robot.teach(name, image=room.folder / frame, box=room.boxes[frame][name][0])
    right = []
    for frame in asked:
        for name in room.names:
            matches = robot.find(name, image=room.folder / frame)["matches"]
            outcome = room.judge(frame, name, *((1, matches[0]["box"]) if matches else ()))
            right.append(outcome.hit if outcome.present else not matches)
    assert_right(right, usual=0.9)


@pytest.mark.parametrize("size", [(3000, 2000), (2001, 3003)])
def test_every_pixel_of_a_large_file_can_be_pointed_at(plain, size):
    robot, (width, height) = plain.client, size
    large = media.jpeg(np.full((height, width, 3), 200, np.uint8))
    assert robot.look(large)["size"] == list(size)
    for box in ((0, 0, 400, 5), (width - 2, height - 1, 50, 50)):
        assert min(robot.outline(image=large, box=box)["sighting"]["box"][2:]) >= 4
    with refused("nothing_there"):
        robot.outline(image=large, at=(width - 1, height - 1))


def test_a_sliver_of_a_picture_is_searched_or_refused(robot):
    robot.teach("cup", image=photo("cup"))
    for shape in ((4, 1280), (1280, 1), (1, 1), (9, 700)):
        sliver = media.png(np.random.default_rng(0).integers(190, 210, (*shape, 3), np.uint8))
        assert robot.look(sliver)["size"] == list(shape[::-1]) and robot.find("cup", image=sliver)["matches"] == []
        with suppress(ShowtellError):  # the fixture fails on a traceback
            robot.ask(image=sliver, at=(0, 0))
