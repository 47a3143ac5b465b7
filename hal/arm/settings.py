"""The config's `arm:` section."""

import json
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from ..drivers import DRIVERS, NONE, find_driver
from ..settings import DeviceSettings, Section
from .base import NAMES, JointName, Joints
from .kinematics import SO101, Geometry
from .limits import Limits


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("give the lower end first")
    return span


Number = Annotated[float, Field(ge=-2000, le=2000)]
Length = Annotated[float, Field(ge=10, le=1000)]
Span = Annotated[tuple[Number, Number], AfterValidator(_ordered)]


class Lengths(Section):
    """A Lynxmotion-style arm, in millimetres. The defaults are an AL5D's."""

    base: Length = 68
    upper_arm: Length = 146.05
    forearm: Length = 187.325
    hand: Length = 100
    widest_gap: Length = 32


class Servo(Section):
    channel: int = Field(ge=0, le=31)
    zero_us: float = Field(ge=500, le=2500)
    us_per_deg: float = Field(ge=-30, le=30)  # negative where a longer pulse turns the joint backwards

    @model_validator(mode="after")
    def _turns(self) -> Self:
        if abs(self.us_per_deg) < 2:
            raise ValueError("us_per_deg is too near 0; most servos take about 11.1, or -11.1")
        return self


class ArmSettings(DeviceSettings):
    kind = "arm"
    driver: str = NONE
    port: str | None = None
    baud: int | None = Field(None, ge=2400, le=1_000_000)
    lerobot_calibration: Path | None = None
    trim_deg: dict[JointName, Annotated[float, Field(ge=-20, le=20)]] = Field(default_factory=dict)
    servos: dict[JointName, Servo] = Field(default_factory=dict)
    lengths_mm: Lengths = Lengths()

    limits_deg: dict[JointName, Span] = Field(default_factory=dict)
    speed_deg_s: float = Field(70, ge=5, le=180)
    speed_mm_s: float = Field(200, ge=10, le=500)
    workspace_x_mm: Span = (-100, 400)
    workspace_y_mm: Span = (-350, 350)
    table_mm: float = Field(0, ge=-200, le=200)
    clearance_mm: float = Field(80, ge=30, le=250)
    grasp_mm: float = Field(8, ge=6, le=25)
    grip_percent: float = Field(20, ge=5, le=50)  # of the servo's torque; more squeezes round things out of the jaws
    park_deg: dict[JointName, Number] = Field(default_factory=dict)
    drop_mm: tuple[Number, Number] | None = None

    min_confidence: float = Field(0.8, ge=0.5, le=1)
    calibration_x_mm: Span = (175, 285)
    calibration_y_mm: Span = (-85, 85)
    max_calibration_error_mm: float = Field(5, gt=0, le=15)
    mock_speedup: float = Field(6, ge=1, le=1000)

    @cached_property
    def geometry(self) -> Geometry:
        driver: Any = None if self.driver == NONE else find_driver(self.kind, self.driver)
        return driver.geometry(self) if driver else SO101

    @property
    def identity(self) -> str:
        """Changes with whatever changes where the fingertip goes, and so spoils a camera calibration."""
        own = set() if self.driver in (*DRIVERS[self.kind], NONE) else {"options"}
        return json.dumps(self.model_dump(include={"driver", "trim_deg", "servos", "lengths_mm", *own}), sort_keys=True)

    def require_port(self) -> None:
        if not self.port:
            raise ValueError("port is not set; `showtell doctor` lists the ports that it finds")

    @property
    def park(self) -> Joints:
        usual = self.geometry.park_deg
        return np.radians([self.park_deg.get(name, angle) for name, angle in zip(NAMES, usual, strict=True)])

    @property
    def limits(self) -> Limits:
        """The config can narrow a joint's range, and never widen it."""
        low, high = np.radians(self.geometry.range_deg).T
        asked = np.radians([self.limits_deg.get(name, (-360, 360)) for name in NAMES]).T
        workspace = (self.workspace_x_mm, self.workspace_y_mm)
        speed = np.radians(self.speed_deg_s)
        return Limits(self.geometry, low, high, speed, self.speed_mm_s, workspace, self.table_mm).within(*asked)

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if breach := self.limits.breach(self.park):
            raise ValueError(f"in the park pose {breach}; change park_deg or the limits")
        return self
