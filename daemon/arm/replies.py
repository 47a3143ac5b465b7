"""What the arm answers, as the API sends it."""

from pydantic import BaseModel

from ..runtime.replies import Sighting, Word


class ArmState(BaseModel):
    calibrated: bool
    error_mm: float | None  # of the calibration
    zeros_deg: dict[str, float] | None  # what is added to each joint's angle, once that has been measured
    drop: tuple[int, int] | None  # the pixel at which `pick` puts things unless it is told another
    calibrating: bool
    halted: bool
    why: str | None  # it is halted
    located: bool  # false until a person confirms that an arm with no feedback is parked
    moving: bool
    carrying: bool
    queued: int


class Moved(BaseModel):
    sighting: Sighting  # where the thing was before the move
    done: bool
    miss: str | None  # what went wrong, where `done` is false
    word: Word | None  # this and the next are null for a thing chosen by its place or id
    confidence: float | None
    matches: int  # how many things might go by the word; the surest was taken
    to: tuple[int, int] | None = None  # the drop place


class Poses(BaseModel):
    poses: list[str]  # what to ask of the person, in order


class JointsMeasured(BaseModel):
    zeros_deg: dict[str, float]
    error_mm: float  # by which the fingertips missed one flat table


class Begun(BaseModel):
    spots: int


class Shown(BaseModel):
    mm: tuple[float, float]


class Marked(BaseModel):
    at: tuple[float, float]


class Calibrated(BaseModel):
    error_mm: float
    points: int
