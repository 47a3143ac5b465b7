import signal
from contextlib import closing

import cv2
import numpy as np
import pytest

from showtell.learner import media
from showtell.tools.client import ShowtellError
from support.daemons import plain_daemon, swatch
from support.waiting import wait_until


def notices(robot):
    try:
        return " ".join(robot.status()["notices"])
    except ShowtellError:
        return ""


@pytest.mark.parametrize(
    "settings",
    [
        {"engine": "support.faulty:FailsWhenMade"},
        {"engine": "support.faulty:ExitsWhenMade"},
        {"engine": "support.faulty:FailsOnLessons"},
        {"speaker": {"driver": "support.faulty:SpeakerThatFailsWhenMade"}},
    ],
    ids=str,
)
def test_a_reload_with_a_plug_in_that_raises_keeps_the_old_settings(settings):
    with plain_daemon(
        mock=False, **{kind: {"driver": "mock"} for kind in ("camera", "microphone", "speaker")}
    ) as daemon:
        robot = daemon.client
        robot.teach("cup", image=swatch(1))
        daemon.configure(**settings)
        daemon.process.send_signal(signal.SIGHUP)
        assert "no licence file" in wait_until(lambda: notices(robot))
        status = robot.wait()
        assert (status["engine"], status["devices"]["speaker"]["driver"]) == ("support.cheap:ByColourAlone", "mock")
        assert robot.ask(image=swatch(1))["answer"]["name"] == "cup"


def test_the_hands_free_watcher_is_restarted_and_reported():
    with plain_daemon(engine="support.faulty:FailsOnce") as daemon:
        robot = daemon.client
        robot.post("/v1/hands-free", on=True)
        robot.mock("place", thing="cup", at=(150, 240))
        assert "ZeroDivisionError" in wait_until(lambda: notices(robot))
        robot.mock("place", thing="star", at=(450, 240))
        wait_until(lambda: robot.get("/v1/mock")["spoken"])


def test_the_voice_outlives_a_speaker_of_ones_own_that_raises():
    speaker = {"driver": "support.faulty:SpeakerThatFails", "options": {"times": 1}}
    with plain_daemon(mock=False, camera={"driver": "mock"}, microphone={"driver": "none"}, speaker=speaker) as daemon:
        robot = daemon.client
        wait_until(lambda: robot.status()["devices"]["speaker"]["state"] == "ready")
        robot.ask(image=swatch(1))
        assert "KeyError" in wait_until(lambda: notices(robot))
        robot.ask(image=swatch(1))
        wait_until(lambda: robot.get("/v1/mock")["spoken"])


def test_a_driver_that_cannot_be_made_stops_the_start_with_its_cause():
    with closing(plain_daemon(mock=False, speaker={"driver": "support.faulty:SpeakerThatFailsWhenMade"})) as daemon:
        with pytest.raises(ShowtellError, match=r"speaker: .*no licence file"):
            daemon.start()
        assert "Traceback" not in daemon.log()


@pytest.mark.long
def test_a_question_and_its_object_outlast_many_later_ones(plain):
    def photograph(colour):
        return media.jpeg(cv2.circle(np.full((1280, 1280, 3), 255, np.uint8), (640, 640), 500, colour, -1))

    robot, later = plain.client, photograph((0, 0, 200))
    first = robot.ask(image=photograph((200, 0, 0)))
    for image in [later] * 12 + [swatch(2)] * 510:
        robot.ask(image=image)
    assert robot.correct("blue", question=first["question"])["sighting"] == first["sighting"]
    assert robot.ask(object=first["sighting"]["id"])["answer"]["name"] == "blue"
    assert robot.ask(image=photograph((200, 0, 0)))["confidence"] > 0.9
