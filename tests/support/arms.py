"""Calibrating a daemon that looks at the mock table."""

import numpy as np

from showtell.hal.arm.kinematics import DOWN, SO101, HandPose
from showtell.hal.arm.mock import spot
from showtell.hal.arm.tolerances import FINGERTIP_MM

from .waiting import wait_until

PIXELS = [(x, y) for x in (110, 320, 530) for y in (100, 240, 380)]
POINTS = [{"at": at, "mm": (spot(*at).real, spot(*at).imag)} for at in PIXELS]
TOUCHES = (200, 0), (110, 0), (245, 0), (210, 45), (290, 45), (345, 45)  # reach and lean, as `calibrate` asks


def calibrated(robot):
    wait_until(lambda: robot.status()["devices"]["arm"]["state"] == "ready")
    robot.post("/v1/calibrate", points=POINTS)
    return robot


def places(robot):
    return [thing["at"] for thing in robot.get("/v1/mock")["things"]]


def prepared(robot):
    calibrated(robot).mock("place", thing="stapler", at=(220, 240), angle=20)
    robot.teach("stapler")
    return robot


def touching(reach_mm, lean_deg, above_mm=0):
    """The joints of an SO-101 that points ahead, with its shut fingers resting on the table."""
    lean, height = np.radians(lean_deg), 0
    for _ in range(2):
        joints = np.r_[SO101.solve(HandPose(0, reach_mm, height, DOWN - lean, -SO101.jaw_at_zero)), -0.17]
        height += above_mm + FINGERTIP_MM * abs(np.sin(lean)) - SO101.tip(joints)[2]
    return joints
