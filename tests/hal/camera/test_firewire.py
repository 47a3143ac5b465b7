import ctypes
import subprocess
import threading
import time
from contextlib import closing, contextmanager

import cv2
import numpy as np
import pytest

from showtell.hal import nodes
from showtell.hal.camera import dc1394, firewire, firewire_bus
from showtell.hal.camera.firewire import FirewireCamera
from showtell.hal.device import DeviceError
from showtell.hal.settings import CameraSettings
from support.firewire import GUID, on_the_wire


@contextmanager
def opened(**settings):
    with closing(FirewireCamera(CameraSettings(driver="firewire", **{"fps": 30} | settings))) as camera:
        camera.open()
        yield camera


def refusal(**settings):
    with pytest.raises(DeviceError) as caught, opened(**settings):
        pass
    return str(caught.value)


def bars(width=640, height=480):
    colours = np.array([[(200, 60, 40), (40, 190, 70), (50, 60, 210), (16, 16, 16), (235, 235, 235)]], np.uint8)
    return cv2.resize(colours, (width, height), interpolation=cv2.INTER_NEAREST)


def error_in(camera, picture):
    camera.check()
    return np.quantile(cv2.absdiff(camera.retrieve(), picture), 0.95)


def test_definitions_match_the_real_headers(tmp_path):
    structures = {
        "dc1394camera_id_t": dc1394.CameraId,
        "dc1394camera_list_t": dc1394.CameraList,
        "dc1394camera_t": dc1394.CameraHandle,
        "dc1394video_modes_t": dc1394.VideoModes,
        "dc1394framerates_t": dc1394.FrameRates,
        "dc1394color_codings_t": dc1394.ColorCodings,
        "dc1394video_frame_t": dc1394.VideoFrame,
    }
    ours = {
        f"sizeof({name})": ctypes.sizeof(each) for name, each in structures.items() if each is not dc1394.CameraHandle
    }
    for name, each in structures.items():
        fields = [field for field, _ in each._fields_ if not field.startswith("_")]
        ours |= {f"offsetof({name}, {field})": getattr(each, field).offset for field in fields}
    constants = {
        "CAPTURE_POLICY_POLL": dc1394.POLICY_POLL,
        "OPERATION_MODE_LEGACY": dc1394.OPERATION_LEGACY,
        "OPERATION_MODE_1394B": dc1394.OPERATION_1394B,
        "VIDEO_MODE_FORMAT7_0": dc1394.FORMAT7_0,
    }
    same = "ON OFF CAPTURE_FLAGS_DEFAULT USE_MAX_AVAIL NO_ISO_CHANNEL NO_BANDWIDTH LOG_ERROR LOG_WARNING"
    constants |= {name: getattr(dc1394, name) for name in same.split()}
    for prefix, table in (
        ("ISO_SPEED", dc1394.SPEEDS),
        ("COLOR_FILTER", dc1394.FILTERS),
        ("COLOR_CODING", dc1394.CODINGS),
    ):
        constants |= {f"{prefix}_{name}".upper(): number for name, number in table.items()}
    constants |= {f"FRAMERATE_{fps:g}".replace(".", "_"): number for number, fps in dc1394.FRAME_RATES.items()}
    ours |= {f"DC1394_{name}": number for name, number in constants.items()}
    program = "#include <stddef.h>\n#include <dc1394/dc1394.h>\n"
    program += "".join(f'_Static_assert({what} == {value}, "{what}");\n' for what, value in ours.items())
    compiled = subprocess.run(["gcc", "-fsyntax-only", "-xc", "-"], input=program, text=True, capture_output=True)
    assert (compiled.returncode, compiled.stderr) == (0, "")


def test_real_library_loads_and_says_that_it_has_no_such_camera(capfd):
    assert "FireWire" in (message := refusal(guid=1)) or "GUID" in message
    assert capfd.readouterr().err == ""


def test_missing_library_names_its_package(monkeypatch):
    monkeypatch.setattr(dc1394, "LIBRARY", "libdc1394.so.0")
    assert "libdc1394-25" in refusal()


@pytest.mark.parametrize(
    ("coding", "size"), [("rgb8", (640, 480)), ("yuv444", (160, 120)), ("yuv422", (320, 240)), ("yuv411", (640, 480))]
)
def test_colour_codings_come_out_as_full_range_bgr(stub, coding, size):
    stub.show(on_the_wire(bars(*size), coding))
    with opened(coding=coding, width=size[0], height=size[1]) as camera:
        assert error_in(camera, bars(*size)) <= 3


@pytest.mark.parametrize(("coding", "stated", "used"), [("mono8", 8, 8), ("mono16", 12, 12), ("mono16", 12, 16)])
def test_mono_comes_out_grey(stub, coding, stated, used):
    stub.depth = stated
    stub.show(on_the_wire(bars(), coding, depth=used))
    with opened(coding=coding) as camera:
        assert error_in(camera, cv2.cvtColor(cv2.cvtColor(bars(), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)) <= 1


@pytest.mark.parametrize("pattern", dc1394.FILTERS)
def test_bayer_keeps_red_and_blue_whether_the_settings_or_the_camera_give_the_pattern(stub, pattern):
    stub.show(on_the_wire(bars(), "mono8", pattern))
    with opened(bayer=pattern) as camera:
        assert error_in(camera, bars()) == 0
    stub.filter, stub.depth = dc1394.FILTERS[pattern], 10
    stub.show(on_the_wire(bars(), "raw16", pattern, 10))
    with opened(format7=0, coding="raw16") as camera:
        assert error_in(camera, bars()) == 0


def test_format7_takes_the_middle_of_the_sensor_in_the_cameras_steps_at_the_wanted_rate(stub):
    with opened(format7=0, width=805, height=9999 // 2, fps=20) as camera:
        assert camera.retrieve().shape == (776, 800, 3)
        assert (stub.left, stub.top, stub.coding) == (116, 0, dc1394.CODINGS["raw8"])
        assert stub.packet * 8000 / (776 * 800) == pytest.approx(20, abs=0.2)


@pytest.mark.parametrize(("fps", "chosen"), [(2, 7.5), (20, 15), (240, 30)])
def test_frame_rate_is_the_fastest_that_is_not_above_the_wanted_one(stub, fps, chosen):
    with opened(fps=fps):
        assert dc1394.FRAME_RATES[stub.rate] == chosen


def test_800_megabits_needs_a_1394b_camera(stub):
    assert "set camera.bus_speed to 400" in refusal(bus_speed=800)
    stub.bmode = 1
    with opened(bus_speed=800):
        assert (stub.operation, stub.speed) == (dc1394.OPERATION_1394B, 3)


def test_mode_that_the_camera_lacks_is_refused_with_those_it_has(stub):
    assert "640x480 yuv422" in refusal(width=1024, height=768)
    assert "format7: 0" in refusal(format7=3)
    assert "raw8, raw16, mono8" in refusal(format7=0, coding="rgb8")


def test_camera_is_chosen_by_guid(stub):
    stub.cameras = 0b101
    with opened(guid=GUID + 2) as camera:
        assert camera.identity == "firewire:0x00b09d0100a01a02"
    assert "0x00b09d0100a01a00, 0x00b09d0100a01a02" in refusal(guid=GUID + 1)


def test_camera_that_a_killed_process_left_sending_is_stopped_first_and_last(stub):
    stub.transmitting = 1
    with opened():
        assert stub.transmitting
    assert not stub.transmitting


@pytest.mark.parametrize(
    "function", ["camera_new", "video_set_iso_speed", "video_set_mode", "capture_setup", "capture_dequeue"]
)
def test_failure_at_any_step_is_explained_and_frees_everything(stub, function):
    stub.fail(function)
    assert "cable and power" in refusal()


def test_full_bus_and_no_bus_have_cures_of_their_own(stub):
    stub.fail("capture_setup", dc1394.NO_BANDWIDTH)
    assert "lower camera.fps" in refusal()
    stub.no_bus = 1
    assert "no FireWire port" in refusal()


def test_node_that_may_not_be_opened_is_not_taken_for_no_camera(stub, tmp_path, monkeypatch):
    stub.cameras = 0
    (tmp_path / "sys/fw1").mkdir(parents=True)
    (tmp_path / "sys/fw1/units").write_text("0x00a02d:0x000102\n")
    (tmp_path / "fw1").touch()
    monkeypatch.setattr(firewire_bus, "SYSFS", tmp_path / "sys")
    monkeypatch.setattr(firewire_bus, "DEV", tmp_path)
    monkeypatch.setattr(nodes.os, "access", lambda path, mode: False)  # root may open anything
    assert f"no permission to open {tmp_path}/fw1" in refusal()


def test_silent_camera_ends_in_an_error_and_not_a_hang(stub, monkeypatch):
    monkeypatch.setattr(firewire, "FIRST_FRAME_S", 0.1)
    stub.stalled = 1
    assert "sends no frames" in refusal()


@pytest.mark.parametrize("stamped", [True, False])
def test_frames_that_waited_in_the_ring_are_not_passed_off_as_new(stub, stamped):
    stub.no_stamps = not stamped
    with opened(coding="mono8") as camera:
        time.sleep(0.3)
        stub.show(np.full((480, 640), 200, np.uint8))
        shown_at = time.monotonic()
        while camera.grab(threading.Event()) < shown_at:
            pass
        assert (camera.retrieve() == 200).all()
