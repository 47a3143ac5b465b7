"""Calibrating the mock arm, with the person's part played for them."""

from ...hal.arm.mock import MockArm
from ...learner.errors import Refused
from .calibration import Calibration
from .errand import Errand
from .guide import SPOTS


def rehearse(errand: Errand) -> Calibration:
    arm, guide = errand.control.link.require(), errand.control.guide
    if not isinstance(arm, MockArm):
        raise Refused("not_mock", "a real arm needs a person to place the marker; run `showtell calibrate`")
    errand.still_views()
    errand.still_s = 0  # the marker is laid by no hand
    arm.clear_table()
    try:
        guide.start(errand)
        for spot in range(SPOTS):
            guide.show(errand, spot)
            arm.put_marker_under_tip()
            guide.mark(errand, None)
        return guide.finish(None)
    finally:
        guide.cancel()
        arm.restore_table()
