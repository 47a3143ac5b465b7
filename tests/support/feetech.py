"""Six STS3215 servos on a pty, byte for byte, written from the maker's memory table and not from the driver."""

import json
import math

import numpy as np

from showtell.hal.arm.base import NAMES
from showtell.hal.arm.kinematics import SO101
from showtell.hal.arm.settings import ArmSettings

from .serial_port import FakePort

STEPS = 4096 / math.tau
ZERO = np.array([2010, 2075, 1990, 2048, 2047.5, 2140])  # the step at which each joint of this arm is at zero
END_STOPS_DEG = (-115, 115), (-105, 105), (-97, 97), (-102, 102), (-180, 180), (-10, 100)
RANGES = np.rint(ZERO[:, None] + np.radians(END_STOPS_DEG) * STEPS).astype(int)
RANGES[4] = 0, 4095
REST = np.radians([-4, -103, 97, 78, -65, -8])  # where LeRobot's users leave it, folded up
OFFSETS = [-120, 35, 1020, -1900, 0, 7]
TORQUE, GOAL, POSITION, VOLTAGE, TEMPERATURE, STATUS = 40, 42, 56, 62, 63, 65


class FakeFeetech(FakePort):
    """The servos are at their goals at once, but for `sag`, `pace` and `blocked`. Override `move` for real physics."""

    def __init__(self, folder, joints=None):
        self.memory = {servo: bytearray(128) for servo in range(1, 7)}
        self.goals = []  # every goal written, in radians, with NaN for a servo that was not addressed
        self.written = set()  # addresses
        self.blocked = {}  # servo: the lowest and highest angle that it can get to
        calibration = {}
        for servo, name, (low, high), offset in zip(self.memory, NAMES, RANGES.tolist(), OFFSETS, strict=True):
            for address, value in ((3, 777), (9, low), (11, high), (31, abs(offset) | (offset < 0) << 11), (48, 1000)):
                self.set(servo, address, value)
            self.memory[servo][5] = servo
            self.memory[servo][VOLTAGE], self.memory[servo][TEMPERATURE] = 121, 31
            calibration[name] = {
                "id": servo,
                "drive_mode": 0,
                "homing_offset": offset,
                "range_min": low,
                "range_max": high,
            }
        self.sag = np.zeros(6)  # how far past its goal each powered joint rests
        self.pace = 1.0  # the share of the way there that a joint goes for each goal
        self.calibration = folder / "follower.json"
        self.calibration.write_text(json.dumps(calibration))
        self.put(np.radians(SO101.park_deg) if joints is None else joints)
        super().__init__(folder / "ttyFeetech")

    def settings(self, **more):
        return ArmSettings(driver="feetech", port=str(self.path), lerobot_calibration=self.calibration, **more)

    def get(self, servo, address):
        return int.from_bytes(self.memory[servo][address : address + 2], "little")

    def set(self, servo, address, value):
        self.memory[servo][address : address + 2] = int(value).to_bytes(2, "little")

    def angles(self, address):
        return (np.array([self.get(servo, address) for servo in range(1, 7)]) - ZERO) / STEPS

    @property
    def joints(self):
        return self.angles(POSITION)

    @property
    def powered(self):
        return np.array([bool(memory[TORQUE]) for memory in self.memory.values()])

    def put(self, joints):
        for servo, steps in enumerate(np.rint(ZERO + np.asarray(joints) * STEPS), 1):
            self.set(servo, POSITION, steps)

    def move(self):
        """Called after each write of a goal or of the torque switch."""
        joints = self.joints + self.powered * self.pace * (self.angles(GOAL) + self.sag - self.joints)
        for servo, (low, high) in self.blocked.items():
            joints[servo - 1] = np.clip(joints[servo - 1], low, high)
        self.put(joints)

    def answer(self):
        while (start := self.pending.find(b"\xff\xff")) >= 0 and len(self.pending) > start + 3:
            end = start + 4 + self.pending[start + 3]
            if len(self.pending) < end:
                return
            body = bytes(self.pending[start + 2 : end])
            del self.pending[:end]
            if sum(body) % 256 == 255:
                yield from self._obey(body[0], body[2], body[3:-1])

    def _obey(self, servo, instruction, data):
        if instruction == 0x82:
            for each in data[2:]:
                yield from self._obey(each, 2, data[:2])
        elif instruction == 0x83:
            size = data[1] + 1
            self._write(data[0], {data[i]: data[i + 1 : i + size] for i in range(2, len(data), size)})
        elif servo in self.memory:
            if instruction == 3:
                self._write(data[0], {servo: data[1:]})
            read = self.memory[servo][data[0] : data[0] + data[1]] if instruction == 2 else b""
            body = bytes([servo, len(read) + 2, self.memory[servo][STATUS], *read])
            yield b"\xff\xff" + body + bytes([255 - sum(body) % 256])

    def _write(self, address, by_servo):
        touched = range(address, address + len(next(iter(by_servo.values()))))
        self.written.update(touched)
        for servo, data in by_servo.items():
            self.memory[servo][address : address + len(data)] = data
            if GOAL in touched:
                self.memory[servo][TORQUE] = 1  # as some firmware does
        if GOAL in touched:
            self.goals.append(np.where([servo in by_servo for servo in range(1, 7)], self.angles(GOAL), np.nan))
        if GOAL in touched or TORQUE in touched:
            self.move()
