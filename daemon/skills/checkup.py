"""Checking the models, the disk and each device, with the cure for whatever is wrong."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ...hal.arm.base import NAMES, Arm
from ...hal.arm.lerobot import read_ranges
from ...hal.arm.tolerances import HOT_CELSIUS, LOW_VOLTS
from ...hal.device import DeviceError, Link
from ...learner.encoders.catalogue import ENCODERS
from ...learner.encoders.models import Models
from ...learner.errors import Refused
from ...learner.speech.loudness import SILENT_DB
from ..arm.control import ArmControl
from ..lessons.loader import Loader
from ..runtime.config import Config, LiveConfig
from ..runtime.devices import Devices
from ..speech.half_duplex import HalfDuplex

LEAST_FREE_MB = 200
DARK, GLARING = 25, 0.5  # the brightest part's grey level; the share of the picture that is burnt out
LOUD_DB = -25


class Finding(BaseModel):
    check: str
    ok: bool
    detail: str
    cure: str | None = None


class Checkup(BaseModel):
    findings: list[Finding]


def check_up(config: LiveConfig, devices: Devices, duplex: HalfDuplex, arm: ArmControl, loader: Loader) -> Checkup:
    """In a running daemon."""
    with duplex.take():
        return Checkup(findings=examine(config.now, devices, arm.link, loader.notices()))


def examine(config: Config, devices: Devices, arm: Link[Arm], notices: Sequence[str] = ()) -> list[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "models": lambda: _models(config),
        "disk": lambda: _disk(config.state_folder()),
    }
    findings = list(_run(checks))
    trials = {"camera": lambda: _brightness(devices), "microphone": lambda: _level(devices)}
    for kind, device in {**devices.states(), "arm": arm.state}.items():
        if device.state == "ready":
            findings += _run({kind: trials.get(kind, lambda: "ready")})
        else:
            findings.append(Finding(check=kind, ok=device.state == "off", detail=str(device.cause), cure=device.cure))
    findings += examine_arm_file(config)
    if arm.state.state == "ready":
        findings += _run({"servos": lambda: _servos(arm)})
    return findings + [Finding(check="lessons", ok=False, detail=notice) for notice in notices]


def examine_arm_file(config: Config) -> list[Finding]:
    """LeRobot's file, if the config names one. It needs no arm."""
    path = config.arm.lerobot_calibration
    return (
        list(_run({"arm file": lambda: f"{path} has sound ranges for {len(read_ranges(path))} joints"})) if path else []
    )


def _run(checks: dict[str, Callable[[], str]]) -> Iterator[Finding]:
    for name, check in checks.items():
        try:
            yield Finding(check=name, ok=True, detail=check())
        except (DeviceError, Refused) as error:
            detail, _, cure = str(error).partition("; ")
            yield Finding(check=name, ok=False, detail=detail, cure=cure)


def _models(config: Config) -> str:
    models = Models(config.models)
    for encoder in ENCODERS:
        models.checked(encoder)
    return f"sound, in {models.folder}"


def _disk(folder: Path) -> str:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not os.access(nearest, os.W_OK):
        raise Refused("cannot_write", f"{nearest} cannot be written to; make it writable, or set `state` in the config")
    free = shutil.disk_usage(nearest).free // 2**20
    if free < LEAST_FREE_MB:
        raise Refused("cannot_write", f"only {free} MB are free for {folder}; free some, or lower snapshots.budget_mb")
    return f"{free:,} MB free for {folder}"


def _servos(link: Link[Arm]) -> str:
    with link.use() as arm:
        reading = arm.read()
    told = []
    if reading.volts:
        volts = min(reading.volts)
        if any(low <= volts < high for low, high in LOW_VOLTS):
            cure = "use the arm's own power supply, as USB alone is too weak, and check the cables between the servos"
            raise DeviceError(f"{NAMES[reading.volts.index(volts)]} has a low voltage, {volts:.1f} V", cure)
        told.append(f"{volts:.1f} V")
    if reading.celsius:
        celsius = max(reading.celsius)
        if celsius >= HOT_CELSIUS:
            cure = "hold the arm, run `showtell arm release`, and let it cool"
            raise DeviceError(f"{NAMES[reading.celsius.index(celsius)]} is hot, at {celsius:.0f} °C", cure)
        told.append(f"at most {celsius:.0f} °C")
    if reading.fault:
        raise DeviceError(reading.fault, "free the arm, check its power supply, and switch it off and on")
    return ", ".join(told) or "no complaints"


def _brightness(devices: Devices) -> str:
    pixels = devices.camera.fresh().pixels
    if np.percentile(pixels.max(axis=2), 99.5) < DARK:
        raise DeviceError("the picture is dark", "take the lens cap off, or add light")
    if (pixels.min(axis=2) > 252).mean() > GLARING:
        raise DeviceError("most of the picture is burnt out", "dim the light, or lower the camera's exposure")
    return f"{pixels.shape[1]}x{pixels.shape[0]}, brightness {pixels.mean() / 255:.0%}"


def _level(devices: Devices) -> str:
    with devices.microphone.use() as microphone, microphone.listen() as stream:
        heard = np.zeros(0, np.float32)
        while len(heard) < stream.rate:
            heard = np.concatenate([heard, stream.read()])
    decibels = 20 * np.log10(heard.std() + 1e-6)
    if decibels < SILENT_DB - 5:
        raise DeviceError("it hears nothing at all", "unmute it and raise its capture level with `alsamixer`")
    if decibels > LOUD_DB:
        raise DeviceError(f"the room is at {decibels:.0f} dB", "keep quiet and try again, or lower the capture level")
    return f"the room is at {decibels:.0f} dB"
