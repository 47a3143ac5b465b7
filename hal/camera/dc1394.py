"""libdc1394 by ctypes: its types, constants and the functions that we call."""

import ctypes
from ctypes import POINTER, Structure, c_char_p, c_int, c_int32, c_uint16, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

from ..device import DeviceError

LIBRARY = "libdc1394.so.25"

OFF, ON = 0, 1
POLICY_POLL = 673
CAPTURE_FLAGS_DEFAULT = 4
OPERATION_LEGACY, OPERATION_1394B = 480, 481
USE_MAX_AVAIL = -2
FORMAT7_0 = 88
NO_ISO_CHANNEL, NO_BANDWIDTH = -7, -8
LOG_ERROR, LOG_WARNING = 768, 769
SPEEDS = {100: 0, 200: 1, 400: 2, 800: 3}
FRAME_RATES = {32 + step: 1.875 * 2**step for step in range(8)}
FILTERS = {"rggb": 512, "gbrg": 513, "grbg": 514, "bggr": 515}
CODINGS = {  # the most wanted first
    "yuv422": 354,
    "rgb8": 356,
    "yuv444": 355,
    "yuv411": 353,
    "raw8": 361,
    "raw16": 362,
    "mono8": 352,
    "mono16": 357,
}


class CameraId(Structure):
    _fields_ = (("unit", c_uint16), ("guid", c_uint64))


class CameraList(Structure):
    _fields_ = (("num", c_uint32), ("ids", POINTER(CameraId)))


class CameraHandle(Structure):
    """As far as we read it."""

    _fields_ = (
        ("guid", c_uint64),
        ("unit", c_int),
        ("_directories", c_uint32 * 6),
        ("_registers", c_uint64 * 12),
        ("iidc_version", c_int),
        ("vendor", c_char_p),
        ("model", c_char_p),
        ("vendor_id", c_uint32),
        ("model_id", c_uint32),
        ("bmode_capable", c_int),
    )


class VideoModes(Structure):
    _fields_ = (("num", c_uint32), ("modes", c_int * 32))


class FrameRates(Structure):
    _fields_ = (("num", c_uint32), ("framerates", c_int * 8))


class ColorCodings(Structure):
    _fields_ = (("num", c_uint32), ("codings", c_int * 11))


class VideoFrame(Structure):
    _fields_ = (
        ("image", c_void_p),
        ("size", c_uint32 * 2),
        ("position", c_uint32 * 2),
        ("color_coding", c_int),
        ("color_filter", c_int),
        ("yuv_byte_order", c_uint32),
        ("data_depth", c_uint32),
        ("stride", c_uint32),
        ("video_mode", c_int),
        ("total_bytes", c_uint64),
        ("image_bytes", c_uint32),
        ("padding_bytes", c_uint32),
        ("packet_size", c_uint32),
        ("packets_per_frame", c_uint32),
        ("timestamp", c_uint64),
        ("frames_behind", c_uint32),
        ("camera", c_void_p),
        ("id", c_uint32),
        ("allocated_image_bytes", c_uint64),
        ("little_endian", c_int),
        ("data_in_padding", c_int),
    )


_camera, _number = POINTER(CameraHandle), POINTER(c_uint32)
FUNCTIONS: dict[str, tuple[Any, ...]] = {  # the result, then the arguments
    "new": (c_void_p,),
    "free": (None, c_void_p),
    "error_get_string": (c_char_p, c_int),
    "log_register_handler": (c_int, c_int, c_void_p, c_void_p),
    "camera_enumerate": (c_int, c_void_p, POINTER(POINTER(CameraList))),
    "camera_free_list": (None, POINTER(CameraList)),
    "camera_new": (_camera, c_void_p, c_uint64),
    "camera_free": (None, _camera),
    "video_set_transmission": (c_int, _camera, c_int),
    "video_set_operation_mode": (c_int, _camera, c_int),
    "video_set_iso_speed": (c_int, _camera, c_int),
    "video_get_supported_modes": (c_int, _camera, POINTER(VideoModes)),
    "video_set_mode": (c_int, _camera, c_int),
    "video_get_supported_framerates": (c_int, _camera, c_int, POINTER(FrameRates)),
    "video_set_framerate": (c_int, _camera, c_int),
    "get_image_size_from_video_mode": (c_int, _camera, c_int, _number, _number),
    "get_color_coding_from_video_mode": (c_int, _camera, c_int, _number),
    "get_color_coding_bit_size": (c_int, c_int, _number),
    "format7_get_max_image_size": (c_int, _camera, c_int, _number, _number),
    "format7_get_unit_size": (c_int, _camera, c_int, _number, _number),
    "format7_get_unit_position": (c_int, _camera, c_int, _number, _number),
    "format7_get_color_codings": (c_int, _camera, c_int, POINTER(ColorCodings)),
    "format7_get_packet_parameters": (c_int, _camera, c_int, _number, _number),
    "format7_set_packet_size": (c_int, _camera, c_int, c_uint32),
    "format7_set_roi": (c_int, _camera, c_int, c_int, c_int32, c_int32, c_int32, c_int32, c_int32),
    "capture_setup": (c_int, _camera, c_uint32, c_uint32),
    "capture_stop": (c_int, _camera),
    "capture_get_fileno": (c_int, _camera),
    "capture_dequeue": (c_int, _camera, c_int, POINTER(POINTER(VideoFrame))),
    "capture_enqueue": (c_int, _camera, POINTER(VideoFrame)),
    "convert_to_RGB8": (c_int, c_void_p, c_void_p, c_uint32, c_uint32, c_uint32, c_int, c_uint32),
}


class Library:
    """Functions go by their names without `dc1394_`."""

    def __init__(self, path: str) -> None:
        self._functions = {}
        library = ctypes.CDLL(path)
        for name, (result, *arguments) in FUNCTIONS.items():
            function = self._functions[name] = library[f"dc1394_{name}"]
            function.restype, function.argtypes = result, arguments
        for level in (LOG_ERROR, LOG_WARNING):  # it would print at every try to reconnect
            self.call("log_register_handler", level, None, None)

    def call(self, name: str, *arguments: Any) -> Any:
        return self._functions[name](*arguments)

    def do(self, name: str, *arguments: Any) -> None:
        """Call a function that returns an error code."""
        if (code := self.call(name, *arguments)) != 0:
            cause = f"dc1394_{name} failed ({(self.call('error_get_string', code) or b'no reason').decode()})"
            if code in (NO_ISO_CHANNEL, NO_BANDWIDTH):
                raise DeviceError(cause, "stop other programs that use the bus, or lower camera.fps")
            raise DeviceError(cause, "check the camera's cable and power, and that no other program holds it")

    def numbers(self, name: str, *arguments: Any, count: int = 2) -> list[int]:
        """Call a function whose last arguments are numbers that it fills in."""
        results = [c_uint32() for _ in range(count)]
        self.do(name, *arguments, *results)
        return [result.value for result in results]


@cache
def load(path: str) -> Library:
    try:
        return Library(path)
    except (OSError, AttributeError) as error:
        raise DeviceError(f"libdc1394 cannot be loaded ({error})", "install the Debian package libdc1394-25") from error
