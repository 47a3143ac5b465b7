"""From the config's `arm:` section to a link."""

from ..device import Link
from ..mock import World
from .base import Arm
from .feetech import FeetechArm
from .mock import MockArm
from .settings import ArmSettings
from .ssc32 import Ssc32Arm


def arm_link(settings: ArmSettings, world: World) -> Link[Arm]:
    arm: Arm | None = None
    if settings.driver == "feetech":
        arm = FeetechArm(settings)
    elif settings.driver == "ssc32":
        arm = Ssc32Arm(settings)
    elif settings.driver == "mock":
        arm = MockArm(settings, world)
    return Link("arm", settings.driver, arm)
