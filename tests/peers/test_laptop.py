"""`showtell laptop` as a new user meets it, with Chromium's fake camera and microphone playing files."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from functools import partial

import cv2
import pytest
import soundfile
from playwright.sync_api import expect

from showtell.learner import media
from showtell.learner.percepts import RATE
from showtell.tools.client import Client
from support.browsers import drag, film, keep, launched, press, serving, spot, type_name, visiting
from support.daemons import photo
from support.voices import joined, over_hiss

pytestmark = pytest.mark.timeout(900)


@contextmanager
def laptop(folder, picture, microphone=None, **size):
    """Gives the page, a client, and a function that changes what the camera sees."""
    arguments = "--socket", folder / "socket", "laptop", "--state", folder / "state", "--no-browser"
    camera = film(folder / "camera.y4m", picture)
    with serving(*arguments) as link, launched(microphone, camera) as browser, visiting(browser, link, **size) as page:
        expect(page.locator("#devices .ready")).to_have_text("camera")
        yield page, Client(folder / "socket"), partial(film, camera)


def outlined(page):
    """The box of the outline that would be learned."""
    expect(page.locator("#hint")).to_contain_text("Wrong outline?")
    return box_of(page.locator("#outlines .chosen"))


def learned(page):
    expect(page.locator("#message")).to_contain_text("Learned something new")
    expect(page.locator("#paused")).to_be_hidden()


def found(page):
    press(page, "Find")
    expect(page.locator("#message")).to_contain_text("There is")
    return centre(box_of(page.locator("#outlines .found").first))


def box_of(shape):
    return shape.evaluate("(shape) => ['x', 'y', 'width', 'height'].map((key) => shape.getBBox()[key])")


def centre(box):
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def test_three_drinks_are_taught_by_click_box_and_voice_and_found_in_another_room(data, tmp_path):
    folder = data / "frames/drinks"
    labels = json.loads((folder / "labels.json").read_text())
    before, after = ({each["name"]: each["box"] for each in labels[f]["objects"]} for f in ("078.jpg", "048.jpg"))
    said = soundfile.read(min((data / "words/arabic40/options").glob("*_1.flac")))[0]
    soundfile.write(tmp_path / "mic.wav", over_hiss(joined(0.8, said, 3), 0.001), RATE)

    with laptop(tmp_path, cv2.imread(folder / "078.jpg"), tmp_path / "mic.wav") as (page, robot, show):
        keep(page, "laptop-first")
        page.mouse.click(*spot(page, centre(before["soda"])))
        assert outlined(page) == pytest.approx(before["soda"], abs=15)
        keep(page, "laptop-outline")
        assert robot.status()["lessons"] == 0
        page.keyboard.type("soda\n")
        learned(page)

        drag(page, before["water"])
        outlined(page)
        page.keyboard.type("water\n")
        learned(page)

        drag(page, before["juice"])
        outlined(page)
        page.get_by_label("Saying it").check()
        press(page, "Teach")
        learned(page)
        keep(page, "laptop-said")

        show(cv2.imread(folder / "048.jpg"))
        expect(page.locator("#tags .known")).to_have_count(3)
        assert found(page) == pytest.approx(centre(after["juice"]), abs=30)
        page.get_by_label("Typing").check()
        for name in ("soda", "water"):
            type_name(page, name)
            assert found(page) == pytest.approx(centre(after[name]), abs=30)
        keep(page, "laptop-found")
        page.set_viewport_size({"width": 320, "height": 568})
        keep(page, "laptop-phone")
        page.set_viewport_size({"width": 1000, "height": 380})
        keep(page, "laptop-short")


def test_an_outline_is_mended_by_a_click_on_a_cluttered_desk(tmp_path):
    """Its last screenshot is docs/console.png."""
    from support.desk import SIZE, render

    before = render(mug=(-0.08, 0.03, -20), duck=(0.06, 0, -120), screwdriver=(-0.03, -0.12, 15), apple=(0.2, -0.01, 0))
    after = render(mug=(0.2, 0, -60), duck=(-0.07, 0.02, -50), screwdriver=(0.06, -0.12, -10), apple=(0.06, 0.03, 40))
    with laptop(tmp_path, before, width=1240, height=915) as (page, robot, show):
        for name, at in {"chávena": (365, 290), "duck": (570, 310)}.items():
            page.mouse.click(*spot(page, at, SIZE))
            outlined(page)
            page.keyboard.type(f"{name}\n")
            learned(page)

        drag(page, (285, 432, 180, 85), SIZE)  # only the handle
        assert outlined(page)[2] < 200
        page.keyboard.down("Shift")
        page.mouse.click(*spot(page, (530, 444), SIZE))
        page.keyboard.up("Shift")
        expect(page.locator("#marks button")).to_have_text("+")
        assert outlined(page)[2] > 270
        keep(page, "desk-mended")
        page.keyboard.type("screwdriver\n")
        learned(page)
        _, _, width, height = cv2.boundingRect(media.read_picture(robot.fetch("/v1/lessons/3/mask"))[0].max(axis=2))
        assert width > 3 * height

        show(after)
        expect(page.locator("#tags .known")).to_have_count(3)
        type_name(page, "duck")
        assert found(page) == pytest.approx((385, 275), abs=40)
        expect(page.locator("#tags .known")).to_contain_text([re.compile("chávena"), re.compile("screwdriver")])
        expect(page.locator("#devices .ready")).to_have_text("camera")
        keep(page, "console")


def test_the_browser_gets_a_link_that_works_once_and_ctrl_c_ends_it_all(tmp_path):
    robot = Client(tmp_path / "socket")
    command = [sys.executable, "-m", "showtell.tools.cli", "--socket", robot.socket, "laptop", "--port", "0"]
    env = {**os.environ, "BROWSER": "echo %s", "XDG_STATE_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            link, opened = (process.stdout.readline().strip() for _ in range(2))
            assert link.split("/")[3] not in opened
            with urllib.request.urlopen(opened) as reply:
                assert reply.url == link
            with pytest.raises(urllib.error.HTTPError, match="403"):
                urllib.request.urlopen(opened)
            robot.teach("cup", image=photo("cup"))
            second = subprocess.run(command, env=env, capture_output=True, text=True)
            assert second.returncode == 1 and "another showtell is listening" in second.stderr
        finally:
            os.killpg(process.pid, signal.SIGINT)
    assert not (tmp_path / "socket").exists() and (tmp_path / "showtell/laptop/lessons.db").exists()
