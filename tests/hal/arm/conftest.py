from contextlib import closing

import pytest

from showtell.hal.arm.feetech import FeetechArm
from showtell.hal.arm.ssc32 import Ssc32Arm
from support.ssc32 import FakeSsc32


@pytest.fixture
def controller(tmp_path):
    fake = FakeSsc32(tmp_path)
    yield fake
    fake.unplug()


@pytest.fixture
def so101(bus):
    with closing(FeetechArm(bus.settings())) as arm:
        arm.open()
        yield arm


@pytest.fixture
def al5d(controller):
    with closing(Ssc32Arm(controller.settings())) as arm:
        arm.open()
        yield arm
