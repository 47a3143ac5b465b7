"""What a camera is, and getting a frame from one that is no older than the wish for it."""

import threading
import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..device import Device, DeviceError, Link

Pixels = NDArray[np.uint8]

FIRST_FRAME_S = 4.0
SETTLE_S = 0.7  # frames are thrown away for this long after opening, while the exposure settles


@dataclass(frozen=True)
class CameraFrame:
    pixels: Pixels  # BGR
    taken_at: float  # seconds on time.monotonic()


class Camera(Device, Protocol):
    """Used from one thread. Taking a frame and decoding it are apart, because few frames are wanted."""

    identity: str  # tells this camera from others, once it has been opened

    def grab(self, wanted: threading.Event) -> float:
        """Wait for the next frame, and say when it was taken. A camera with no clock waits for `wanted` instead."""

    def retrieve(self) -> Pixels | None:
        """The frame that was grabbed last, as the caller's own BGR array. None if that one frame is damaged."""


class CameraLink(Link[Camera]):
    """Takes every frame, so that none goes stale in the driver's queue, and decodes those that someone waits for."""

    def __init__(self, driver: str, camera: Camera | None) -> None:
        super().__init__("camera", driver, camera)
        self._wanted = threading.Event()
        self._wanted_after = 0.0
        self._arrived = threading.Condition()
        self._frame: CameraFrame | None = None

    @property
    def identity(self) -> str:
        """Changes when another camera is plugged in. Raises DeviceError while there is none."""
        with self.use() as camera:
            return camera.identity

    def fresh(self, timeout_s: float = 2) -> CameraFrame:
        """A frame taken after this call began."""
        asked_at = time.monotonic()
        self.require()
        deadline = time.monotonic() + timeout_s
        with self._arrived:
            while self._frame is None or self._frame.taken_at < asked_at:
                self.require()
                if time.monotonic() > deadline:
                    raise DeviceError(f"camera: no new frame came in {timeout_s:g} s", "check its cable and camera.fps")
                # The earliest waiter is served first, or a run of later ones could keep it waiting.
                self._wanted_after = min(self._wanted_after, asked_at) if self._wanted.is_set() else asked_at
                self._wanted.set()
                self._arrived.wait(0.05)
            return CameraFrame(self._frame.pixels.copy(), self._frame.taken_at)

    def _attend(self, device: Camera) -> None:
        taken_at = device.grab(self._wanted)
        if self._wanted.is_set() and taken_at >= self._wanted_after and (pixels := device.retrieve()) is not None:
            with self._arrived:
                self._frame = CameraFrame(pixels, taken_at)
                self._wanted.clear()
                self._arrived.notify_all()
