import pytest

from showtell.hal.camera import firewire, v4l2
from support.firewire import Stub
from support.pulse import Pulse
from support.video import VideoNodes


@pytest.fixture
def stub(tmp_path, monkeypatch):
    monkeypatch.setattr(firewire, "SETTLE_S", 0)
    stub = Stub(tmp_path, monkeypatch)
    yield stub
    assert (stub.breaches, stub.held) == (0, 0), "the driver broke the library's rules, or did not free something"


@pytest.fixture
def nodes(tmp_path, monkeypatch):
    monkeypatch.setattr(v4l2, "SETTLE_S", 0)
    return VideoNodes(tmp_path, monkeypatch)


@pytest.fixture
def pulse(monkeypatch):
    with Pulse.running(monkeypatch) as pulse:
        yield pulse
