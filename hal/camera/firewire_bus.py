"""The cameras on the FireWire bus."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER
from pathlib import Path
from typing import Any

from ..device import DeviceError
from ..nodes import require_access
from . import dc1394
from .dc1394 import Library

DEV = Path("/dev")
SYSFS = Path("/sys/bus/firewire/devices")
IIDC_UNIT = "0x00a02d:0x0001"  # how a camera's entry in a node's `units` begins


class Bus:
    """libdc1394 looks for FireWire only as a context is made, so each reconnection needs a new Bus."""

    def __init__(self, library: Library, context: int) -> None:
        self._library = library
        self._context = context

    def guids(self) -> list[int]:
        listed = POINTER(dc1394.CameraList)()
        self._library.do("camera_enumerate", self._context, listed)
        try:
            return sorted({camera.guid for camera in listed.contents.ids[: listed.contents.num]})
        finally:
            self._library.call("camera_free_list", listed)

    @contextmanager
    def camera(self, guid: int) -> Iterator[Any]:
        camera = self._library.call("camera_new", self._context, guid)
        if not camera:
            raise DeviceError(f"the FireWire camera {guid:#018x} does not answer", "check its cable and power")
        try:
            yield camera
        finally:
            self._library.call("camera_free", camera)


@contextmanager
def open_bus(library: Library) -> Iterator[Bus]:
    context = library.call("new")
    if not context:
        raise DeviceError("this machine has no FireWire port", "check the card, and run `modprobe firewire-ohci`")
    try:
        yield Bus(library, context)
    finally:
        library.call("free", context)


def require_camera_access() -> None:
    """libdc1394 silently skips a node that it may not open, which looks like having no camera."""
    for units in SYSFS.glob("fw*/units"):
        try:
            is_camera = IIDC_UNIT in units.read_text()
        except OSError:  # unplugged just now
            continue
        if is_camera:
            require_access(DEV / units.parent.name)
