"""The calibration file that LeRobot writes for an SO-100 or SO-101."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..device import DeviceError
from .base import NAMES
from .tolerances import SWEEP_DEG

CURE = "set arm.lerobot_calibration to a readable copy of the file that `lerobot-calibrate` wrote for this arm"


class ServoRange(BaseModel):
    id: int = Field(ge=0, le=253)
    drive_mode: Literal[0]
    homing_offset: int  # the servo applies this itself
    range_min: int = Field(ge=0, le=4095)
    range_max: int = Field(ge=0, le=4095)


def read_ranges(path: Path) -> list[ServoRange]:
    """One for each joint, in order. A joint's zero is the middle of its range, so a range must be believable."""
    try:
        entries = TypeAdapter(dict[str, Any]).validate_json(path.read_bytes())
        if "motor_names" in entries:
            raise DeviceError(
                f"{path} is in LeRobot's older format, which has no ranges",
                "update LeRobot, run `lerobot-calibrate`, and copy the file that it writes",
            )
        by_name = TypeAdapter(dict[str, ServoRange]).validate_python(entries)
        ranges = [by_name[name] for name in NAMES]
    except OSError as error:
        raise DeviceError(f"cannot read {path}: {error.strerror}", CURE) from error
    except KeyError as error:
        raise DeviceError(f"{path} has no entry for {error}", CURE) from error
    except ValidationError as error:
        first = error.errors()[0]
        raise DeviceError(" ".join([f"{path}:", *map(str, first["loc"]), first["msg"]]), CURE) from error
    if len({servo.id for servo in ranges}) < len(ranges):
        raise DeviceError(f"{path} repeats an id", CURE)
    for name, servo in zip(NAMES, ranges, strict=True):
        swept, (least, most) = (servo.range_max - servo.range_min) * 360 / 4096, SWEEP_DEG[name]
        found = f"{path}: {name} has a range of {swept:.0f} degrees"
        if swept > most:
            raise DeviceError(
                f"{found}, so its encoder wrapped during the sweep",
                f"switch the arm off and on, and run `lerobot-calibrate` again, starting with {name} in the middle "
                "of its travel",
            )
        if swept < least:
            raise DeviceError(
                f"{found}, so it was not swept all the way",
                f"run `lerobot-calibrate` again, and turn {name} from one end stop to the other",
            )
    return ranges
