"""Frames from a network camera, a video file or a Raspberry Pi's camera, by FFmpeg's libraries."""

import math
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import av
import numpy as np

from ...learner import media
from ...learner.errors import Refused
from .pusher import Shot

PI = "picamera"
PI_PROGRAMS = ("rpicam-vid", "libcamera-vid")  # the second is its former name
SCHEMES = ("rtsp", "rtsps", "http", "https")
SILENT_S = 5.0  # a camera that sends nothing for this long is connected to again
BEHIND_S = 1.0  # and so is one whose frames have piled up on the way
DRIFT = 0.001  # a camera's clock may lose this many seconds in each of ours


class Lost(Exception):
    """The source failed. The message never holds its address."""


@dataclass(frozen=True)
class Source:
    address: str
    name: str  # fit for a log
    live: bool

    @staticmethod
    def of(address: str) -> Source:
        if address == PI:
            if not any(map(shutil.which, PI_PROGRAMS)):
                raise Refused("bad_source", f"{PI_PROGRAMS[0]} is not installed; run `sudo apt install rpicam-apps`")
            return Source(address, PI, live=True)
        if "://" in address:
            return Source(address, _host_of(address), live=True)
        if "@" in address and not Path(address).exists():  # it may hold a password
            raise Refused("bad_source", "there is no such file; a camera's address begins with rtsp:// or http://")
        if not Path(address).is_file():
            cure = f"give a video file, an rtsp:// or http:// address, or {PI}"
            raise Refused("bad_source", f"there is no file {address.partition('?')[0]}; {cure}")
        return Source(str(Path(address).absolute()), quote(Path(address).name)[:100], live=False)

    def shots(self, fps: float, latency_s: float) -> Iterator[Shot]:
        """Until it ends. A live frame is taken to have been exposed `latency_s` before it could first arrive."""
        try:
            with self._open(fps) as container:
                if not container.streams.video:
                    raise Lost("it has no video")
                yield from _live(container, latency_s) if self.live else _played(container, fps)
        except (av.FFmpegError, OSError) as error:
            raise Lost(str(error.strerror).lower() if error.errno else "it cannot be read") from None

    @contextmanager
    def _open(self, fps: float) -> Iterator[Any]:
        quick = {"probesize": "32768", "analyzeduration": "500000"}
        if self.address == PI:
            program = next(filter(shutil.which, PI_PROGRAMS), PI_PROGRAMS[0])
            options = f"-t 0 -n -v 0 --flush --codec mjpeg -q 85 --width 1280 --height 960 --framerate {fps:g} -o -"
            with subprocess.Popen([program, *options.split()], stdout=subprocess.PIPE, bufsize=0) as camera:
                assert camera.stdout
                try:
                    with av.open(f"pipe:{camera.stdout.fileno()}", format="mjpeg", options=quick) as container:
                        yield container
                finally:
                    camera.kill()
        elif self.live:  # over UDP, a lost packet would smear the picture until the next key frame
            with av.open(self.address, options={**quick, "rtsp_transport": "tcp"}, timeout=SILENT_S) as container:
                yield container
        else:
            with av.open(self.address, options={"protocol_whitelist": "file"}) as container:
                yield container


def _host_of(address: str) -> str:
    """Cameras take passwords in the path and the query too, so only the host is ever shown."""
    try:
        url = urlsplit(address)
        if url.scheme in SCHEMES and url.hostname and "@" not in url.path + url.fragment:
            return quote(f"{url.scheme}://{url.hostname}{f':{url.port}' if url.port else ''}", ":/")[:100]
    except ValueError:
        pass
    cure = "write it as rtsp://USER:PASSWORD@HOST/PATH or http://HOST/PATH, with any / # ? @ in the password %-escaped"
    raise Refused("bad_source", f"that is no camera's address; {cure}")


def _live(container: Any, latency_s: float) -> Iterator[Shot]:
    stream, backlog = container.streams.video[0], Backlog()
    for packet in container.demux(stream):
        if stream.codec_context.name == "mjpeg":  # each is a JPEG already, so reading always keeps up
            if packet.size:
                yield Shot(partial(bytes, packet), time.monotonic() - latency_s)
            continue
        try:
            frames = packet.decode()
        except av.InvalidDataError:  # as before the first key frame
            continue
        for frame in frames:
            now = time.monotonic()
            late_s = 0 if frame.time is None else backlog.seconds(frame.time, now)
            if late_s > BEHIND_S:
                raise Lost("its frames are arriving late; choose a smaller stream of the camera")
            if not frame.is_corrupt:
                yield Shot(partial(_jpeg, frame), now - late_s - latency_s)


def _played(container: Any, fps: float) -> Iterator[Shot]:
    """At the speed at which it was filmed."""
    began = None
    for number, frame in enumerate(container.decode(video=0)):
        at = number / fps if frame.time is None else frame.time
        began = time.monotonic() - at if began is None else began
        time.sleep(max(0, began + at - time.monotonic()))
        yield Shot(partial(_jpeg, frame), time.monotonic())
    time.sleep(1 / fps)


class Backlog:
    """How much longer a frame has been on its way than the quickest was, by the camera's own timestamps."""

    def __init__(self) -> None:
        self._quickest, self._at = math.inf, 0.0

    def seconds(self, stamp: float, now: float) -> float:
        self._quickest, self._at = min(now - stamp, self._quickest + DRIFT * (now - self._at)), now
        return now - stamp - self._quickest


def _jpeg(frame: av.VideoFrame) -> bytes:
    upright = np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90))
    return media.jpeg(np.ascontiguousarray(upright, np.uint8))
