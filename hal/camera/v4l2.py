"""A USB camera, or any other V4L2 one, through OpenCV."""

import os
import threading
import time
from collections import deque
from pathlib import Path
from typing import cast

import cv2
from cv2 import VideoCapture

from ..device import DeviceError
from ..settings import CameraSettings
from . import v4l2_nodes
from .base import FIRST_FRAME_S, SETTLE_S, Pixels
from .choice import FirstCamera
from .v4l2_nodes import VideoNode

BUFFERS = 4  # OpenCV's default
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
CABLE = "check its cable; on a crowded USB hub, lower camera.width and camera.height"


class V4l2Camera:
    def __init__(self, settings: CameraSettings) -> None:
        self.identity = ""
        self._settings = settings
        self._first = FirstCamera("camera.device")
        self._capture = VideoCapture()
        self._period_s = 1 / settings.fps
        self._jpeg = False
        self._grabbed_at: deque[float] = deque(maxlen=BUFFERS + 1)

    def open(self) -> None:
        node, settings = self._find(), self._settings
        v4l2_nodes.require_free(node.path)
        os.environ["OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT"] = "1"  # seconds that `grab` waits for a stalled camera
        self._grabbed_at.extend([time.monotonic()] * (BUFFERS + 1))
        if not self._capture.open(str(node.path), cv2.CAP_V4L2):
            raise DeviceError(f"OpenCV can read no format of {node.path}", "set camera.device to another camera")
        if settings.width * settings.height > 640 * 480:  # USB 2 cannot carry larger frames raw
            self._capture.set(cv2.CAP_PROP_FOURCC, MJPG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height)
        self._capture.set(cv2.CAP_PROP_FPS, settings.fps)
        fps = self._capture.get(cv2.CAP_PROP_FPS)  # the camera takes the nearest rate and size that it has
        self._period_s = 1 / (fps if fps > 0 else settings.fps)
        # OpenCV answers a damaged JPEG with the picture that it decoded last, however old, so we decode them.
        self._jpeg = self._capture.get(cv2.CAP_PROP_FOURCC) == MJPG and self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        deadline = time.monotonic() + FIRST_FRAME_S
        while not self._capture.grab():
            if time.monotonic() > deadline or not node.path.exists():
                raise DeviceError(f"{node.path} sends no frames", CABLE)
            time.sleep(0.1)
        settled_at = time.monotonic() + SETTLE_S
        while time.monotonic() < settled_at:
            self.check()
        self.identity = node.identity

    def check(self) -> None:
        if not self._capture.grab():
            raise DeviceError("it stopped sending frames", CABLE)
        self._grabbed_at.append(time.monotonic())

    def grab(self, wanted: threading.Event) -> float:
        self.check()
        sent_at = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if not sent_at or not 0 <= self._grabbed_at[-1] - sent_at < 3600:  # the driver's clock is not ours
            sent_at = self._grabbed_at[0]  # the frame's buffer was handed to the driver no earlier
        return sent_at - self._period_s  # it was exposed before it was sent

    def retrieve(self) -> Pixels | None:
        try:
            retrieved, pixels = self._capture.retrieve()
            if not retrieved:
                return None
            return cast(Pixels | None, cv2.imdecode(pixels, cv2.IMREAD_COLOR) if self._jpeg else pixels)
        except cv2.error:
            return None

    def close(self) -> None:
        self._capture.release()

    def _find(self) -> VideoNode:
        if (device := self._settings.device) is not None:
            if node := v4l2_nodes.describe(Path(device)):
                return node
            raise DeviceError(f"{device} gives no pictures", "set camera.device to one that `showtell doctor` lists")
        cameras, problems = v4l2_nodes.survey()
        if usb := {camera.identity: camera for camera in cameras if camera.usb}:
            return self._first.among(usb)
        if problems:
            raise problems[0]
        raise DeviceError("no USB camera was found", "plug one in, or run `showtell doctor` to list other cameras")
