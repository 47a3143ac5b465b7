"""The config's sections for the camera, the microphone and the speaker."""

from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from .drivers import NONE, find_driver, read_options


def _whole_number(value: Any) -> Any:
    """The config gives every value as text, and a GUID in hexadecimal."""
    with suppress(TypeError, ValueError):
        return int(value, 0)
    return value


class Section(BaseModel):
    """A part of the config file. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class DeviceSettings(Section):
    kind: ClassVar[str]
    driver: str
    options: dict[str, Any] = Field(default_factory=dict)  # for a driver of one's own

    @model_validator(mode="after")
    def _suits_the_driver(self) -> Self:
        """A driver may have a static `check_settings`, which raises ValueError."""
        if self.driver != NONE and self.model_fields_set:
            driver = find_driver(self.kind, self.driver)
            read_options(driver, self.options)
            if check := getattr(driver, "check_settings", None):
                check(self)
        return self


class CameraSettings(DeviceSettings):
    kind = "camera"
    driver: str = "v4l2"
    width: int = Field(640, ge=160, le=8192)
    height: int = Field(480, ge=120, le=8192)
    fps: float = Field(15, ge=1.875, le=240)
    # v4l2
    device: str | None = Field(None, min_length=1)  # the first USB camera if not given
    # firewire
    guid: Annotated[int | None, BeforeValidator(_whole_number)] = Field(
        None, ge=0, lt=2**64
    )  # the first camera if not given
    coding: Literal["rgb8", "yuv444", "yuv422", "yuv411", "mono8", "mono16", "raw8", "raw16"] | None = None
    format7: int | None = Field(None, ge=0, le=7)
    bayer: Literal["rggb", "gbrg", "grbg", "bggr"] | None = None
    bus_speed: Annotated[Literal[100, 200, 400, 800], BeforeValidator(_whole_number)] = 400


class MicrophoneSettings(DeviceSettings):
    kind = "microphone"
    driver: str = "pyaudio"
    device: str | None = Field(None, min_length=1)  # a part of its name
    channel: int = Field(0, ge=0, le=63)


class SpeakerSettings(DeviceSettings):
    kind = "speaker"
    driver: str = "pyaudio"
    device: str | None = Field(None, min_length=1)  # a part of its name
    volume: float = Field(1, ge=0, le=1)
