"""What the robot answers, as the API sends it."""

from typing import Any, Literal

from pydantic import BaseModel

from ...hal.device import DeviceState


class Word(BaseModel):
    id: int
    name: str | None
    example: int  # the lesson whose recording is played as the answer; the first lesson if none has one
    aliases: tuple[str, ...]
    phonemes: str | None  # for a word with no typed name
    guess: str | None = None  # how such a word might be spelt; `rename` accepts it

    def __str__(self) -> str:
        return f'"{self.name}"' if self.name else f"word {self.id}"


class ListedWord(Word):
    lessons: list[int]
    counterexamples: list[int]


class Words(BaseModel):
    words: list[ListedWord]


class Grasp(BaseModel):
    x_mm: float
    y_mm: float
    width_mm: float  # of the thing between the fingers
    angle_deg: float  # of the line on which the jaws close


class OnTable(BaseModel):
    """Angles are anticlockwise from the x axis, from -90 up to 90."""

    frame: Literal["arm", "sheet"]
    x_mm: float
    y_mm: float
    length_mm: float
    width_mm: float
    angle_deg: float  # of the long side
    grasp: Grasp | None


class Sighting(BaseModel):
    id: int
    box: tuple[int, int, int, int]
    outline: list[tuple[int, int]]
    centre: tuple[int, int]
    time: float | None = None  # when its frame was exposed, in Unix seconds; null for a file
    on_table: OnTable | None = None


class Match(Sighting):
    confidence: float


class NamedSighting(Match):
    answer: Word | None
    close: list[Word] = []


class Followed(BaseModel):
    thing: int  # it lasts while the thing is slid about or briefly hidden
    sighting: NamedSighting


class InView(BaseModel):
    time: float | None
    size: tuple[int, int]
    things: list[Followed]


class Outlined(BaseModel):
    sighting: Sighting
    size: tuple[int, int]
    picture: str | None = None  # the frame with the outline drawn on it, as base64 JPEG


class Candidate(BaseModel):
    word: Word
    score: float


class Verdict(BaseModel):
    answer: Word | None
    confidence: float
    candidates: list[Candidate]
    close: list[Word] = []  # the words between which it cannot choose, if that is why `answer` is null


class Asked(Verdict):
    question: int
    sighting: Sighting


class Taught(BaseModel):
    lesson: int
    word: Word
    new_word: bool
    unsure: list[Word]
    sighting: Sighting
    question: int | None = None  # the one that was corrected
    replaced: int | None = None  # the lesson of an earlier correction
    no: bool = False  # a counter-example: the thing is not `word`
    views: list[int] = []  # with `seconds`: all the lessons that were made


class Looked(BaseModel):
    objects: list[NamedSighting]
    size: tuple[int, int]
    picture: str | None = None  # the frame with the answers drawn on it, as base64 JPEG


class Found(BaseModel):
    word: Word | None  # null for a spoken word that was never taught
    word_confidence: float  # that it was this word which was said; 1 for a typed one
    matches: list[Match]


class TableState(BaseModel):
    region: tuple[int, int, int, int] | None


class Changed(BaseModel):
    action: str
    summary: str
    word: Word | None = None
    lessons: list[int] = []


class Purged(Changed):
    """What a purge erased, or would erase."""

    forgotten: list[int]  # those of `lessons` that only the undo history or a snapshot still held
    words: list[Word]
    names: list[str]
    snapshots: list[str]  # that are rewritten
    damaged: list[str]  # folders whose damaged databases are deleted whole


class Step(BaseModel):
    action: str
    summary: str


class History(BaseModel):
    undo: Step | None  # what `undo` would take back
    redo: Step | None


class ForgottenLesson(BaseModel):
    id: int
    word: int
    name: str | None  # of that word


class Forgotten(BaseModel):
    lessons: list[ForgottenLesson]


class Imported(BaseModel):
    lessons: int
    new_words: int
    already_here: int


class LessonInfo(BaseModel):
    id: int
    word: int
    name: str | None  # as typed with this lesson
    taught_at: float
    recorded: bool
    settled: bool
    counterexample: bool


class SnapshotInfo(BaseModel):
    name: str
    number: int
    reason: str
    bytes: int


class SnapshotList(BaseModel):
    snapshots: list[SnapshotInfo]


class Restored(BaseModel):
    restored: str
    previous: str  # the snapshot that holds what was there before
    words: int
    lessons: int


class Status(BaseModel):
    state: str
    engine: str
    matcher: str | None
    words: int
    lessons: int
    revision: int
    devices: dict[str, DeviceState]
    arm: dict[str, Any]
    mock: bool
    hands_free: bool
    listening: bool
    table: tuple[int, int, int, int] | None
    notices: list[str]


class Problem(BaseModel):
    code: str
    message: str


class Failure(BaseModel):
    error: Problem
