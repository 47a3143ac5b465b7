"""Measuring the joints' zeros: a person puts the limp arm in a few poses, and it tells where it thinks it is."""

from ...hal.arm.base import Joints
from ...learner.errors import Refused
from ..arm.control import ArmControl
from ..arm.zeros import POSES, Zeros


class JointMeasuring:
    """Nothing here moves the arm, or powers it."""

    def __init__(self, control: ArmControl) -> None:
        self._control = control
        self._poses: dict[int, Joints] = {}

    def record(self, pose: int) -> None:
        """The first pose begins anew."""
        with self._control.link.use() as arm:
            if not arm.feels:
                raise Refused("cannot_feel", "this arm cannot tell where it is; measure each zero_us in arm.servos")
            self._poses = {**(self._poses if pose else {}), pose: arm.read().joints}

    def finish(self) -> Zeros:
        control, poses = self._control, self._poses
        if missing := [pose for pose in range(len(POSES)) if pose not in poses]:
            raise Refused("no_pose", f"pose {missing[0]} has not been recorded; run `showtell calibrate --joints`")
        zeros = Zeros.fit([poses[pose] for pose in range(len(POSES))], control.link.require(), control.settings)
        control.calibrations.adopt_zeros(zeros)
        control.calibration_run, self._poses = None, {}
        control.announce()
        return zeros
