"""The checks that users run on their own drivers. Each built-in driver takes them in its own folder's tests."""

import json
import threading
import time

import numpy as np
import pytest

from showtell.hal.arm.mock import MockArm
from showtell.hal.arm.settings import ArmSettings
from showtell.hal.contracts import Cable, Rig, check_driver, device
from showtell.hal.mock import World
from showtell.hal.mock.devices import MockCamera, MockSpeaker
from showtell.hal.settings import CameraSettings, SpeakerSettings
from showtell.tools.cli.main import main
from showtell.tools.launch import PrivateDaemon
from support import ROOT
from support.daemons import photo
from support.waiting import wait_until

CAMERA, SPEAKER = (MockCamera, CameraSettings()), (MockSpeaker, SpeakerSettings())
ARM = MockArm, ArmSettings(driver="mock", mock_speedup=1000)
SHARED = np.zeros((9, 9, 3), np.uint8)


@pytest.mark.parametrize(
    ("sound", "method", "fault", "saying"),
    [
        (CAMERA, "retrieve", lambda self: SHARED, "share their memory"),
        (CAMERA, "retrieve", lambda self: np.zeros((9, 9)), "a frame is float64"),
        (CAMERA, "grab", lambda self, wanted: time.time(), "time in the future"),
        (CAMERA, "grab", lambda self, wanted: time.monotonic(), "wait for the next frame"),
        (CAMERA, "check", lambda self: None, "raised no DeviceError"),
        (CAMERA, "close", lambda self: 1 / 0, "may raise only DeviceError"),
        (SPEAKER, "play", lambda self, samples, rate: None, "would hear itself"),
        (ARM, "send", lambda self, goals: None, "shoulder_pan has stalled"),
    ],
)
def test_a_broken_promise_is_found_and_named(monkeypatch, sound, method, fault, saying):
    monkeypatch.setattr(device, "NOTICED_S", 1)
    (driver, settings), world = sound, World(0)
    broken = type("Broken", (driver,), {method: fault})(settings, world)
    cable = Cable(lambda: world.unplug(settings.kind), lambda: world.plug(settings.kind))
    outcomes = check_driver(Rig(broken, settings, cable, may_move=True))
    assert any(outcome.result == "failed" and saying in outcome.detail for outcome in outcomes)


def test_a_driver_that_hangs_ends_the_checks(monkeypatch):
    monkeypatch.setattr(device, "DEADLINE_S", 0.1)
    hanging = type("Hanging", (MockSpeaker,), {"open": lambda self: time.sleep(2)})(SpeakerSettings(), World())
    assert [outcome.detail for outcome in check_driver(Rig(hanging, SpeakerSettings()))] == ["a call took over 0.1 s"]


def test_an_arm_of_ones_own_is_not_moved_without_leave(tmp_path, capsys, monkeypatch):
    (config := tmp_path / "my.yaml").write_text("arm:\n  driver: showtell.hal.arm.mock:MockArm")
    for method in ("engage", "send", "release"):
        monkeypatch.setattr(MockArm, method, None)
    assert main(["check-driver", "arm", "--config", str(config)]) == 0
    assert "skipped  it follows goals" in capsys.readouterr().out


@pytest.mark.long
def test_the_example_keeps_the_contract_and_serves_a_daemon(tmp_path, capsys, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs/examples")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT / 'docs/examples'}:{ROOT / 'tests'}")
    frame, done = tmp_path / "frame.png", threading.Event()
    camera = {"driver": "file_camera:FileCamera", "options": {"path": frame}}
    off = {"driver": "none"}

    def write():
        while not done.wait(0.05):
            (tmp_path / "next").write_bytes(photo("cup"))
            (tmp_path / "next").replace(frame)

    with PrivateDaemon(
        mock=False, engine="support.plain:ByColour", camera=camera, microphone=off, speaker=off
    ) as daemon:
        check = ["--json", "check-driver", "camera", "--config", str(daemon.config_file)]
        assert main(check) == 1 and "start what writes it" in capsys.readouterr().out
        threading.Thread(target=write).start()
        try:
            wait_until(lambda: daemon.client.status()["devices"]["camera"]["state"] == "ready")
            assert main(check) == 0 and len(json.loads(capsys.readouterr().out)["checks"]) == 6
            daemon.client.teach("cup")
            assert daemon.client.ask()["answer"]["name"] == "cup"
        finally:
            done.set()
