import os

import pytest
from hypothesis import HealthCheck, settings

from showtell.learner.encoders.models import Models
from showtell.learner.memory import Setup
from support import DATA
from support.daemons import plain_daemon, private_daemon
from support.feetech import FakeFeetech

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real photographs and recordings, which is not part of the project."""
    if not DATA.is_dir():
        reason = f"no measurement data in {DATA}; set SHOWTELL_DATA"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return DATA


@pytest.fixture(scope="session")
def models():
    return Models()


@pytest.fixture(scope="session")
def setup(models):
    return Setup(models)


@pytest.fixture
def daemon():
    """A real daemon on mocks, of this test's own."""
    with private_daemon() as started:
        yield started
        assert "Traceback" not in started.log(), started.log()


@pytest.fixture
def plain():
    """The same, with an engine that costs nothing."""
    with plain_daemon() as started:
        yield started
        assert "Traceback" not in started.log(), started.log()


@pytest.fixture
def robot(daemon):
    return daemon.client


@pytest.fixture
def bus(tmp_path):
    fake = FakeFeetech(tmp_path)
    yield fake
    fake.unplug()
