"""Hands-free mode."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .robot import Robot


class HandsFree:
    def __init__(self, robot: Robot) -> None:
        self.on = False
        self._robot = robot

    def switch(self, on: bool) -> None:
        self.on = on
        self._robot.events.publish("hands_free", on=on)

    def start(self) -> None:
        pass

    def close(self) -> None:
        pass
