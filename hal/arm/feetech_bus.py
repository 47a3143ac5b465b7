"""The packets that Feetech's STS servos speak."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..device import DeviceError
from .wire import Wire

BAUD = 1_000_000
BROADCAST, SYNC_READ, SYNC_WRITE = 0xFE, 0x82, 0x83
REPLY_DEADLINE_S = 0.04
TRIES = 4


class Register(NamedTuple):
    address: int
    size: int
    sign_bit: int | None = None  # signed values are sign and magnitude


MODEL = Register(3, 2)
LOWEST = Register(9, 2)
HIGHEST = Register(11, 2)
HOMING_OFFSET = Register(31, 2, 11)
MODE = Register(33, 1)
TORQUE = Register(40, 1)
GOAL = Register(42, 2, 15)
GOAL_SPEED = Register(46, 2)
TORQUE_LIMIT = Register(48, 2)
POSITION = Register(56, 2, 15)
VOLTAGE = Register(62, 1)  # in tenths of a volt
TEMPERATURE = Register(63, 1)
STATUS = Register(65, 1)

STS3215 = 777


def packet(servo: int, instruction: int, parameters: bytes) -> bytes:
    body = bytes([servo, len(parameters) + 2, instruction]) + parameters
    return b"\xff\xff" + body + bytes([~sum(body) & 0xFF])


def replies(received: bytes, size: int) -> Iterator[tuple[int, int, bytes]]:
    """The servo, error bits and data of each sound reply of this size. Noise and damaged packets are passed over."""
    start = 0
    while (start := received.find(b"\xff\xff", start)) >= 0:
        whole = received[start : start + size + 6]
        if len(whole) == size + 6 and whole == packet(whole[2], whole[4], whole[5:-1]):
            yield whole[2], whole[4], whole[5:-1]
            start += len(whole)
        else:
            start += 1


def read(wire: Wire, servos: Sequence[int], *registers: Register, tries: int = TRIES) -> list[dict[Register, int]]:
    """Registers of each servo, in one exchange. A reply's error bits are added to STATUS."""
    first = min(register.address for register in registers)
    size = max(register.address + register.size for register in registers) - first
    found: dict[int, dict[Register, int]] = {}
    for _ in range(tries):
        wire.write(packet(BROADCAST, SYNC_READ, bytes([first, size, *(s for s in servos if s not in found)])))
        for received in wire.incoming(REPLY_DEADLINE_S):
            for servo, error, data in replies(received, size):
                found[servo] = {register: _decode(register, data[register.address - first :]) for register in registers}
                found[servo][STATUS] = found[servo].get(STATUS, 0) | error
            if found.keys() >= set(servos):
                return [found[servo] for servo in servos]
    silent = [str(servo) for servo in servos if servo not in found]
    if len(silent) == len(servos):
        raise DeviceError(f"no servo answers on {wire.port}", "check the arm's power supply, and arm.baud")
    raise DeviceError(f"no answer from servo {', '.join(silent)}", "check the cables between the servos")


def write(wire: Wire, register: Register, values: Mapping[int, int]) -> None:
    """One packet for all the servos, which none answers."""
    data = b"".join(bytes([servo]) + value.to_bytes(register.size, "little") for servo, value in values.items())
    wire.write(packet(BROADCAST, SYNC_WRITE, bytes([register.address, register.size]) + data))


def _decode(register: Register, data: bytes) -> int:
    value = int.from_bytes(data[: register.size], "little")
    if register.sign_bit is not None and value >> register.sign_bit & 1:
        return -(value & ((1 << register.sign_bit) - 1))
    return value
