"""The calibration file that LeRobot writes for an SO-100 or SO-101."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..device import DeviceError
from .base import NAMES

CURE = "set arm.lerobot_calibration to a readable copy of the file that `lerobot-calibrate` wrote for this arm"


class ServoRange(BaseModel):
    id: int = Field(ge=0, le=253)
    drive_mode: Literal[0]
    homing_offset: int  # the servo applies this itself
    range_min: int = Field(ge=0, le=4095)
    range_max: int = Field(ge=0, le=4095)


def read_ranges(path: Path) -> list[ServoRange]:
    """One for each joint, in order."""
    try:
        by_name = TypeAdapter(dict[str, ServoRange]).validate_json(path.read_bytes())
        ranges = [by_name[name] for name in NAMES]
    except OSError as error:
        raise DeviceError(f"cannot read {path}: {error.strerror}", CURE) from error
    except KeyError as error:
        raise DeviceError(f"{path} has no entry for {error}", CURE) from error
    except ValidationError as error:
        first = error.errors()[0]
        raise DeviceError(" ".join([f"{path}:", *map(str, first["loc"]), first["msg"]]), CURE) from error
    if len({servo.id for servo in ranges}) < len(ranges) or any(s.range_min >= s.range_max for s in ranges):
        raise DeviceError(f"{path} repeats an id or has an empty range", CURE)
    return ranges
