"""A FireWire (IIDC) camera through libdc1394."""

import ctypes
import select
import threading
import time
from contextlib import ExitStack
from typing import Any, cast

import cv2
import numpy as np

from ..device import DeviceError
from ..settings import CameraSettings
from . import dc1394
from .base import FIRST_FRAME_S, SETTLE_S, Pixels
from .choice import FirstCamera
from .firewire_bus import Bus, open_bus, require_camera_access
from .firewire_modes import CODING_NAMES, configure

RING = 4
SILENCE_S = 1.5  # a streaming camera that sends nothing for this long has gone
# OpenCV's two-letter names for these have red and blue swapped.
DEMOSAIC = {number: getattr(cv2, f"COLOR_Bayer{name.upper()}2BGR") for name, number in dc1394.FILTERS.items()}


class FirewireCamera:
    def __init__(self, settings: CameraSettings) -> None:
        self.identity = ""
        self._settings = settings
        self._first = FirstCamera("camera.guid")
        self._undo = ExitStack()
        self._camera: Any = None
        self._frame: Any = None  # lent by the library's ring, until the next grab
        self._period_s = 1 / settings.fps
        self._ring_empty_at = 0.0

    def open(self) -> None:
        library = self._library = dc1394.load(dc1394.LIBRARY)
        bus = self._undo.enter_context(open_bus(library))
        guid = self._find(bus)
        camera = self._camera = self._undo.enter_context(bus.camera(guid))
        library.do("video_set_transmission", camera, dc1394.OFF)  # a process that was killed leaves it sending
        self._period_s = configure(library, camera, self._settings)
        library.do("capture_setup", camera, RING, dc1394.CAPTURE_FLAGS_DEFAULT)
        self._undo.callback(library.call, "capture_stop", camera)
        self._undo.callback(library.call, "video_set_transmission", camera, dc1394.OFF)
        self._ring_empty_at = time.monotonic()
        library.do("video_set_transmission", camera, dc1394.ON)
        self._next_frame(FIRST_FRAME_S)
        settled_at = time.monotonic() + SETTLE_S
        while time.monotonic() < settled_at:
            self.check()
        self.identity = f"firewire:{guid:#018x}"

    def check(self) -> None:
        self._next_frame(max(SILENCE_S, 3 * self._period_s))

    def grab(self, wanted: threading.Event) -> float:
        self.check()
        now = time.monotonic()
        sent_at = now - (time.time() - self._frame.contents.timestamp / 1e6)
        # The stamp can be missing, and comes from a bus clock that wraps every 8 s. The frame began no earlier than:
        earliest = self._ring_empty_at - self._period_s
        if now - earliest > 4 or not earliest <= sent_at <= now:
            sent_at = earliest
        return sent_at - self._period_s  # it was exposed before it was sent

    def retrieve(self) -> Pixels:
        frame = self._frame.contents
        width, height = frame.size
        coding = CODING_NAMES[frame.color_coding]
        if coding.startswith(("rgb", "yuv")):
            rgb = np.empty((height, width, 3), np.uint8)
            # Not OpenCV's converter, which takes YUV as video range where IIDC's is full.
            layout = frame.yuv_byte_order, frame.color_coding, frame.data_depth
            self._library.do("convert_to_RGB8", frame.image, rgb.ctypes.data, width, height, *layout)
            return cast(Pixels, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
        raw = ctypes.string_at(frame.image, frame.image_bytes)
        if coding.endswith("16"):
            deep = np.frombuffer(raw, "<u2" if frame.little_endian else ">u2")
            # Some cameras put their bits at the top of the word, whatever depth they state.
            depth = 16 if int(deep.max()) >> frame.data_depth else max(frame.data_depth, 8)
            grey = (deep >> (depth - 8)).astype(np.uint8)
        else:
            grey = np.frombuffer(raw, np.uint8)
        return cast(Pixels, cv2.cvtColor(grey.reshape(height, width), self._to_colour(coding, frame.color_filter)))

    def close(self) -> None:
        self._frame = self._camera = None
        self._undo.close()

    def _to_colour(self, coding: str, stated_filter: int) -> int:
        if self._settings.bayer:
            return DEMOSAIC[dc1394.FILTERS[self._settings.bayer]]
        return DEMOSAIC.get(stated_filter, cv2.COLOR_GRAY2BGR) if coding.startswith("raw") else cv2.COLOR_GRAY2BGR

    def _find(self, bus: Bus) -> int:
        guids, wanted = bus.guids(), self._settings.guid
        if wanted is None and guids:
            return self._first.among({str(guid): guid for guid in guids})
        if wanted is not None and wanted in guids:
            return wanted
        require_camera_access()
        if guids:
            found = ", ".join(f"{guid:#018x}" for guid in guids)
            raise DeviceError(f"no camera has the GUID {wanted:#018x}", f"plug it in, or set camera.guid to {found}")
        raise DeviceError("no FireWire camera was found", "check its cable and its power, which 4-pin ports lack")

    def _next_frame(self, timeout_s: float) -> None:
        """The WAIT policy has no deadline, so this polls."""
        library, frame = self._library, ctypes.POINTER(dc1394.VideoFrame)()
        if self._frame:
            lent, self._frame = self._frame, None
            library.do("capture_enqueue", self._camera, lent)
        ready = select.poll()
        ready.register(library.call("capture_get_fileno", self._camera), select.POLLIN)
        deadline = time.monotonic() + timeout_s
        while True:
            looked_at = time.monotonic()
            library.do("capture_dequeue", self._camera, dc1394.POLICY_POLL, frame)
            if frame:
                self._frame = frame
                return
            self._ring_empty_at = looked_at
            if looked_at >= deadline:
                raise DeviceError("it sends no frames", "check its cable and power, and that it awaits no trigger")
            ready.poll((deadline - looked_at) * 1000)
