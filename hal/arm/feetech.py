"""An SO-100 or SO-101: six Feetech STS3215 servos on one bus. Nothing is ever written to their EEPROM."""

import math
import threading
from pathlib import Path

import numpy as np

from ..device import DeviceError
from . import feetech_bus as bus
from .base import GRIPPER, NAMES, Joints, Reading
from .kinematics import SO101, Geometry
from .lerobot import CURE, ServoRange, read_ranges
from .settings import ArmSettings
from .wire import Wire

RADIANS_PER_STEP = math.tau / 4096
OVERLOAD = 0x20
STATE = bus.TORQUE, bus.GOAL, bus.POSITION, bus.VOLTAGE, bus.TEMPERATURE, bus.STATUS
COMPLAINTS = {
    0x01: "a wrong voltage",
    0x02: "a failed angle sensor",
    0x04: "overheating",
    0x08: "too much current",
    OVERLOAD: "an overload",
}


class FeetechArm:
    tick_s = wait_s = 0.02
    feels = located = True

    def __init__(self, settings: ArmSettings) -> None:
        self._settings = settings
        self._wire = Wire(str(settings.port), settings.baud or bus.BAUD)
        self._lock = threading.RLock()
        self._ids = list(range(1, len(NAMES) + 1))
        self._zero = np.zeros(len(NAMES))  # in steps
        self.travel = (self._zero, self._zero)

    @staticmethod
    def geometry(settings: ArmSettings) -> Geometry:
        return SO101

    @staticmethod
    def check_settings(settings: ArmSettings) -> None:
        settings.require_port()
        if settings.lerobot_calibration is None:
            raise ValueError("lerobot_calibration is not set; name the JSON file that `lerobot-calibrate` wrote")

    def open(self) -> None:
        ranges = read_ranges(Path(str(self._settings.lerobot_calibration)))
        with self._lock:
            self._ids = [servo.id for servo in ranges]
            self._wire.open()
            self._verify(ranges)
            low, high = np.array([(servo.range_min, servo.range_max) for servo in ranges], float).T
            zero = (low + high) / 2
            # LeRobot's range for the gripper starts where it is shut.
            zero[GRIPPER] = low[GRIPPER] - self._settings.geometry.gaps[0][0] / RADIANS_PER_STEP
            trim = np.radians([self._settings.trim_deg.get(name, 0) for name in NAMES])
            self._zero = zero - trim / RADIANS_PER_STEP
            self.travel = (self._angles(low), self._angles(high))

    def check(self) -> None:
        self.read()

    def close(self) -> None:
        with self._lock:
            self._wire.close()

    def confirm_parked(self) -> None:
        """These servos know where they are."""

    def read(self) -> Reading:
        servos = self._state()
        goals = [servo[bus.GOAL if servo[bus.TORQUE] else bus.POSITION] for servo in servos]
        # A gripper that holds something for a while reports an overload, and eases its grip by itself.
        servos[GRIPPER][bus.STATUS] &= ~OVERLOAD
        complaints = [
            f"{name} reports {complaint}"
            for name, servo in zip(NAMES, servos, strict=True)
            for bit, complaint in COMPLAINTS.items()
            if servo[bus.STATUS] & bit
        ]
        positions = np.array([servo[bus.POSITION] for servo in servos])
        return Reading(
            self._angles(positions),
            self._angles(np.array(goals)),
            ", ".join(complaints) or None,
            tuple(servo[bus.VOLTAGE] / 10 for servo in servos),
            tuple(servo[bus.TEMPERATURE] for servo in servos),
        )

    def engage(self) -> None:
        # The servos' own cap, a little above ours, also slows a joint that something has held back.
        speed = round(1.5 * math.radians(self._settings.speed_deg_s) / RADIANS_PER_STEP)
        with self._lock:
            servos = dict(zip(self._ids, self._state(), strict=True))
            self._set(bus.GOAL_SPEED, dict.fromkeys(self._ids, speed))
            self._set(bus.TORQUE_LIMIT, {self._ids[GRIPPER]: round(10 * self._settings.grip_percent)})
            if limp := {id_: servo[bus.POSITION] for id_, servo in servos.items() if not servo[bus.TORQUE]}:
                self._set(bus.GOAL, limp)  # first, or each would jump to its old goal
                self._set(bus.TORQUE, dict.fromkeys(limp, 1))

    def send(self, goals: Joints) -> None:
        steps = np.rint(self._zero + np.clip(goals, *self.travel) / RADIANS_PER_STEP).astype(int).tolist()
        with self._lock:
            bus.write(self._wire, bus.GOAL, dict(zip(self._ids, steps, strict=True)))

    def hold(self) -> None:
        with self._lock:
            joints = zip(self._ids[:GRIPPER], self._state(), strict=False)
            if powered := {id_: servo[bus.POSITION] for id_, servo in joints if servo[bus.TORQUE]}:
                self._set(bus.GOAL, powered)

    def release(self) -> None:
        with self._lock:
            self._set(bus.TORQUE, dict.fromkeys(self._ids, 0))

    def _state(self) -> list[dict[bus.Register, int]]:
        with self._lock:
            servos = bus.read(self._wire, self._ids, *STATE)
        for name, servo in zip(NAMES, servos, strict=True):
            if not 0 <= servo[bus.POSITION] <= 4095:
                raise DeviceError(f"{name} counts more than one turn", "run `lerobot-calibrate` again")
        return servos

    def _set(self, register: bus.Register, values: dict[int, int]) -> None:
        """Write, and read back: a servo says nothing about a packet that it lost."""
        for _ in range(bus.TRIES):
            bus.write(self._wire, register, values)
            if [servo[register] for servo in bus.read(self._wire, list(values), register)] == list(values.values()):
                return
        raise DeviceError(f"the servos do not take writes to register {register.address}", "check the arm's cables")

    def _verify(self, ranges: list[ServoRange]) -> None:
        servos = bus.read(self._wire, self._ids, bus.MODEL, bus.LOWEST, bus.HIGHEST, bus.HOMING_OFFSET, bus.MODE)
        for name, servo, expected in zip(NAMES, servos, ranges, strict=True):
            if servo[bus.MODEL] != bus.STS3215:
                raise DeviceError(f"{name} is a servo of model {servo[bus.MODEL]}", "only the STS3215 is supported")
            if servo[bus.MODE] != 0:
                raise DeviceError(f"{name} is not in position mode", "run `lerobot-calibrate` again")
            stored = (servo[bus.HOMING_OFFSET], servo[bus.LOWEST], servo[bus.HIGHEST])
            if stored != (expected.homing_offset, expected.range_min, expected.range_max):
                raise DeviceError(f"{name} holds another calibration than the file", CURE)

    def _angles(self, steps: np.ndarray) -> Joints:
        return (steps - self._zero) * RADIANS_PER_STEP
