"""What every arm driver does."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from ..device import Device

JointName = Literal["shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper"]
NAMES: tuple[JointName, ...] = get_args(JointName)
PAN, LIFT, ELBOW, WRIST, ROLL, GRIPPER = range(len(NAMES))

type Joints = NDArray[np.float64]  # radians, in the order of NAMES; a path has one such row for each tick


@dataclass(frozen=True)
class Reading:
    joints: Joints  # where the arm is; without feedback, where it was sent
    goals: Joints  # where it is pulling towards; the same as `joints` while it is limp
    fault: str | None = None  # what a servo complains of
    volts: tuple[float, ...] = ()  # this and the next are for each joint, where the servos tell
    celsius: tuple[float, ...] = ()


class Arm(Device, Protocol):
    """Opening, reading and closing never move the arm, and never let it go. Any thread may call."""

    tick_s: float  # the time between set points
    wait_s: float  # the same by the wall clock; shorter only where time is simulated
    feels: bool  # whether readings are measured

    @staticmethod
    def geometry(settings: Any) -> Any:
        """The arm's lengths and joint ranges, as a `kinematics.Geometry`, given its `ArmSettings`."""

    @property
    def travel(self) -> tuple[Joints, Joints]:
        """The lowest and highest angles that this arm's servos allow."""

    @property
    def located(self) -> bool:
        """False while the driver cannot know where the arm is, and so must not move it."""

    def confirm_parked(self) -> None:
        """Take a person's word that the arm rests in its park pose."""

    def read(self) -> Reading: ...

    def engage(self) -> None:
        """Power the servos where they stand."""

    def send(self, goals: Joints) -> None:
        """Be there in one tick. Goals come a step at a time, so an arm whose host dies stops and holds."""

    def hold(self) -> None:
        """Stop here, keeping hold of whatever is in the gripper. A limp arm stays limp."""

    def release(self) -> None:
        """Go limp."""
