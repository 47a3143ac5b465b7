"""Where the arm may go and how fast. No setting switches these off."""

import math
from dataclasses import dataclass, replace

import numpy as np

from .base import NAMES, Joints
from .kinematics import Geometry
from .tolerances import ABOVE_TABLE_MM, FROM_BASE_MM

TRESPASSES = ("would touch the table", "would leave the workspace", "would touch the arm's base")


class OutOfReach(Exception):
    """Says why."""


@dataclass(frozen=True, eq=False)
class Limits:
    geometry: Geometry
    low: Joints
    high: Joints
    speed_rad_s: float
    speed_mm_s: float
    workspace_mm: tuple[tuple[float, float], tuple[float, float]]
    table_mm: float

    def within(self, low: Joints, high: Joints) -> Limits:
        return replace(self, low=np.maximum(self.low, low), high=np.minimum(self.high, high))

    def including(self, joints: Joints) -> Limits:
        return replace(self, low=np.fmin(self.low, joints), high=np.fmax(self.high, joints))

    def clip(self, joints: Joints) -> Joints:
        return np.clip(joints, self.low, self.high)

    def trespass(self, joints: Joints) -> tuple[float, float, float]:
        """How many millimetres the arm is past each of TRESPASSES."""
        x, y, _ = self.geometry.tip(joints)
        (back, front), (right, left) = self.workspace_mm
        return (
            max(0.0, self.table_mm + ABOVE_TABLE_MM - self.geometry.lowest(joints)),
            max(0.0, back - x, x - front, right - y, y - left),
            max(0.0, FROM_BASE_MM - self.geometry.hand_at(joints).reach),
        )

    def breach(self, joints: Joints, excused: tuple[float, ...] = (0, 0, 0)) -> str | None:
        """The limit that a pose breaks, if any."""
        for name, angle, low, high in zip(NAMES, joints, self.low, self.high, strict=True):
            if not low - 1e-9 <= angle <= high + 1e-9:  # also true of NaN
                allowed = f"{math.degrees(low):.0f} to {math.degrees(high):.0f}"
                return f"{name} would be at {math.degrees(angle):.0f} degrees, outside {allowed}"
        for what, depth, excuse in zip(TRESPASSES, self.trespass(joints), excused, strict=True):
            if depth > excuse:
                return f"the hand {what}"
        return None

    def ticks(self, path: Joints, tick_s: float) -> Joints:
        """The fewest ticks that each step of a path may take."""
        turned = np.abs(np.diff(path, axis=0)).max(axis=1)
        moved = np.linalg.norm(np.diff([self.geometry.tip(joints) for joints in path], axis=0), axis=1)
        return np.maximum(turned / self.speed_rad_s, moved / self.speed_mm_s) / tick_s

    def check(self, path: Joints, tick_s: float) -> None:
        """An arm found out of bounds, such as one that lies on the table, may come back but go no further out."""
        excused = tuple(depth and depth + 0.5 for depth in self.trespass(path[0]))
        widened = self.including(path[0])
        for joints in path:
            if breach := widened.breach(joints, excused):
                raise OutOfReach(breach)
        if len(path) > 1 and self.ticks(path, tick_s).max() > 1:
            raise OutOfReach("the move would be too fast")
