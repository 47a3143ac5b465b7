"""From the config's sections to links."""

import inspect
from typing import Any

from .arm.base import Arm
from .arm.settings import ArmSettings
from .audio import Microphone, Speaker
from .camera import CameraLink
from .device import Link
from .drivers import NONE, BadDriver, find_driver, read_options
from .mock import World
from .settings import CameraSettings, DeviceSettings, MicrophoneSettings, SpeakerSettings


def make_device(settings: DeviceSettings, world: World) -> Any:
    """The driver, not yet opened, or None. A simulated one asks for the `world` by having an argument of that name."""
    if settings.driver == NONE:
        return None
    driver = find_driver(settings.kind, settings.driver)
    simulated = {"world": world} if "world" in inspect.signature(driver).parameters else {}
    try:
        return driver(settings, **simulated, **read_options(driver, settings.options))
    except Exception as error:
        cure = "check its options, and let it touch the hardware only in `open`"
        raise BadDriver(f'{settings.kind}: the driver "{settings.driver}" failed ({error!r}); {cure}') from error


def camera_link(settings: CameraSettings, world: World) -> CameraLink:
    return CameraLink(settings.driver, make_device(settings, world))


def microphone_link(settings: MicrophoneSettings, world: World) -> Link[Microphone]:
    return Link(settings.kind, settings.driver, make_device(settings, world))


def speaker_link(settings: SpeakerSettings, world: World) -> Link[Speaker]:
    return Link(settings.kind, settings.driver, make_device(settings, world))


def arm_link(settings: ArmSettings, world: World) -> Link[Arm]:
    return Link(settings.kind, settings.driver, make_device(settings, world))
