"""A camera driver for a picture file that another program keeps replacing."""

import threading
import time
from pathlib import Path

import cv2

from showtell.hal.camera import Pixels
from showtell.hal.device import DeviceError
from showtell.hal.settings import CameraSettings


class FileCamera:
    def __init__(self, settings: CameraSettings, *, path: Path, stale_s: float = 2) -> None:
        self.identity = f"file:{path}"
        self._path, self._stale_s, self._period_s = path, stale_s, 1 / settings.fps

    def open(self) -> None:
        self.check()

    def check(self) -> None:
        self._age_s()

    def grab(self, wanted: threading.Event) -> float:
        time.sleep(self._period_s)
        return time.monotonic() - self._age_s()

    def retrieve(self) -> Pixels | None:
        return cv2.imread(str(self._path))

    def close(self) -> None:
        """It holds nothing."""

    def _age_s(self) -> float:
        try:
            age_s = max(0, time.time() - self._path.stat().st_mtime)
        except OSError as error:
            raise DeviceError(f"cannot read {self._path} ({error.strerror})", "start what writes it") from error
        if age_s > self._stale_s:
            raise DeviceError(f"{self._path} is no longer being replaced", "start what writes it")
        return age_s
