"""Putting a FireWire camera into the video mode that the settings ask for."""

import math
from typing import Any, NamedTuple

from ..device import DeviceError
from ..settings import CameraSettings
from . import dc1394
from .dc1394 import CODINGS, FORMAT7_0, FRAME_RATES, Library

PACKETS_PER_S = 8000  # one in each bus cycle
MOST_PACKETS = 4095  # to a frame
CODING_NAMES = {number: name for name, number in CODINGS.items()}


class VideoMode(NamedTuple):
    number: int
    width: int
    height: int
    coding: str

    def __str__(self) -> str:
        return f"{self.width}x{self.height} {self.coding}"


def supported(library: Library, camera: Any) -> tuple[list[VideoMode], list[int]]:
    """The camera's fixed modes, the most wanted coding first, and which Format7 modes it has."""
    listed = dc1394.VideoModes()
    library.do("video_get_supported_modes", camera, listed)
    numbers, fixed = listed.modes[: listed.num], []
    for number in numbers:
        if number < FORMAT7_0 - 1:  # the one between is for still pictures
            width, height = library.numbers("get_image_size_from_video_mode", camera, number)
            [coding] = library.numbers("get_color_coding_from_video_mode", camera, number, count=1)
            fixed.append(VideoMode(number, width, height, CODING_NAMES[coding]))
    fixed.sort(key=lambda mode: list(CODINGS).index(mode.coding))
    return fixed, [number - FORMAT7_0 for number in numbers if number >= FORMAT7_0]


def configure(library: Library, camera: Any, settings: CameraSettings) -> float:
    """Returns the seconds from one frame to the next."""
    if camera.contents.bmode_capable:
        operation = dc1394.OPERATION_1394B if settings.bus_speed > 400 else dc1394.OPERATION_LEGACY
        library.do("video_set_operation_mode", camera, operation)
    elif settings.bus_speed > 400:
        raise DeviceError("the camera is not a 1394b one", "set camera.bus_speed to 400")
    library.do("video_set_iso_speed", camera, dc1394.SPEEDS[settings.bus_speed])
    fixed, format7 = supported(library, camera)
    offer = ", ".join([*map(str, fixed), *(f"format7: {number}" for number in format7)])
    cure = f"set camera.width, height, coding or format7 to one of: {offer}"
    if settings.format7 is not None:
        if settings.format7 not in format7:
            raise DeviceError(f"the camera has no Format7 mode {settings.format7}", cure)
        return _format7(library, camera, settings, FORMAT7_0 + settings.format7)
    # Bayer data in a fixed mode is labelled mono.
    codings = (settings.coding,) if settings.coding else ("mono8", "mono16") if settings.bayer else CODINGS
    for mode in fixed:
        if (mode.width, mode.height) == (settings.width, settings.height) and mode.coding in codings:
            return _fixed(library, camera, mode, settings.fps)
    raise DeviceError(
        f"the camera has no mode {settings.width}x{settings.height} {settings.coding or ''}".strip(), cure
    )


def _fixed(library: Library, camera: Any, mode: VideoMode, fps: float) -> float:
    library.do("video_set_mode", camera, mode.number)
    listed = dc1394.FrameRates()
    library.do("video_get_supported_framerates", camera, mode.number, listed)
    rates = listed.framerates[: listed.num]
    if not rates:
        raise DeviceError(f"the camera offers no frame rate for {mode}", "choose another camera.coding or size")
    rate = max((rate for rate in rates if FRAME_RATES[rate] <= fps), default=min(rates))
    library.do("video_set_framerate", camera, rate)
    return 1 / FRAME_RATES[rate]


def _format7(library: Library, camera: Any, settings: CameraSettings, mode: int) -> float:
    """The middle of the sensor, as near the wanted size as the camera's steps allow."""
    library.do("video_set_mode", camera, mode)
    listed = dc1394.ColorCodings()
    library.do("format7_get_color_codings", camera, mode, listed)
    offered = [name for name, number in CODINGS.items() if number in listed.codings[: listed.num]]
    unmixed = [name for name in offered if settings.bayer and name.startswith(("raw", "mono"))]
    coding = settings.coding or [*unmixed, *offered, ""][0]
    if coding not in offered:
        raise DeviceError("that Format7 mode lacks the coding", f"set camera.coding to one of: {', '.join(offered)}")
    sensor, size_steps, place_steps = (
        library.numbers(f"format7_get_{what}", camera, mode)
        for what in ("max_image_size", "unit_size", "unit_position")
    )
    size, corner = [], []
    for axis, wanted in enumerate((settings.width, settings.height)):
        size_step = size_steps[axis] or 1
        place_step = place_steps[axis] or size_step  # IIDC: 0 means the same as the size's
        size.append(max(1, min(wanted, sensor[axis]) // size_step) * size_step)
        corner.append((sensor[axis] - size[axis]) // 2 // place_step * place_step)
    library.do("format7_set_roi", camera, mode, CODINGS[coding], dc1394.USE_MAX_AVAIL, *corner, *size)
    # Format7 has no frame rate: it follows from the size of the packets.
    [bits] = library.numbers("get_color_coding_bit_size", CODINGS[coding], count=1)
    frame_bytes = size[0] * size[1] * bits / 8
    unit, most = library.numbers("format7_get_packet_parameters", camera, mode)
    unit = unit or most
    packet = min(most, unit * math.ceil(frame_bytes / min(PACKETS_PER_S / settings.fps, MOST_PACKETS) / unit))
    library.do("format7_set_packet_size", camera, mode, packet)
    return math.ceil(frame_bytes / packet) / PACKETS_PER_S
