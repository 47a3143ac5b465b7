import pytest

from support.arms import prepared
from support.daemons import plain_daemon


@pytest.fixture
def mock():
    with plain_daemon(arm={"mock_speedup": 1000}) as daemon:
        yield daemon


@pytest.fixture
def real(bus):
    arm = {
        "driver": "feetech",
        "port": bus.path,
        "lerobot_calibration": bus.calibration,
        "speed_deg_s": 180,
        "speed_mm_s": 500,
    }
    off = {"driver": "none"}
    with plain_daemon(mock=False, arm=arm, camera={"driver": "mock"}, microphone=off, speaker=off) as daemon:
        prepared(daemon.client)
        assert bus.goals == []
        yield daemon
