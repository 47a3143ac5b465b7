"""The stub FireWire bus, and pictures as a camera would send them."""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from showtell.hal.camera import dc1394

GUID = 0x00B09D0100A01A00  # of the camera at bit 0 of `cameras`; the others follow it


@cache
def _compiled():
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "stub.so"), Path(__file__).with_name("dc1394_stub.c")
        flags = ["-shared", "-fPIC", "-Wall", "-Werror", "-Wl,--no-as-needed"]
        subprocess.run(["gcc", *flags, "-o", built, source, "-ldc1394"], check=True)
        return built.read_bytes()


class Stub:
    """Its attributes are the stub's `stub_` variables."""

    def __init__(self, folder, monkeypatch):
        path = folder / "libdc1394_stub.so"
        path.write_bytes(_compiled())  # a copy of its own has variables of its own
        vars(self)["library"] = ctypes.CDLL(str(path))
        monkeypatch.setattr(dc1394, "LIBRARY", str(path))
        self.cameras, self.depth = 1, 8

    def __getattr__(self, name):
        return ctypes.c_int.in_dll(self.library, f"stub_{name}").value

    def __setattr__(self, name, value):
        ctypes.c_int.in_dll(self.library, f"stub_{name}").value = value

    def fail(self, function, code=-1):
        self.library.stub_fail(f"dc1394_{function}".encode(), code)

    def show(self, wire):
        self.library.stub_show(wire.tobytes(), wire.nbytes)


def on_the_wire(picture, coding, bayer=None, depth=8):
    y, v, u = np.moveaxis(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb).reshape(-1, 3), 1, 0)
    if coding == "rgb8":
        return picture[..., ::-1]
    if coding == "yuv444":
        return np.column_stack([u, y, v])
    if coding == "yuv422":
        return np.column_stack([u[::2], y[::2], v[::2], y[1::2]])
    if coding == "yuv411":
        return np.column_stack([u[::4], y[::4], y[1::4], v[::4], y[2::4], y[3::4]])
    plane = y.reshape(picture.shape[:2]).copy()
    for place, letter in enumerate(bayer or ""):
        cell = np.s_[place // 2 :: 2, place % 2 :: 2]
        plane[cell] = picture[..., "bgr".index(letter)][cell]
    return (plane.astype(np.uint16) << depth - 8).astype(">u2") if coding.endswith("16") else plane
