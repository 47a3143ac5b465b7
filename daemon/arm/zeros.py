"""Each joint's true zero, from poses in which a person rests the limp arm's fingertips on the table."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field
from scipy.optimize import least_squares

from ...hal.arm.base import GRIPPER, LIFT, NAMES, PAN, ROLL, WRIST, Arm, Joints
from ...hal.arm.settings import ArmSettings
from ...hal.arm.tolerances import FINGERTIP_MM, MOST_ZERO, SHORTEST_LEVER_MM, TOUCH_MM
from ...learner.errors import Refused

POSES = (
    "Point the arm straight ahead of its base, and the hand straight down. Turn the wrist until the jaws are in line "
    "with the arm, and the moving jaw is the one further from the base. Shut the jaws, and rest their tips on the "
    "table, about 20 cm from the base",
    "With the hand straight down, rest the tips on the table about 10 cm from the base",
    "With the hand straight down, rest the tips on the table as far out as they go",
    "Lean the hand outwards, about halfway to flat, and rest the tips on the table about 20 cm from the base",
    "With the hand leaning as before, rest the tips on the table about 28 cm from the base",
    "With the hand leaning as before, rest the tips on the table as far out as they go",
)
AGAIN = "run `showtell calibrate --joints` again"
BENDING = slice(LIFT, WRIST + 1)


class Zeros(BaseModel):
    degrees: list[float] = Field(min_length=len(NAMES), max_length=len(NAMES))  # to add to the driver's angles
    error_mm: float  # by which the fingertips then miss the table
    arm: str

    @classmethod
    def fit(cls, poses: Sequence[Joints], arm: Arm, settings: ArmSettings) -> Zeros:
        """The first pose gives the base and the wrist's roll, and the table's flatness gives the three between."""
        geometry, zeros = settings.geometry, np.zeros(len(NAMES))
        zeros[PAN] = -poses[0][PAN]
        zeros[ROLL] = math.remainder(-geometry.jaw_at_zero - poses[0][ROLL], math.tau)

        def heights(bending: Joints) -> list[float]:
            zeros[BENDING] = bending
            edges = [FINGERTIP_MM * abs(math.cos(geometry.hand_at(pose + zeros).pitch)) for pose in poses]
            return [geometry.tip(pose + zeros)[2] - e - settings.table_mm for pose, e in zip(poses, edges, strict=True)]

        found = least_squares(heights, np.zeros(3))
        misses = np.abs(heights(found.x))
        error = math.sqrt((misses**2).sum() / (len(poses) - 3))
        if np.linalg.svd(found.jac)[1][-1] < SHORTEST_LEVER_MM:
            cure = f"{AGAIN}, going both near and far, and leaning the hand well over"
            raise Refused("poor_fit", f"the poses are too alike to tell the joints apart; {cure}")
        if error > TOUCH_MM:
            cure = f"check arm.table_mm, and {AGAIN} with the tips resting lightly on the table"
            raise Refused("poor_fit", f"the fingertips miss one flat table by {error:.1f} mm; {cure}")
        if abs(zeros[worst := int(np.abs(zeros[:ROLL]).argmax())]) > MOST_ZERO:
            cure = f"check arm.table_mm and the servos' own calibration, and {AGAIN}"
            raise Refused("poor_fit", f"{NAMES[worst]} seems {math.degrees(zeros[worst]):.0f} degrees off; {cure}")
        return cls(degrees=np.degrees(zeros).round(2).tolist(), error_mm=error, arm=_identity(arm, settings))

    @property
    def by_name(self) -> dict[str, float]:
        return {name: round(angle, 1) for name, angle in zip(NAMES[:GRIPPER], self.degrees, strict=False)}

    def suits(self, arm: Arm, settings: ArmSettings) -> bool:
        return self.arm == _identity(arm, settings)


def _identity(arm: Arm, settings: ArmSettings) -> str:
    """Calibrating the servos anew changes their travel, and moves every zero."""
    return f"{settings.identity} {np.degrees(arm.travel).round(2).tolist()}"
