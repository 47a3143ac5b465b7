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
class Found:
    name: str
    config: tuple[str, ...] = ()
    problem: str | None = None


def inventory(serial: bool) -> list[Found]:
    """`serial` also sends a harmless question to each USB serial port."""
    return [*_video(), *_firewire(), *_sound(), *(_arms() if serial else ())]


def _video() -> Iterator[Found]:
    cameras, problems = v4l2_nodes.survey()
    yield from (Found(camera.name, ("camera:", "  driver: v4l2", f"  device: {camera.path}")) for camera in cameras)
    yield from (Found("a camera", problem=str(problem)) for problem in problems)


def _firewire() -> Iterator[Found]:
    try:
        firewire_bus.require_camera_access()
    except DeviceError as error:
        yield Found("a FireWire camera", problem=str(error))
    with suppress(DeviceError), firewire_bus.open_bus(dc1394.load(dc1394.LIBRARY)) as bus:  # most have no FireWire
        for guid in bus.guids():
            yield Found("a FireWire camera", ("camera:", "  driver: firewire", f"  guid: {guid:#018x}"))


def _sound() -> Iterator[Found]:
    try:
        with closing(PortAudio()) as port:
            for kind in ("microphone", "speaker"):
                for device in port.devices(kind):
                    lasting = device.name.partition(" (hw:")[0]  # card numbers change
                    yield Found(device.name, (f"{kind}:", f"  device: {json.dumps(lasting, ensure_ascii=False)}"))
    except DeviceError as error:
        yield Found("sound", problem=str(error))


def _arms() -> Iterator[Found]:
    for port in probe_ports():
        problem = str(port.problem) if port.problem else None if port.driver else "no arm answers; check its power"
        yield Found(port.port, port.config, problem)
