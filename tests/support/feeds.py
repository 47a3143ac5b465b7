"""Daemons whose camera is a feed, and things to feed them with."""

import subprocess
import sys
import threading
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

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


@contextmanager
def phone(password="hunter2"):
    """MJPEG, as phones' camera apps serve it. It hangs up while its `picture` is None."""
    camera, login = SimpleNamespace(picture=disc(RED)), "Basic " + b64encode(f"me:{password}".encode()).decode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = not password or self.headers["authorization"] == login
            self.send_response(200 if allowed else 401)
            self.send_header("www-authenticate", 'Basic realm="phone"')
            self.send_header("content-type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(ConnectionError):
                while allowed and (picture := camera.picture) is not None:
                    file = media.jpeg(picture)
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(file)}\r\n\r\n"
                    self.wfile.write(head.encode() + file + b"\r\n")
                    time.sleep(1 / 15)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        camera.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield camera
        finally:
            camera.picture = None
            server.shutdown()
