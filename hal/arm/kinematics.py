"""From joint angles to the fingertip and back, for a turning base, three joints in a plane and a rolling wrist.

Lengths are millimetres. x points ahead of the base, y to its left and z up from the surface it stands on. With every
joint at zero the upper arm stands up, and the forearm and hand point ahead. Positive pan turns to the right, and
positive lift, elbow and wrist bend down, as in the makers' model of the SO-101.
"""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .base import ELBOW, GRIPPER, LIFT, PAN, ROLL, WRIST, Joints
from .tolerances import JOINT_BULK_MM, STRAIGHTEST

DOWN = math.pi / 2


class HandPose(NamedTuple):
    """The end of the hand's axis, in the arm's own terms. Paths are straight lines in these."""

    pan: float
    reach: float  # from the pan axis
    height: float
    pitch: float  # below the horizontal
    roll: float


@dataclass(frozen=True)
class Geometry:
    pan_axis: float  # ahead of the origin
    shoulder: complex  # in the arm's plane: ahead of the pan axis, and up
    upper_arm: complex  # at zero
    forearm: complex  # at zero
    hand: float  # from the wrist to the fingertips
    jaw_at_zero: float  # the line along which the jaws close, anticlockwise from straight ahead, with the hand down
    fixed_jaw: float | None  # where its face lies on that line; None if both jaws move
    gaps: tuple[tuple[float, float], ...]  # the gripper's angle, and the gap between the fingertips
    finger: tuple[float, float]  # thickness along the jaws' line, and breadth
    range_deg: tuple[tuple[float, float], ...]
    park_deg: tuple[float, ...]

    def gap(self, angle: float) -> float:
        angles, gaps = zip(*self.gaps, strict=True)
        return float(np.interp(angle, angles, gaps))

    def gripper_angle(self, gap: float) -> float:
        angles, gaps = zip(*self.gaps, strict=True)
        return float(np.interp(gap, gaps, angles))

    def hand_at(self, joints: Joints) -> HandPose:
        end = self._chain(joints)[-1]
        return HandPose(joints[PAN], end.real, end.imag, joints[LIFT] + joints[ELBOW] + joints[WRIST], joints[ROLL])

    def tip(self, joints: Joints) -> NDArray[np.float64]:
        """Where the closed fingers meet."""
        return self._on_jaw_line(joints, self.fixed_jaw or 0.0)

    def faces(self, joints: Joints) -> NDArray[np.float64]:
        """The inner side of each fingertip."""
        gap = self.gap(joints[GRIPPER])
        first = -gap / 2 if self.fixed_jaw is None else self.fixed_jaw
        return np.array([self._on_jaw_line(joints, first), self._on_jaw_line(joints, first + gap)])

    def lowest(self, joints: Joints) -> float:
        """The height of the lowest fingertip, or of the wrist or elbow less the bulk around them."""
        elbow, wrist, _ = self._chain(joints)
        return min(float(self.faces(joints)[:, 2].min()), min(elbow.imag, wrist.imag) - JOINT_BULK_MM)

    def rise(self, joints: Joints) -> Joints:
        """How many millimetres the fingertips rise for a radian of each joint but the gripper."""
        elbow, wrist, end = self._chain(joints)
        return np.array([0, *((pivot - end).real for pivot in (self.shoulder, elbow, wrist)), 0])

    def skeleton(self, joints: Joints) -> NDArray[np.float64]:
        """The foot of the pan axis, the shoulder, the elbow, the wrist and the end of the hand's axis."""
        plane = np.array([0, self.shoulder, *self._chain(joints)])
        flat = self.pan_axis + plane.real * cmath.rect(1, -joints[PAN])
        return np.column_stack([flat.real, flat.imag, plane.imag])

    def yaw(self, joints: Joints) -> float:
        """The direction of the jaws' line on the table."""
        return float(joints[ROLL] - joints[PAN] + self.jaw_at_zero)

    def solve(self, hand: HandPose) -> tuple[float, float, float, float, float] | None:
        """The five angles, elbow up, or None if the arm is too short. Knows nothing of limits."""
        span = complex(hand.reach, hand.height) - cmath.rect(self.hand, -hand.pitch) - self.shoulder
        upper, fore, far = abs(self.upper_arm), abs(self.forearm), abs(span)
        if not abs(upper - fore) < far <= STRAIGHTEST * (upper + fore):
            return None
        rise = cmath.phase(span) + math.acos((upper**2 + far**2 - fore**2) / (2 * upper * far))
        lift = cmath.phase(self.upper_arm) - rise
        elbow = cmath.phase(self.forearm) - cmath.phase(span - cmath.rect(upper, rise)) - lift
        return hand.pan, lift, elbow, hand.pitch - lift - elbow, hand.roll

    def _chain(self, joints: Joints) -> tuple[complex, complex, complex]:
        lift, elbow, wrist = float(joints[LIFT]), float(joints[ELBOW]), float(joints[WRIST])
        at_elbow = self.shoulder + self.upper_arm * cmath.rect(1, -lift)
        at_wrist = at_elbow + self.forearm * cmath.rect(1, -lift - elbow)
        return at_elbow, at_wrist, at_wrist + cmath.rect(self.hand, -lift - elbow - wrist)

    def _on_jaw_line(self, joints: Joints, along: float) -> NDArray[np.float64]:
        hand = self.hand_at(joints)
        jaw = cmath.rect(along, hand.roll + self.jaw_at_zero)
        flat = complex(hand.reach + jaw.real * math.sin(hand.pitch), jaw.imag) * cmath.rect(1, -hand.pan)
        return np.array([self.pan_axis + flat.real, flat.imag, hand.height + jaw.real * math.cos(hand.pitch)])


# Measured on the makers' model (TheRobotStudio/SO-ARM100). The roll keeps 7 degrees from its stops, as its zero is
# known only to a few.
SO101 = Geometry(
    pan_axis=38.8353,
    shoulder=30.3992 + 116.6j,
    upper_arm=28 + 112.57j,
    forearm=134.9 + 5.2j,
    hand=166.5,
    jaw_at_zero=-0.0486795,
    fixed_jaw=-7.9,
    gaps=((-0.1745, 1.7), (0.0, 15.8), (0.3, 40.6), (0.6, 64.2), (0.9, 84.7), (1.745, 111.0)),
    finger=(12, 14),
    range_deg=((-110, 110), (-100, 100), (-96.8, 96.8), (-95, 95), (-150, 155), (-10, 100)),
    park_deg=(90, -85, 70, 70, 0, -8),
)


def lynxmotion(
    base: float, upper_arm: float, forearm: float, hand: float, widest_gap: float, wrist_rolls: bool
) -> Geometry:
    """An AL5-style arm, whose parallel jaws open sideways."""
    return Geometry(
        pan_axis=0,
        shoulder=base * 1j,
        upper_arm=upper_arm * 1j,
        forearm=forearm + 0j,
        hand=hand,
        jaw_at_zero=math.pi / 2,
        fixed_jaw=None,
        gaps=((-1.2, 0), (1.2, widest_gap)),
        finger=(8, 16),
        range_deg=((-90, 90), (-60, 80), (-70, 75), (-90, 90), (-90, 90) if wrist_rolls else (0, 0), (-68.7, 68.7)),
        park_deg=(85, -45, 70, 15, 0, -65),
    )
