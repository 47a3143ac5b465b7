"""Hobby servos on a Lynxmotion SSC-32 or SSC-32U, which can tell what it sends them but not where they are."""

import threading

import numpy as np

from ..device import DeviceError
from .base import NAMES, Joints, Reading
from .kinematics import Geometry, lynxmotion
from .settings import ArmSettings
from .wire import Wire

BAUD = 9600
PULSE_US = (500, 2500)
LONGEST_COMMAND_BITS = 560
REPLY_DEADLINE_S = 0.2
TRIES = 3


def version(wire: Wire) -> str | None:
    """The first return ends whatever half a command was left in the controller."""
    wire.write(b"\rVER\r")
    for received in wire.incoming(REPLY_DEADLINE_S):
        if b"SSC" in received and received.endswith(b"\r"):
            return received[received.index(b"SSC") :].decode("ascii", "replace").strip()
    return None


class Ssc32Arm:
    feels = False

    def __init__(self, settings: ArmSettings) -> None:
        self._wire = Wire(str(settings.port), settings.baud or BAUD)
        self._lock = threading.RLock()
        self.tick_s = self.wait_s = max(0.02, 1.25 * LONGEST_COMMAND_BITS / self._wire.baud)
        self._fitted = [index for index, name in enumerate(NAMES) if name in settings.servos]
        servos = [settings.servos[NAMES[index]] for index in self._fitted]
        self._channels = [servo.channel for servo in servos]
        self._zero_us = np.array([servo.zero_us for servo in servos])
        self._us_per_rad = np.degrees([servo.us_per_deg for servo in servos])
        self._park = settings.park
        ends = [self._angles(np.full(len(servos), pulse)) for pulse in PULSE_US]
        self.travel = (np.minimum(*ends), np.maximum(*ends))
        self._goals: Joints | None = None  # None until a person says where the arm is
        self._pulsing = False

    @property
    def located(self) -> bool:
        return self._goals is not None

    @staticmethod
    def geometry(settings: ArmSettings) -> Geometry:
        return lynxmotion(**settings.lengths_mm.model_dump(), wrist_rolls="wrist_roll" in settings.servos)

    @staticmethod
    def check_settings(settings: ArmSettings) -> None:
        settings.require_port()
        if missing := [name for name in NAMES if name not in settings.servos and name != "wrist_roll"]:
            raise ValueError(f"servos lacks {', '.join(missing)}; give each a channel, zero_us and us_per_deg")
        if len({servo.channel for servo in settings.servos.values()}) < len(settings.servos):
            raise ValueError("two servos share a channel; give each its own")

    def open(self) -> None:
        with self._lock:
            self._goals, self._pulsing = None, False
            self._wire.open()
            if not any(version(self._wire) for _ in range(TRIES)):
                raise self._silent()

    def check(self) -> None:
        self.read()

    def close(self) -> None:
        with self._lock:
            self._goals, self._pulsing = None, False
            self._wire.close()

    def confirm_parked(self) -> None:
        with self._lock:
            if self._goals is None:
                # Pulses left from before a restart tell where the arm is better than a person can.
                pulses = np.array([self._agreed_pulse(channel) for channel in self._channels])
                self._goals = self._angles(np.where(pulses > 0, pulses, self._pulses(self._park)))
                self._pulsing = bool(pulses.all())

    def read(self) -> Reading:
        with self._lock:
            if not self._pulse(self._channels[0]) and self._pulsing and not self._agreed_pulse(self._channels[0]):
                self._goals, self._pulsing = None, False
                return Reading(self._park, self._park, "the controller was reset, perhaps by a weak power supply")
            goals = self._park if self._goals is None else self._goals
            return Reading(goals, goals)

    def engage(self) -> None:
        with self._lock:
            if not self._pulsing:
                self._move(self._known_goals(), "")  # a channel's first move ignores any time
                self._pulsing = True

    def send(self, goals: Joints) -> None:
        with self._lock:
            self._known_goals()
            self._goals = np.clip(goals, *self.travel)
            self._move(self._goals, f"T{round(self.tick_s * 1000)}")

    def hold(self) -> None:
        """The last step ends within a tick. Cutting it short with STOP would leave the arm's place unknown."""

    def release(self) -> None:
        with self._lock:
            self._goals, self._pulsing = None, False
            for _ in range(TRIES):
                self._wire.write("".join(f"#{channel}P0" for channel in self._channels).encode() + b"\r")
                if not any(self._pulse(channel) for channel in self._channels):
                    return
            raise DeviceError("the controller goes on sending pulses", "switch the arm's power off")

    def _known_goals(self) -> Joints:
        if self._goals is None:
            raise DeviceError("its pose is unknown", "put it in its park pose, then run `showtell arm resume --parked`")
        return self._goals

    def _move(self, goals: Joints, timing: str) -> None:
        pairs = zip(self._channels, self._pulses(goals), strict=True)
        self._wire.write(("".join(f"#{channel}P{pulse}" for channel, pulse in pairs) + timing + "\r").encode())

    def _pulse(self, channel: int) -> int:
        for _ in range(TRIES):
            self._wire.write(f"QP{channel}\r".encode())
            for received in self._wire.incoming(REPLY_DEADLINE_S):
                if len(received) == 1 and (received[0] == 0 or PULSE_US[0] <= 10 * received[0] <= PULSE_US[1]):
                    return 10 * received[0]
                break
        raise self._silent()

    def _agreed_pulse(self, channel: int) -> int:
        """Replies have no checksum and do not name their channel, so only three alike in a row are believed."""
        answers: list[int] = []
        for _ in range(8):
            answers.append(self._pulse(channel))
            if answers[-3:] == answers[-1:] * 3:
                return answers[-1]
        raise DeviceError(f"garbled replies on {self._wire.port}", "check the cable, and arm.baud")

    def _silent(self) -> DeviceError:
        return DeviceError(f"no SSC-32 answers on {self._wire.port}", "check its power supply, and arm.baud")

    def _pulses(self, joints: Joints) -> np.ndarray:
        return np.rint(self._zero_us + joints[self._fitted] * self._us_per_rad).clip(*PULSE_US).astype(int)

    def _angles(self, pulses: np.ndarray) -> Joints:
        joints = np.zeros(len(NAMES))
        joints[self._fitted] = (pulses - self._zero_us) / self._us_per_rad
        return joints
