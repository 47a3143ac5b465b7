"""The config file."""

import difflib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import yaml
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import ErrorDetails

from ...hal.arm.settings import ArmSettings
from ...hal.settings import CameraSettings, MicrophoneSettings, Section, SpeakerSettings
from ...learner.errors import Refused

DEVICES = ("camera", "microphone", "speaker", "arm")
CORES = os.process_cpu_count() or 1


class SnapshotSettings(Section):
    every_minutes: float = Field(60, gt=0, le=10**6)
    keep: int = Field(5, ge=1)  # for each reason
    budget_mb: float = Field(4000, gt=0)


class HandsFreeSettings(Section):
    on_at_start: bool = False
    move_arm: bool = False


class Config(Section):
    engine: str = "default"
    engine_options: dict[str, Any] = Field(default_factory=dict)
    matcher: str | None = None  # the engine's own if not given
    state: Path | None = None
    socket: Path | None = None
    models: Path | None = None
    phrases: Path | None = None  # a folder of sentence patterns, besides those that ship
    threads: int = Field(min(2, CORES), ge=1, le=64)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    listen_seconds: float = Field(8, gt=0, le=120)  # how long to wait for a word to begin
    question_minutes: float = Field(5, gt=0, le=1440)
    snapshots: SnapshotSettings = SnapshotSettings()
    hands_free: HandsFreeSettings = HandsFreeSettings()
    camera: CameraSettings = CameraSettings()
    microphone: MicrophoneSettings = MicrophoneSettings()
    speaker: SpeakerSettings = SpeakerSettings()
    arm: ArmSettings = ArmSettings()

    @property
    def mock(self) -> bool:
        """Whether it sees the simulated table, whose lessons must not mix with real ones."""
        return self.camera.driver == "mock"

    def state_folder(self) -> Path:
        if chosen := self.state or os.environ.get("STATE_DIRECTORY"):
            return Path(chosen).absolute()
        return state_home() / ("mock" if self.mock else "robot")


def state_home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "showtell"


@dataclass
class LiveConfig:
    """For the parts that follow a reload."""

    now: Config


def load_config(path: Path | None, mock: bool = False, **overrides: Any) -> Config:
    """The file's settings, under the command line's. Relative paths in the file start from its folder."""
    settings = _read(path) if path else {}
    if path:
        _anchor_paths(settings, Config, path.absolute().parent)
    if overrides.get("engine") not in (None, settings.get("engine", "default")):
        settings.pop("engine_options", None)  # they were meant for the file's engine
    settings |= {key: value for key, value in overrides.items() if value is not None}
    for device in DEVICES if mock else ():
        if isinstance(section := settings.setdefault(device, {}), dict):
            section.update(driver="mock", options={})
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        problems = "\n".join(f"{path or 'the command line'}: {_explain(problem)}" for problem in error.errors())
        raise Refused("bad_config", problems) from None


def _anchor_paths(settings: dict[str, Any], section: type[BaseModel], folder: Path) -> None:
    for key, field in section.model_fields.items():
        if isinstance(settings.get(key), str) and Path in (field.annotation, *get_args(field.annotation)):
            settings[key] = folder / os.path.expanduser(settings[key])  # noqa: PTH111
        elif isinstance(settings.get(key), dict) and isinstance(field.default, BaseModel):
            _anchor_paths(settings[key], type(field.default), folder)


class _Loader(yaml.BaseLoader):
    """Leaves every value as text for its key's type to read, so that `no`, `010` and `1e3` mean what was meant."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" is given twice', problem_mark=key.start_mark)
            seen.add(str(key.value))
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value not in ("", "~", "null", "Null", "NULL")}


def _read(path: Path) -> dict[str, Any]:
    try:
        settings = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise Refused("bad_config", f"cannot read the config {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cure = "use spaces, not tabs" if "\\t" in str(error.problem) else "write each key once, as `key: value`"
        if "\N{NO-BREAK SPACE}".encode() in path.read_bytes():  # as text copied from a web page has
            cure = "the file has non-breaking spaces, so type its spaces again"
        raise Refused("bad_config", f"{path}{line}: {error.problem}; {cure}") from None
    except yaml.YAMLError:
        raise Refused("bad_config", f"{path} is not UTF-8 text; save it as UTF-8") from None
    if settings and not isinstance(settings, dict):
        raise Refused(
            "bad_config", f"{path} holds no settings; write each as `key: value`, with a space after the colon"
        )
    return settings or {}


def _explain(problem: ErrorDetails) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "model_type":
        return f"{key}: this is a section; put its keys on indented lines below it, each as `key: value`"
    if problem["type"] != "extra_forbidden":
        given = "" if isinstance(problem["input"], dict) else f", not {problem['input']!r}"
        return f"{key}: {problem['msg'].removeprefix('Value error, ')}{given}"
    section: Any = Config()
    for part in problem["loc"][:-1]:
        section = getattr(section, str(part), None)
    known = list(type(section).model_fields) if isinstance(section, BaseModel) else []
    close = difflib.get_close_matches(str(problem["loc"][-1]).lower(), known, 1)
    return f"{key}: unknown key; " + (
        f'did you mean "{close[0]}"?' if close else f"remove it. Known: {', '.join(known)}"
    )
