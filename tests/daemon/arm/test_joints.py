"""Measuring the joints' zeros, and what `doctor` says of the servos."""

import json
import subprocess
import sys

import numpy as np
import pytest

from showtell.daemon.arm.zeros import Zeros
from showtell.hal.arm.kinematics import SO101
from showtell.hal.arm.mock import MockArm
from showtell.hal.arm.settings import ArmSettings
from showtell.hal.mock import World
from showtell.learner.errors import Refused
from support.arms import POINTS, TOUCHES, touching
from support.daemons import refused, showtell
from support.feetech import REST, TEMPERATURE, VOLTAGE

ZEROS = np.radians([3, -5, 6, -4, 130, 0])


def fit(poses):
    settings = ArmSettings(driver="mock")
    return Zeros.fit(poses, MockArm(settings, World()), settings)


@pytest.mark.parametrize("seed", range(10))
def test_zeros_that_are_fitted_to_rough_poses_keep_the_fingertips_at_their_height(seed):
    rng = np.random.default_rng(seed)
    zeros = np.radians([*rng.uniform(-6, 6, 4), rng.uniform(-180, 180), 0])
    poses = [touching(*(touch + rng.uniform(-1, 1, 2) * (10, 6)), rng.normal(0, 0.5)) for touch in TOUCHES]
    error = np.radians(fit([pose - zeros for pose in poses]).degrees) - zeros
    assert np.abs(np.degrees(error)).max() < 2.5
    assert abs(SO101.tip(touching(200, 0) + error)[2]) < 1.5


@pytest.mark.parametrize(
    ("poses", "why"),
    [
        ([touching(200 + more, 0) for more in range(6)], "too alike"),
        ([touching(*touch, 25 * (number == 4)) for number, touch in enumerate(TOUCHES)], "miss one flat table"),
    ],
)
def test_careless_poses_are_refused(poses, why):
    with pytest.raises(Refused, match=why):
        fit(poses)


def test_the_guided_calibration_measures_the_zeros_before_any_move_and_says_what_it_found(real, bus):
    with refused("joints_unmeasured"):
        real.client.post("/v1/calibrate/start")
    command = [sys.executable, "-m", "showtell.tools.cli", "--socket", real.socket, "calibrate"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as guide:
        for pose in (REST, *(touching(*touch) - ZEROS for touch in TOUCHES), REST):
            said = b""
            while not said.endswith(b"Enter. "):
                said += (more := guide.stderr.read(4096))
                assert more, said
            bus.put(pose)
            guide.stdin.write(b"\n")
        guide.communicate()
    assert b"Corrections in degrees: shoulder_pan +3.0, shoulder_lift -" in said and bus.goals == []
    real.kill()
    real.start()
    found = real.client.status()["arm"]["zeros_deg"]
    assert list(found.values()) == pytest.approx(np.degrees(ZEROS[:5]), abs=0.6)


def test_points_with_mirrored_axes_are_refused(mock):
    for mirror in (lambda x, y: (x, -y), lambda x, y: (y, x)):
        with refused("mirrored", "y to its left"):
            mock.client.post("/v1/calibrate", points=[{**point, "mm": mirror(*point["mm"])} for point in POINTS])
    assert mock.client.status()["arm"]["drop"] is None
    mock.client.post("/v1/calibrate", points=POINTS)
    assert mock.client.status()["arm"]["drop"] == list(POINTS[0]["at"])


@pytest.mark.long
def test_doctor_reports_a_low_voltage_a_hot_servo_and_a_bad_file_with_no_arm(real, bus):
    def complaints(findings):
        return {each["check"]: each["detail"] for each in findings if not each["ok"]}

    assert complaints(real.client.post("/v1/checkup")["findings"]) == {}
    bus.memory[3][TEMPERATURE] = 61
    assert "elbow_flex is hot" in complaints(real.client.post("/v1/checkup")["findings"])["servos"]
    bus.memory[2][VOLTAGE] = 44
    assert "shoulder_lift has a low voltage" in complaints(real.client.post("/v1/checkup")["findings"])["servos"]

    real.stop()
    bus.unplug()
    entries = json.loads(bus.calibration.read_text())
    entries["elbow_flex"] |= {"range_min": 2, "range_max": 4090}
    bus.calibration.write_text(json.dumps(entries))
    findings = json.loads(showtell(real, "--json", "doctor", "--config", real.config_file).stdout)["findings"]
    assert "elbow_flex has a range of 359" in complaints(findings)["arm file"]
