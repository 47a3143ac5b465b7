"""Poses over the table, and smooth paths between them that rise before they travel."""

import cmath
import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from .base import ELBOW, GRIPPER, LIFT, ROLL, WRIST, Joints
from .kinematics import DOWN, HandPose
from .limits import Limits, OutOfReach
from .tolerances import (
    FOLDED,
    FROM_BASE_MM,
    KEPT_CLEARANCE,
    LANDING_MM,
    LANDING_MM_S,
    RAMP_S,
    UNFOLD_LEAD,
    UNFOLD_RAD_S,
    YAW_SLACK,
)

SAMPLES = 24  # solved poses along one straight leg
PITCH_STEP = math.radians(3)


@dataclass(frozen=True)
class Paths:
    limits: Limits
    clearance_mm: float  # above the table
    tick_s: float

    def pose(self, x: float, y: float, above_mm: float, gap_mm: float, yaw: float | None, max_tilt: float) -> Joints:
        """The tip over (x, y) with the lowest finger at a height, and the hand as near as it can be to vertical."""
        geometry, low, high = self.limits.geometry, self.limits.low, self.limits.high
        gripper = float(np.clip(geometry.gripper_angle(gap_mm), low[GRIPPER], high[GRIPPER]))
        height = self.limits.table_mm + above_mm
        axis = complex(x - geometry.pan_axis, y)
        # The fingers are a little off the hand's axis, by an amount that depends on the pose.
        aim = height
        for _ in range(4):
            pan = -cmath.phase(axis)
            roll = 0.0 if yaw is None else math.remainder(yaw + pan - geometry.jaw_at_zero, math.tau)
            allowed = float(np.clip(roll, low[ROLL], high[ROLL]))
            if (found := self._nearest(HandPose(pan, abs(axis), aim, DOWN, allowed), gripper, max_tilt)) is None:
                raise OutOfReach("it is too far from the arm's base, or too near")
            joints = found
            axis += complex(x, y) - complex(*geometry.tip(joints)[:2])
            aim += height - geometry.faces(joints)[:, 2].min()
        if yaw is not None and abs(allowed - roll) > YAW_SLACK:
            raise OutOfReach("the wrist cannot turn the jaws that way")
        if breach := self.limits.breach(joints):
            raise OutOfReach(breach)
        return joints

    def raised(self, joints: Joints) -> Joints:
        """Straight above a pose with the fingers clear, or the pose itself if they are."""
        geometry = self.limits.geometry
        for _ in range(4):
            short = self.limits.table_mm + self.clearance_mm - geometry.faces(joints)[:, 2].min()
            if short < 0.5:
                break
            hand = geometry.hand_at(joints)
            above = self._nearest(hand._replace(height=hand.height + short), joints[GRIPPER], DOWN)
            if above is None:
                raise OutOfReach("the arm cannot rise to its clearance there")
            joints = above
        return joints

    def travel(self, start: Joints, end: Joints) -> Joints:
        """Up, across and down. The gripper changes only on the way across. A folded arm unfolds first."""
        if self._cramped(start):
            unfolding = self._unfold(start)
            return np.vstack([unfolding, self._over(unfolding[-1], end)])
        return self._over(start, end)

    def straight(self, start: Joints, end: Joints) -> Joints:
        """One leg, from rest to rest. Its first row is `start` and its last is `end`."""
        geometry = self.limits.geometry
        shares = np.linspace(0, 1, SAMPLES)[:, None]
        poses = start + shares * (end - start)
        first, last = np.array(geometry.hand_at(start)), np.array(geometry.hand_at(end))
        for row in range(1, SAMPLES - 1):
            solved = self._nearest(HandPose(*(first + shares[row] * (last - first))), poses[row, GRIPPER], DOWN)
            if solved is not None:  # else the joints turn evenly, and the limits judge the result
                poses[row] = solved
        return self._timed(self.limits.clip(poses))

    def slowly(self, start: Joints, end: Joints) -> Joints:
        """One leg, near the table."""
        slow = replace(self.limits, speed_mm_s=min(self.limits.speed_mm_s, LANDING_MM_S))
        return replace(self, limits=slow).straight(start, end)

    def jaws(self, start: Joints, angle: float) -> Joints:
        """Only the gripper turns, wherever the arm is."""
        angle = float(np.clip(angle, self.limits.low[GRIPPER], self.limits.high[GRIPPER]))
        return self._timed(np.array([start, np.r_[start[:GRIPPER], angle]]))

    def _over(self, start: Joints, end: Joints) -> Joints:
        first, second = self.raised(start), self.raised(end)
        across = self.straight(first, second)
        lowest = min(self.limits.geometry.lowest(joints) for joints in across)
        if lowest < self.limits.table_mm + KEPT_CLEARANCE * self.clearance_mm:
            raise OutOfReach("the arm cannot keep its clearance on the way")
        return np.vstack([self.straight(start, first), across, self._down(second, end)])

    def _down(self, start: Joints, end: Joints) -> Joints:
        """Near the table it comes to rest, and goes on slowly."""
        above = replace(self, clearance_mm=min(self.clearance_mm, LANDING_MM)).raised(end)
        return np.vstack([self.straight(start, above), self.slowly(above, end)])

    def _cramped(self, joints: Joints) -> bool:
        """Whether it is folded up or past a limit, where the hand cannot be taken along a straight line."""
        geometry = self.limits.geometry
        park = np.radians(geometry.park_deg)
        folded = joints[LIFT] < park[LIFT] - FOLDED and joints[ELBOW] > park[ELBOW] + FOLDED
        outside = np.abs(self.limits.clip(joints) - joints).max() > 1e-9
        return bool(folded or outside or geometry.hand_at(joints).reach < FROM_BASE_MM)

    def _unfold(self, start: Joints) -> Joints:
        """Slowly, joint by joint, by the first way on which the hand does not sink. The base turns last."""
        limits, plane = self.limits, slice(LIFT, WRIST + 1)
        slow = replace(self, limits=replace(limits, speed_rad_s=min(limits.speed_rad_s, UNFOLD_RAD_S)))
        floor = min(limits.geometry.lowest(start), limits.table_mm + self.clearance_mm / 2) - 0.5
        inside, park = limits.clip(start), limits.clip(np.radians(limits.geometry.park_deg))
        for shape in (inside, park):
            risen, end = start.copy(), inside.copy()
            risen[plane] = end[plane] = shape[plane]
            if self._cramped(end) or limits.breach(end):
                continue
            for first in (None, ELBOW, LIFT, WRIST) if shape is inside else (ELBOW, LIFT, WRIST, None):
                led = start.copy()
                if first is not None:
                    led[first] = max(start[first] - UNFOLD_LEAD, min(start[first], limits.low[first]))
                legs = pairwise((start, led, risen, end))
                path = np.vstack([slow._timed(np.linspace(*leg, SAMPLES)) for leg in legs])
                with suppress(OutOfReach):
                    limits.check(path, self.tick_s)
                    if min(map(limits.geometry.lowest, path)) >= floor:
                        return path
        raise OutOfReach("the arm cannot unfold from where it lies; release it, and lift its hand clear of the table")

    def _timed(self, poses: Joints) -> Joints:
        due = np.r_[0, np.cumsum(self.limits.ticks(poses, self.tick_s))] * 1.05
        if due[-1] < 1e-6:
            return poses[-1:]
        # Full speed, blurred by a bell, gathers and loses speed with no jolt.
        bell = np.hanning(max(3, round(RAMP_S / self.tick_s)))
        progress = np.cumsum(np.convolve(np.ones(math.ceil(due[-1])), bell))
        return np.column_stack([np.interp(progress * due[-1] / progress[-1], due, angles) for angles in poses.T])

    def _nearest(self, hand: HandPose, gripper: float, max_change: float) -> Joints | None:
        """The pose whose pitch is nearest the one asked for, among those that the joints allow."""

        def solve(change: float) -> tuple[float, ...] | None:
            angles = self.limits.geometry.solve(hand._replace(pitch=hand.pitch + change))
            fits = angles and all(low[i] - 1e-9 <= angles[i] <= high[i] + 1e-9 for i in range(LIFT, WRIST + 1))
            return angles if fits else None

        low, high = self.limits.low.tolist(), self.limits.high.tolist()
        steps = range(int(max_change / PITCH_STEP + 1e-6) + 1)
        good = next((change for n in steps for change in (-n * PITCH_STEP, n * PITCH_STEP) if solve(change)), None)
        if good is None:
            return None
        bad = good - math.copysign(PITCH_STEP, good)
        for _ in range(10 if good else 0):
            middle = (good + bad) / 2
            good, bad = (middle, bad) if solve(middle) else (good, middle)
        return np.array([*(solve(good) or ()), gripper])
