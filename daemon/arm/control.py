"""The arm as the rest of the daemon sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...hal.arm.link import arm_link
from ...hal.arm.settings import ArmSettings
from ...hal.device import DeviceState

if TYPE_CHECKING:
    from ..robot import Robot


class ArmControl:
    busy = False

    def __init__(self, settings: ArmSettings, robot: Robot) -> None:
        self.link = arm_link(settings, robot.world)

    def start(self) -> None:
        self.link.start()

    def close(self) -> None:
        self.link.close()

    @property
    def state(self) -> DeviceState:
        return self.link.state

    def status(self) -> dict[str, Any]:
        return {"calibrated": False, "halted": False, "moving": False}
