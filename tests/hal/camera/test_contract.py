"""What every camera does, real or mock."""

from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from types import SimpleNamespace

import numpy as np
import pytest

from showtell.hal.device import DeviceError
from showtell.hal.links import camera_link
from showtell.hal.mock import World
from showtell.hal.settings import CameraSettings
from support.firewire import on_the_wire
from support.links import becomes, broken_promises, running
from support.video import Webcam

RED, BLUE = (30, 40, 200), (210, 90, 20)


def plain(colour):
    return np.full((480, 640, 3), colour, np.uint8)


@pytest.fixture(params=["mock", "v4l2", "firewire"])
def rig(request):
    world = World()
    rig = SimpleNamespace(link=None)
    if request.param == "mock":
        rig.show = world.set_table
        rig.unplug, rig.plug = lambda: world.unplug("camera"), lambda: world.plug("camera")
    elif request.param == "v4l2":
        nodes = request.getfixturevalue("nodes")
        webcam = nodes.plug(0, Webcam())
        rig.show = lambda colour: webcam.show(plain(colour))
        rig.unplug, rig.plug = lambda: nodes.unplug(0), lambda: nodes.plug(2, webcam)
    else:
        stub = request.getfixturevalue("stub")
        rig.show = lambda colour: stub.show(on_the_wire(plain(colour), "yuv422"))
        rig.unplug, rig.plug = lambda: setattr(stub, "cameras", 0), lambda: setattr(stub, "cameras", 1)
    rig.link = camera_link(CameraSettings(driver=request.param, fps=30), world)
    return rig


def colour_of(frame):
    return frame.pixels.mean(axis=(0, 1))


def test_a_frame_is_bgr_and_never_older_than_the_call(rig):
    with running(rig.link) as link:
        for colour in (RED, BLUE, RED):
            rig.show(colour)
            asked_at = monotonic()
            frame = link.fresh(20)
            assert asked_at <= frame.taken_at <= monotonic()
            assert (frame.pixels.shape, frame.pixels.dtype) == ((480, 640, 3), np.uint8)
            assert colour_of(frame) == pytest.approx(colour, abs=4)


def test_callers_at_once_each_get_a_frame_of_their_own_that_outlives_the_camera(rig):
    rig.show(RED)
    with running(rig.link) as link, ThreadPoolExecutor() as pool:
        frames = list(pool.map(link.fresh, [20] * 4))
    for frame in frames:
        assert colour_of(frame) == pytest.approx(RED, abs=4)
        frame.pixels[:] = 0


def test_unplugged_camera_is_reported_and_reconnects(rig):
    with running(rig.link) as link:
        identity = link.identity
        link.fresh(20)
        rig.unplug()
        assert becomes(link, "missing").cure
        with pytest.raises(DeviceError, match=r"^camera: .+; .+"):
            link.fresh()
        rig.show(BLUE)
        rig.plug()
        becomes(link, "ready")
        assert colour_of(link.fresh(20)) == pytest.approx(BLUE, abs=4)
        assert link.identity == identity != ""


def test_camera_that_is_missing_at_the_start_is_found_later(rig):
    rig.unplug()
    with running(rig.link, "missing") as link:
        rig.plug()
        becomes(link, "ready")
        assert link.fresh(20).pixels.size


def test_it_passes_the_checks_that_users_run(rig):
    assert broken_promises(rig.link.device, CameraSettings(), rig.unplug, rig.plug) == []
