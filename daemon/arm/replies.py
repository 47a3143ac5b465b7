"""What the arm answers, as the API sends it."""

from pydantic import BaseModel

from ..runtime.replies import Sighting, Word


class ArmState(BaseModel):
    calibrated: bool
    error_mm: float | None  # of the calibration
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


class Begun(BaseModel):
    spots: int


class Shown(BaseModel):
    mm: tuple[float, float]


class Marked(BaseModel):
    at: tuple[float, float]


class Calibrated(BaseModel):
    error_mm: float
    points: int
