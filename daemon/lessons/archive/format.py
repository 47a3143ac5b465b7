"""The manifest of an export, and the limits on what is imported."""

from typing import Annotated

from pydantic import BaseModel, Field

FORMAT = 2  # which only adds fields to format 1, so that is read as it is
MANIFEST = "showtell.json"

MOST_BYTES = 8 * 2**30  # of the zip, and of all that it unpacks to
MOST_LESSONS = 50_000
MOST_ENTRIES = 4 * MOST_LESSONS
MOST_MANIFEST_BYTES = 32 * 2**20
MOST_FILE_BYTES = 36 * 2**20

Offset = Annotated[int, Field(ge=0, le=10**6)]


class Versioned(BaseModel):
    format: int


class PackedLesson(BaseModel):
    key: str = Field(pattern=r"^[0-9A-Za-z_-]{1,64}$")
    picture: str
    mask: str
    recording: str | None = None
    utterance: str | None = None  # the sentence that `recording` was cut from
    name: str | None = None
    taught_at: float = Field(0, ge=0, le=10**11)
    filed_by: str = Field("person", pattern=r"^[\w.:-]{1,200}$")
    origin: tuple[Offset, Offset] = (0, 0)
    scale: float = Field(1, gt=0, le=10**5)
    rejected: int | None = Field(None, ge=0)  # of a correction: the place in `words` of the answer that was wrong


class PackedWord(BaseModel):
    names: list[str] = Field([], max_length=1000)
    lessons: list[PackedLesson] = Field(min_length=1)  # the most typical recording comes first
    counterexamples: list[PackedLesson] = []

    @property
    def everything(self) -> list[PackedLesson]:
        return self.lessons + self.counterexamples


class Manifest(Versioned):
    words: list[PackedWord]
