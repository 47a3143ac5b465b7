"""Daemons whose camera is a feed, and things to feed them with."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import cv2
import numpy as np

from showtell.learner import media
from showtell.tools.client import ShowtellError

from .daemons import plain_daemon
from .waiting import wait_until

RED, BLUE = (30, 40, 200), (210, 90, 20)
FED = {"mock": False, "camera": {"driver": "feed"}, "microphone": {"driver": "none"}, "speaker": {"driver": "none"}}


def fed_daemon(**config):
    return plain_daemon(**{**FED, **config})


def disc(colour, at=(320, 240), size=(640, 480)):
    return cv2.circle(np.full((*size[::-1], 3), 235, np.uint8), at, 50, colour, -1)


def camera_is(robot, state):
    return wait_until(lambda: (camera := robot.status()["devices"]["camera"])["state"] == state and camera)


def frame_of(robot):
    """The next frame, or None while there is no camera."""
    with suppress(ShowtellError):
        return media.read_picture(robot.frame())[0]


def sees(robot, colour, at=(320, 240)):
    return wait_until(
        lambda: (frame := frame_of(robot)) is not None and np.allclose(frame[at[1], at[0]], colour, atol=25)
    )


@contextmanager
def feeding(robot, picture, **how):
    """Feeds a picture 15 times a second, and gives a function that changes it."""
    files, done = [media.jpeg(picture)], threading.Event()

    def feed():
        while not done.is_set():
            began = time.monotonic()
            robot.feed(files[-1], **how)
            done.wait(1 / 15 - (time.monotonic() - began))

    (thread := threading.Thread(target=feed)).start()
    try:
        camera_is(robot, "ready")
        yield lambda picture: files.append(media.jpeg(picture))
    finally:
        done.set()
        thread.join()


@contextmanager
def running(daemon, *arguments, env=None):
    """A command that runs until it is stopped. Gives a function that reads all that it has printed."""
    log = daemon.folder / f"{arguments[0]}.log"
    command = [sys.executable, "-m", "showtell.tools.cli", "--socket", daemon.socket, *map(str, arguments)]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, env=env) as process:
        try:
            yield log.read_text
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()
