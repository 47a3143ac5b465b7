"""A Lynxmotion SSC-32U on a pty, with an AL5D on its channels."""

import re

import numpy as np

from showtell.hal.arm.base import NAMES
from showtell.hal.arm.settings import ArmSettings

from .serial_port import FakePort

CHANNELS = [0, 1, 2, 3, 5, 4]
US_PER_DEG = [11.1, -9.5, 10.0, -11.1, 11.1, -11.1]
SERVOS = {
    name: {"channel": channel, "zero_us": 1500, "us_per_deg": scale}
    for name, channel, scale in zip(NAMES, CHANNELS, US_PER_DEG, strict=True)
}


class FakeSsc32(FakePort):
    late_s = 0.25

    def __init__(self, folder):
        self.pulses = [0] * 32
        self.goals = []  # every move, in radians
        self.lines = []
        super().__init__(folder / "ttySsc32")
        self.joints = self.settings().park

    def settings(self, **more):
        return ArmSettings(**{"driver": "ssc32", "port": str(self.path), "baud": 115200, "servos": SERVOS, **more})

    @property
    def powered(self):
        return np.array([self.pulses[channel] > 0 for channel in CHANNELS])

    def reset(self):
        self.pulses = [0] * 32

    def answer(self):
        while b"\r" in self.pending:
            line, _, self.pending = self.pending.partition(b"\r")
            text = line.decode("ascii", "replace").replace(" ", "").upper()
            self.lines.append(text)
            if text == "VER":
                yield b"SSC32-V2.50USB\r"
            elif re.fullmatch(r"(QP\d+)+", text):
                yield bytes(self.pulses[int(channel)] // 10 for channel in re.findall(r"\d+", text))
            elif re.fullmatch(r"(#\d+P\d+(S\d+)?)+(T\d+)?", text):
                for channel, pulse in re.findall(r"#(\d+)P(\d+)", text):
                    self.pulses[int(channel)] = int(pulse)
                sent = np.radians((np.array(self.pulses)[CHANNELS] - 1500) / US_PER_DEG)
                self.joints = np.where(self.powered, sent, self.joints)
                if self.powered.any():
                    self.goals.append(self.joints)
