"""Finding arms on serial ports, for `showtell doctor`. Only questions are sent, so nothing moves."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ..device import DeviceError
from . import feetech_bus, ssc32
from .wire import Wire

SSC32_BAUDS = (9600, 38400, 115200)


@dataclass(frozen=True)
class FoundPort:
    port: str
    driver: str | None = None
    config: tuple[str, ...] = ()  # lines for the config file
    problem: DeviceError | None = None  # why the port could not be opened


def probe_ports(folder: Path = Path("/dev/serial/by-id")) -> list[FoundPort]:
    """Every USB serial port, by the name that survives a replug."""
    return [probe(str(port)) for port in sorted(folder.glob("*"))]


def probe(port: str) -> FoundPort:
    def found(driver: str, *more: str) -> FoundPort:
        return FoundPort(
            port, driver, ("arm:", *(f"  {line}" for line in (f"driver: {driver}", f"port: {port}", *more)))
        )

    try:
        with closing(Wire(port, feetech_bus.BAUD)) as wire:
            wire.open()
            with suppress(DeviceError):
                feetech_bus.read(wire, [1], feetech_bus.MODEL, tries=2)
                return found("feetech", "lerobot_calibration: /etc/showtell/arm.json  # a copy of LeRobot's file")
        for baud in SSC32_BAUDS:
            with closing(Wire(port, baud)) as wire:
                wire.open()
                if ssc32.version(wire):
                    return found("ssc32", f"baud: {baud}", "servos: {}  # measure each joint: see docs/arm.md")
    except DeviceError as error:
        return FoundPort(port, problem=error)
    return FoundPort(port)
