import errno
import subprocess
import threading
import time
from contextlib import closing

import numpy as np
import pytest

from showtell.hal.camera import CameraLink, v4l2_nodes
from showtell.hal.camera.v4l2 import V4l2Camera
from showtell.hal.device import DeviceError
from showtell.hal.settings import CameraSettings
from support.links import becomes, running
from support.video import Webcam

BRIGHT = np.full((480, 640, 3), 200, np.uint8)


def identity(camera):
    with closing(camera):
        camera.open()
    return camera.identity


def test_ioctls_match_the_kernels_headers():
    ours = {
        "VIDIOC_QUERYCAP": v4l2_nodes.VIDIOC_QUERYCAP,
        "VIDIOC_REQBUFS": v4l2_nodes.VIDIOC_REQBUFS,
        "sizeof(struct v4l2_capability)": v4l2_nodes.CAPABILITY.size,
        "sizeof(struct v4l2_requestbuffers)": len(v4l2_nodes.NO_BUFFERS),
        "(V4L2_CAP_STREAMING | V4L2_CAP_VIDEO_CAPTURE)": v4l2_nodes.CAN_STREAM_VIDEO,
    }
    program = "#include <linux/videodev2.h>\n"
    program += "".join(f'_Static_assert({what} == {value}, "");\n' for what, value in ours.items())
    assert subprocess.run(["gcc", "-fsyntax-only", "-xc", "-"], input=program, text=True).returncode == 0


def test_default_is_the_first_usb_node_that_gives_pictures(nodes):
    nodes.plug(0, Webcam("bcm2835-isp", bus="platform:isp"))
    nodes.plug(1, Webcam("metadata", capabilities=0x04A00000))
    nodes.plug(10, Webcam("later"))
    nodes.plug(2, Webcam("wanted"))
    assert identity(V4l2Camera(CameraSettings())) == "v4l2:wanted"


def test_a_raspberry_pis_image_processor_and_raw_receiver_are_not_offered_as_cameras(nodes):
    nodes.plug(0, Webcam("rp1-cfe", bus="platform:1f00110000.csi", capabilities=0x24A00001))
    nodes.plug(1, Webcam("capture card", bus="PCI:0000:01:00.0"))
    nodes.plug(14, Webcam("bcm2835-isp", bus="platform:bcm2835-isp"))
    assert [camera.name for camera in v4l2_nodes.survey()[0]] == ["capture card"]


def test_identity_is_the_stable_link_with_the_serial_number(nodes):
    nodes.plug(0, Webcam())
    link = nodes.folder / "v4l/by-id/usb-Maker_Webcam_123-video-index0"
    link.parent.mkdir(parents=True)
    link.symlink_to(nodes.folder / "video0")
    assert identity(V4l2Camera(CameraSettings(device=str(nodes.folder / "video0")))) == f"v4l2:{link.name}"


def test_second_camera_never_stands_in_for_the_first_but_a_new_one_may(nodes):
    nodes.plug(0, Webcam("table"))
    nodes.plug(2, Webcam("wrist"))
    camera = V4l2Camera(CameraSettings())
    assert identity(camera) == "v4l2:table"
    nodes.unplug(0)
    with pytest.raises(DeviceError, match="has gone"):
        identity(camera)
    nodes.plug(4, Webcam("spare"))
    assert identity(camera) == "v4l2:spare"


@pytest.mark.parametrize(
    ("webcam", "message"),
    [
        (Webcam(busy=True), "another program holds"),
        (Webcam(error=errno.EACCES), "no permission"),
        (Webcam(error=errno.EPERM), "sandbox"),
        (Webcam(bus="platform:isp"), "no USB camera"),
    ],
)
def test_camera_that_cannot_be_used_says_why(nodes, webcam, message):
    nodes.plug(0, webcam)
    with pytest.raises(DeviceError, match=message):
        identity(V4l2Camera(CameraSettings()))


def test_path_that_is_no_camera_says_so(tmp_path):
    (tmp_path / "file").touch()
    for name, message in ("file", "cannot use"), ("nothing", "is not there"):
        with pytest.raises(DeviceError, match=message):
            identity(V4l2Camera(CameraSettings(device=str(tmp_path / name))))


@pytest.mark.parametrize("clock_offset_s", [0, 1.7e9])
def test_frames_that_waited_in_the_queue_are_not_passed_off_as_new(nodes, clock_offset_s):
    webcam = nodes.plug(0, Webcam(clock_offset_s=clock_offset_s))
    with closing(V4l2Camera(CameraSettings())) as camera:
        camera.open()
        time.sleep(0.3)
        webcam.show(BRIGHT)
        shown_at = time.monotonic()
        while camera.grab(threading.Event()) < shown_at:
            pass
        assert (camera.retrieve() == 200).all()


def test_only_wanted_frames_are_decoded_and_damaged_ones_are_skipped(nodes):
    webcam = nodes.plug(0, Webcam(damaged=2))
    webcam.show(BRIGHT)
    with running(CameraLink("v4l2", V4l2Camera(CameraSettings(width=1280, height=720)))) as link:
        time.sleep(0.2)
        assert (link.fresh(20).pixels == 200).all()
        time.sleep(0.2)
    assert webcam.decoded == 3


def test_slow_first_frame_is_waited_for_but_a_stall_is_a_loss(nodes):
    webcam = nodes.plug(0, Webcam(slow_start=1))
    changes = []
    link = CameraLink("v4l2", V4l2Camera(CameraSettings()))
    link.on_change = lambda state: changes.append(state.state)
    with running(link):
        webcam.stalled = True
        with pytest.raises(DeviceError, match="no new frame"):
            link.fresh(0.1)
        assert "stopped sending" in becomes(link, "missing").cause
        webcam.stalled = False
    assert changes[:2] == ["ready", "missing"]
