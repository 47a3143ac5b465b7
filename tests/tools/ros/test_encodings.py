from types import SimpleNamespace

import numpy as np
import pytest

from showtell.tools.ros.encodings import ENCODINGS, fault, pixels
from support.daemons import showtell

B, G, R = 30, 90, 200
Y, U, V = 116, 85, 180  # the same colour by BT.601
# The bytes of two pixels, in even rows and then in odd rows if those differ.
PAIRS = {
    "bgr8": [[B, G, R] * 2],
    "8UC3": [[B, G, R] * 2],
    "rgb8": [[R, G, B] * 2],
    "bgra8": [[B, G, R, 255] * 2],
    "rgba8": [[R, G, B, 255] * 2],
    "mono8": [[G, G]],
    "8UC1": [[G, G]],
    "bgr16": [[7, B, 7, G, 7, R] * 2],
    "rgb16": [[7, R, 7, G, 7, B] * 2],
    "mono16": [[7, G] * 2],
    "uyvy": [[U, Y, V, Y]],
    "yuv422": [[U, Y, V, Y]],
    "yuyv": [[Y, U, Y, V]],
    "yuv422_yuy2": [[Y, U, Y, V]],
    "bayer_rggb8": [[R, G], [G, B]],
    "bayer_bggr8": [[B, G], [G, R]],
    "bayer_gbrg8": [[G, B], [R, G]],
    "bayer_grbg8": [[G, R], [B, G]],
}


def image(kind, **changes):
    """8x6, with padded rows."""
    rows = [bytes(PAIRS[kind][row % len(PAIRS[kind])] * 4) + b"\xff" * 5 for row in range(6)]
    fields = {"width": 8, "height": 6, "step": len(rows[0]), "is_bigendian": 0, "data": b"".join(rows)}
    return SimpleNamespace(**{"encoding": kind, **fields, **changes})


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_gives_the_same_colour(encoding):
    colour = (G, G, G) if encoding.startswith(("mono", "8UC1")) else (B, G, R)
    picture = pixels(image(encoding))
    assert fault(image(encoding)) is None and picture.shape == (6, 8, 3) and np.allclose(picture, colour, atol=2)


def test_the_order_of_bytes_is_heeded():
    assert (pixels(image("mono16", is_bigendian=1)) == 7).all()
    assert (pixels(image("bgr8", is_bigendian=1)) == (B, G, R)).all()


@pytest.mark.parametrize("wrong", [{"encoding": "32FC1"}, {"height": 7}, {"width": 80}, {"width": 7}, {"width": 0}])
def test_an_image_that_cannot_be_read_is_known_before_it_is_sent(wrong):
    assert fault(image("yuyv", **wrong))


def test_without_ros_the_command_says_how_to_get_it(plain, monkeypatch):
    (plain.folder / "rclpy.py").write_text("raise ImportError('built for another Python')")
    monkeypatch.setenv("PYTHONPATH", str(plain.folder))
    done = showtell(plain, "ros", "--ros-args", "-r", "image:=/camera")
    assert done.returncode == 1 and "another Python" in done.stderr and "setup.bash" in done.stderr
