"""Drivers by name. One's own is named as `module:Class`, and a built-in one is imported only when it is chosen."""

import inspect
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from pydantic import ConfigDict, ValidationError, create_model

DRIVERS = {
    "camera": {
        "v4l2": "showtell.hal.camera.v4l2:V4l2Camera",
        "firewire": "showtell.hal.camera.firewire:FirewireCamera",
        "feed": "showtell.hal.camera.feed:FeedCamera",
        "mock": "showtell.hal.mock.devices:MockCamera",
    },
    "microphone": {
        "pyaudio": "showtell.hal.audio.microphone:PyAudioMicrophone",
        "mock": "showtell.hal.mock.devices:MockMicrophone",
    },
    "speaker": {
        "pyaudio": "showtell.hal.audio.speaker:PyAudioSpeaker",
        "mock": "showtell.hal.mock.devices:MockSpeaker",
    },
    "arm": {
        "feetech": "showtell.hal.arm.feetech:FeetechArm",
        "ssc32": "showtell.hal.arm.ssc32:Ssc32Arm",
        "mock": "showtell.hal.arm.mock:MockArm",
    },
}
INTERFACES = {
    "camera": "showtell.hal.camera:Camera",
    "microphone": "showtell.hal.audio:Microphone",
    "speaker": "showtell.hal.audio:Speaker",
    "arm": "showtell.hal.arm.base:Arm",
}
NONE = "none"


class BadDriver(ValueError):
    """The config names a driver that cannot be used."""


def find_driver(kind: str, name: str) -> type:
    cure = f"choose {', '.join([*DRIVERS[kind], NONE])}, or your own as module:Class"
    if name not in DRIVERS[kind] and ":" not in name:
        raise BadDriver(f'there is no driver "{name}"; {cure}')
    try:
        driver = resolve_name(DRIVERS[kind].get(name, name))
    except (Exception, SystemExit) as error:
        raise BadDriver(f'cannot load the driver "{name}": {error!r}; {cure}') from error
    wanted = inspect.getmembers(resolve_name(INTERFACES[kind]), inspect.isfunction)
    if missing := [method for method, _ in wanted if method[0] != "_" and not hasattr(driver, method)]:
        raise BadDriver(f'the driver "{name}" lacks {", ".join(missing)}; see {INTERFACES[kind]}')
    return driver


def read_options(driver: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """A driver's options are its constructor's keyword-only arguments, each read by its annotation."""
    fields: dict[str, Any] = {
        name: (
            Any if each.annotation is each.empty else each.annotation,
            ... if each.default is each.empty else each.default,
        )
        for name, each in inspect.signature(driver).parameters.items()
        if each.kind is each.KEYWORD_ONLY
    }
    if not fields and not options:
        return {}
    model = create_model("Options", __config__=ConfigDict(extra="forbid"), __module__=driver.__module__, **fields)
    try:
        return dict(model.model_validate(options))
    except ValidationError as error:
        problem = error.errors()[0]
        known = f"the driver takes {', '.join(fields) or 'no options'}"
        raise BadDriver(f"options.{'.'.join(map(str, problem['loc']))}: {problem['msg']}; {known}") from None
