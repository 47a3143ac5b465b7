"""The shape of every event, for the OpenAPI document."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, RootModel

from ..arm.replies import ArmState, Moved
from ..runtime import replies


class _Event(BaseModel):
    time: float = Field(description="When it was sent, in Unix seconds")


class AskedEvent(_Event, replies.Asked):
    event: Literal["asked"]


class TaughtEvent(_Event, replies.Taught):
    event: Literal["taught", "corrected", "denied"]


class HeardEvent(_Event, replies.Verdict):
    event: Literal["heard"]


class FoundEvent(_Event, replies.Found):
    event: Literal["found"]


class ArmMoveEvent(_Event, Moved):
    event: Literal["pointed", "picked"]


class SceneEvent(_Event, replies.Followed):
    event: Literal["appeared", "moved", "named", "gone"]


class ChangedEvent(_Event, replies.Step):
    event: Literal["changed"]
    revision: int


class IgnoredEvent(_Event):
    event: Literal["ignored"]
    reason: str  # a code; docs/api.md lists them
    why: str
    heard: str | None


class UnderstoodEvent(_Event):
    event: Literal["understood"]
    intent: Literal["teach", "correct", "agree", "ask", "find", "fetch", "stop"]
    heard: str


class DeviceEvent(_Event):
    event: Literal["device"]
    device: Literal["camera", "microphone", "speaker", "arm"]
    driver: str
    state: Literal["ready", "missing", "off"]
    cause: str | None
    cure: str | None


class ArmEvent(_Event, ArmState):
    event: Literal["arm"]


class StateEvent(_Event):
    event: Literal["state"]
    state: str
    message: str | None = None  # why it is not ready


class SwitchEvent(_Event):
    event: Literal["hands_free", "listening"]
    on: bool


class LevelEvent(_Event):
    event: Literal["level"]
    db: float


class ImportingEvent(_Event):
    event: Literal["importing"]
    done: int
    total: int


class Event(RootModel):
    """One line of the stream."""

    root: Annotated[
        AskedEvent
        | TaughtEvent
        | HeardEvent
        | FoundEvent
        | ArmMoveEvent
        | SceneEvent
        | ChangedEvent
        | IgnoredEvent
        | UnderstoodEvent
        | DeviceEvent
        | ArmEvent
        | StateEvent
        | SwitchEvent
        | LevelEvent
        | ImportingEvent,
        Field(discriminator="event"),
    ]
