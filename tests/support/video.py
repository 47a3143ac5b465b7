"""V4L2 cameras as OpenCV and the kernel's ioctls show them. The VM test runs the driver on the real ones."""

import errno
import os
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from showtell.hal.camera import v4l2, v4l2_nodes

PERIOD_S = 1 / 30


@dataclass
class Webcam:
    name: str = "Webcam"
    bus: str = "usb-1"
    capabilities: int = 0x04200001
    error: int = 0  # from every ioctl
    busy: bool = False
    stalled: bool = False
    slow_start: int = 0  # grabs that time out before the first frame
    clock_offset_s: float = 0
    damaged: int = 0  # JPEGs to come
    decoded: int = 0
    scenes: list = field(default_factory=lambda: [(0, np.zeros((480, 640, 3), np.uint8))])

    def show(self, picture):
        self.scenes.append((time.monotonic(), picture))


class VideoNodes:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self.cameras = {}
        monkeypatch.setattr(v4l2_nodes, "DEV", folder)
        monkeypatch.setattr(v4l2_nodes, "ioctl", self._ioctl)
        monkeypatch.setattr(v4l2, "VideoCapture", lambda: _Capture(self))

    def plug(self, number, camera):
        self.cameras[f"video{number}"] = camera
        (self.folder / f"video{number}").touch()
        return camera

    def unplug(self, number):
        (self.folder / f"video{number}").unlink()
        del self.cameras[f"video{number}"]

    def _ioctl(self, descriptor, request, argument):
        camera = self.cameras.get(Path(f"/proc/self/fd/{descriptor}").resolve().name) or Webcam(error=errno.ENODEV)
        if code := camera.error or (camera.busy and request == v4l2_nodes.VIDIOC_REQBUFS and errno.EBUSY):
            raise OSError(code, os.strerror(code))
        return v4l2_nodes.CAPABILITY.pack(b"fake", camera.name.encode(), camera.bus.encode(), 0, 0, camera.capabilities)


class _Capture:
    """Four buffers, the oldest first; a full queue drops new frames."""

    def __init__(self, nodes):
        self._nodes = nodes

    def open(self, path, backend):
        self._node = Path(path).resolve().name
        self._camera = self._nodes.cameras.get(self._node)
        self._properties = {cv2.CAP_PROP_CONVERT_RGB: 1}
        self._queue, self._next_at = deque(), time.monotonic()
        return self._camera is not None

    def set(self, key, value):
        self._properties[key] = value
        return True

    def get(self, key):
        return 1 / PERIOD_S if key == cv2.CAP_PROP_FPS else self._properties.get(key, 0)

    def grab(self):
        camera = self._camera
        if self._nodes.cameras.get(self._node) is not camera:
            return False
        if camera.stalled or camera.slow_start:
            camera.slow_start = max(0, camera.slow_start - 1)
            time.sleep(int(os.environ.get("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", 10)))
            return False
        if not self._queue:
            time.sleep(max(0, self._next_at + PERIOD_S - time.monotonic()) + 1e-4)
        while self._next_at + PERIOD_S <= time.monotonic():
            if len(self._queue) < 3:
                self._queue.append(self._next_at)
            self._next_at += PERIOD_S
        self._sent_at = self._queue.popleft()
        self._properties[cv2.CAP_PROP_POS_MSEC] = (self._sent_at + camera.clock_offset_s) * 1000
        return True

    def retrieve(self):
        camera = self._camera
        camera.decoded += 1
        picture = next(picture for since, picture in reversed(camera.scenes) if since <= self._sent_at - PERIOD_S)
        if self._properties[cv2.CAP_PROP_CONVERT_RGB]:
            return True, picture.copy()
        if camera.damaged:
            camera.damaged -= 1
            return True, np.zeros((1, 500), np.uint8)
        return True, cv2.imencode(".jpg", picture)[1].reshape(1, -1)

    def release(self):
        self._camera = None
