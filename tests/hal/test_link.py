import pytest

from showtell.hal.device import DeviceError, Link
from showtell.hal.links import camera_link, microphone_link, speaker_link
from showtell.hal.mock import World
from showtell.hal.settings import CameraSettings, MicrophoneSettings, SpeakerSettings
from support.links import becomes, running
from support.waiting import wait_until

KINDS = [(camera_link, CameraSettings), (microphone_link, MicrophoneSettings), (speaker_link, SpeakerSettings)]


class Faulty:
    def __init__(self, *faults):
        self.faults = list(faults)
        self.calls = []

    def open(self):
        self.calls.append("open")
        if self.faults:
            raise self.faults.pop(0)

    def check(self):
        self.calls.append("check")

    def close(self):
        self.calls.append("close")


@pytest.mark.parametrize(("make", "settings"), KINDS)
def test_default_is_a_real_driver_and_none_says_how_to_choose_one(make, settings):
    assert settings().driver not in ("mock", "none")
    with running(make(settings(driver="none"), World()), "off") as link, pytest.raises(DeviceError) as caught:
        link.require()
    assert f"set {link.kind}.driver" in caught.value.cure


def test_fault_in_a_driver_is_reported_and_does_not_end_the_reconnecting():
    link, causes = Link("camera", "faulty", Faulty(KeyError(7))), []
    link.on_change = lambda state: causes.append(state.cause)
    with running(link):
        wait_until(lambda: len(causes) == 2)
    assert causes == ["the driver failed (KeyError(7))", None]


def test_failure_in_use_closes_and_reopens_the_device():
    device = Faulty()
    with running(Link("speaker", "faulty", device)) as link:
        with pytest.raises(DeviceError, match=r"^speaker: it broke; mend it$"), link.use():
            raise DeviceError("it broke", "mend it")
        becomes(link, "ready")
    assert [call for call in device.calls if call != "check"] == ["open", "close", "open", "close"]
