import json
import os
import sys
import time

import cv2
import numpy as np
import pytest

from showtell.learner import media
from showtell.tools.launch import PrivateDaemon
from support import ROOT
from support.daemons import refused, showtell, swatch
from support.feeds import BLUE, RED, camera_is, disc, fed_daemon, feeding, sees
from support.waiting import wait_until


@pytest.fixture
def fed():
    with fed_daemon() as daemon:
        yield daemon.client
        assert "Traceback" not in daemon.log(), daemon.log()


def test_fed_frames_are_the_camera_and_a_feed_that_stops_is_a_missing_one(fed):
    wait_until(lambda: "showtell feed" in camera_is(fed, "missing")["cure"])
    with feeding(fed, disc(RED), source="desk") as show:
        fed.teach("red")
        show(disc(BLUE, (1500, 700), (1920, 1080)))
        wait_until(lambda: fed.look()["size"] == [1920, 1080])
        assert fed.look()["objects"][0]["centre"] == pytest.approx([1500, 700], abs=4)
        with refused("feed_taken", '"desk"'):
            fed.feed(media.jpeg(disc(RED)), source="door")
    with refused("device"):  # the last frame is still held, but is older than the question
        fed.ask()
    assert camera_is(fed, "missing")["cause"] == "the feed has stopped"
    with feeding(fed, disc(RED), source="door"):
        assert fed.ask()["answer"]["name"] == "red"


def test_a_frame_that_was_long_on_its_way_answers_no_later_question(fed):
    with feeding(fed, disc(RED), age=0.6):
        asked_at = time.monotonic()
        sees(fed, RED)
        assert time.monotonic() - asked_at >= 0.6


def test_a_frame_comes_as_json_or_bare_and_a_bad_one_is_refused_with_its_cure(fed):
    noise = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    before = time.time()
    assert before - 0.01 <= fed.post("/v1/frame", image=media.jpeg(noise))["time"] <= time.time() + 0.01
    assert before - 1.01 <= fed.feed(media.png(noise), age=1)["time"] <= time.time() - 0.99
    for file, code, saying in [
        (b"", "bad_image", "JPEG or a PNG"),
        (b"GIF89a", "bad_image", "JPEG or a PNG"),
        (media.jpeg(noise)[:50_000], "bad_image", "cut short"),
        (media.png(noise)[:50_000], "bad_image", "cut short"),
        (media.png(np.zeros((4000, 4000), np.uint8)), "too_large", "megapixels"),
    ]:
        with refused(code, saying):
            fed.feed(file)
    for how, code in [({"age": 5}, "old_frame"), ({"age": -1}, "bad_request"), ({"source": "\x1b[2J"}, "bad_request")]:
        with refused(code):
            fed.feed(swatch(1), **how)
    with refused("bad_request", "image: Field required"):
        fed.post("/v1/frame")
    with refused("bad_request", "image/jpeg"):
        fed.open("POST", "/v1/frame", swatch(1)).check()


def test_a_daemon_with_a_camera_of_its_own_takes_no_frames(plain):
    with refused("not_feed", "camera.driver: feed"):
        plain.client.feed(swatch(1))


def test_the_empty_table_is_recorded_from_a_file_and_serves_files_of_its_size(plain):
    empty = disc(BLUE, (120, 120))
    (plain.folder / "empty.png").write_bytes(media.png(empty))
    scene = media.png(cv2.circle(empty, (420, 300), 50, RED, -1))
    assert len(plain.client.look(scene)["objects"]) == 2
    assert json.loads(showtell(plain, "table", "--image", "empty.png", "--json").stdout)["region"] == [0, 0, 640, 480]
    plain.stop()
    robot = plain.start().client
    assert [thing["centre"] for thing in robot.look(scene)["objects"]] == [pytest.approx([420, 300], abs=3)]
    assert len(robot.look(media.png(disc(BLUE, (120, 120), (400, 300))))["objects"]) == 1


@pytest.mark.long
def test_the_mock_needs_none_of_the_calls_that_only_linux_has():
    hide = (
        "import os, runpy, socket, sys; del os.sched_getaffinity, os.fdatasync, socket.SO_PEERCRED;"
        "os.process_cpu_count = os.cpu_count;"  # as `os` defines it there
        "sys.argv = sys.argv[3:]; runpy.run_module(sys.argv[0], run_name='__main__')"
    )
    daemon = PrivateDaemon(engine="support.plain:ByColour", threads=1)
    try:
        robot = daemon.start(
            under=[sys.executable, "-c", hide], env={**os.environ, "PYTHONPATH": str(ROOT / "tests")}
        ).client
        robot.mock("place", thing="cup")
        robot.ask()
        assert robot.correct("cup")["word"]["name"] == "cup"
    finally:
        daemon.close()
