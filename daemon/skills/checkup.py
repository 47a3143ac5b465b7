"""Checking the models, the disk and each device, with the cure for whatever is wrong."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ...hal.device import DeviceError, DeviceState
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
        return Checkup(findings=examine(config.now, devices, arm.state, loader.notices()))


def examine(config: Config, devices: Devices, arm: DeviceState, notices: Sequence[str] = ()) -> list[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "models": lambda: _models(config),
        "disk": lambda: _disk(config.state_folder()),
    }
    findings = list(_run(checks))
    trials = {"camera": lambda: _brightness(devices), "microphone": lambda: _level(devices)}
    for kind, device in {**devices.states(), "arm": arm}.items():
        if device.state == "ready":
            findings += _run({kind: trials.get(kind, lambda: "ready")})
        else:
            findings.append(Finding(check=kind, ok=device.state == "off", detail=str(device.cause), cure=device.cure))
    return findings + [Finding(check="lessons", ok=False, detail=notice) for notice in notices]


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
