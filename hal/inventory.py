"""The devices that are plugged in, each with the config lines that choose it."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass

from .arm.probe import probe_ports
from .audio.portaudio import PortAudio
from .camera import dc1394, firewire_bus, v4l2_nodes
from .device import DeviceError


@dataclass(frozen=True)
class FoundDevice:
    name: str
    config: tuple[str, ...] = ()
    problem: str | None = None


def inventory(serial: bool) -> list[FoundDevice]:
    """`serial` also sends a harmless question to each USB serial port."""
    return [*_video(), *_firewire(), *_sound(), *(_arms() if serial else ())]


def _video() -> Iterator[FoundDevice]:
    cameras, problems = v4l2_nodes.survey()
    yield from (
        FoundDevice(camera.name, ("camera:", "  driver: v4l2", f"  device: {camera.path}")) for camera in cameras
    )
    yield from (FoundDevice("a camera", problem=str(problem)) for problem in problems)


def _firewire() -> Iterator[FoundDevice]:
    try:
        firewire_bus.require_camera_access()
    except DeviceError as error:
        yield FoundDevice("a FireWire camera", problem=str(error))
    with suppress(DeviceError), firewire_bus.open_bus(dc1394.load(dc1394.LIBRARY)) as bus:  # most have no FireWire
        for guid in bus.guids():
            yield FoundDevice("a FireWire camera", ("camera:", "  driver: firewire", f"  guid: {guid:#018x}"))


def _sound() -> Iterator[FoundDevice]:
    try:
        with closing(PortAudio()) as port:
            for kind in ("microphone", "speaker"):
                for device in port.devices(kind):
                    lasting = device.name.partition(" (hw:")[0]  # card numbers change
                    yield FoundDevice(device.name, (f"{kind}:", f"  device: {json.dumps(lasting, ensure_ascii=False)}"))
    except DeviceError as error:
        yield FoundDevice("sound", problem=str(error))


def _arms() -> Iterator[FoundDevice]:
    for port in probe_ports():
        problem = str(port.problem) if port.problem else None if port.driver else "no arm answers; check its power"
        yield FoundDevice(port.port, port.config, problem)
