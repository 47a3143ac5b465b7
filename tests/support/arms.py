"""Calibrating a daemon that looks at the mock table."""

from showtell.hal.arm.mock import spot

from .waiting import wait_until

PIXELS = [(x, y) for x in (110, 320, 530) for y in (100, 240, 380)]
POINTS = [{"at": at, "mm": (spot(*at).real, spot(*at).imag)} for at in PIXELS]


def calibrated(robot):
    wait_until(lambda: robot.status()["devices"]["arm"]["state"] == "ready")
    robot.post("/v1/calibrate", points=POINTS)
    return robot


def places(robot):
    return [thing["at"] for thing in robot.get("/v1/mock")["things"]]
