"""Listing and mending the vocabulary."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from ...learner.errors import Refused
from .. import replies
from ..lessons import edits, records
from ..lessons.purge import purge
from ..lessons.vocabulary import Vocabulary
from ..robot import Robot
from .bodies import Body, Id, TheRobot, WithWord

router = APIRouter(prefix="/v1")

LessonId = Annotated[int, Path(ge=0, lt=2**53)]


class Rename(WithWord):
    new_name: str


class Merge(WithWord):
    into_name: str | None = None
    into_word: Id | None = None


class Move(WithWord):
    lesson: Id
    new_word: bool = False


class Forget(WithWord):
    lesson: Id | None = None
    purge: bool = False
    preview: bool = False


class Undo(Body):
    past_purge: bool = False


@router.get("/words")
def words(robot: TheRobot) -> replies.Words:
    return robot.mind.run(Vocabulary.listing)


@router.post("/rename")
def rename(body: Rename, robot: TheRobot) -> replies.Changed:
    return robot.mind.change(lambda known: edits.rename(known, body.name, body.word, body.new_name))


@router.post("/merge")
def merge(body: Merge, robot: TheRobot) -> replies.Changed:
    def job(known: Vocabulary) -> replies.Changed:
        word, into = known.resolve(body.name, body.word), known.resolve(body.into_name, body.into_word)
        return edits.merge(known, robot.mind.snapshots, word, into)

    return robot.mind.change(job)


@router.post("/move")
def move(body: Move, robot: TheRobot) -> replies.Changed:
    _exactly_one("a name, a word's id or new_word", body.name, body.word, body.new_word or None)
    return robot.mind.change(lambda known: edits.move(known, body.lesson, body.name, body.word))


@router.post("/forget")
def forget(body: Forget, robot: TheRobot) -> replies.Purged | replies.Changed:
    _exactly_one("a name, a word's id or a lesson's id", body.name, body.word, body.lesson)
    if body.purge:
        return purge(robot.mind, body.name, body.word, body.lesson, body.preview)
    if body.preview:
        raise Refused("bad_request", "only a purge has a preview, as `undo` takes back any other forgetting")
    return robot.mind.change(lambda known: edits.forget(known, robot.mind.snapshots, body.name, body.word, body.lesson))


@router.post("/undo")
def undo(body: Undo, robot: TheRobot) -> replies.Changed:
    return robot.mind.change(lambda known: edits.undo(known, robot.mind.snapshots, body.past_purge))


@router.post("/redo")
def redo(body: Body, robot: TheRobot) -> replies.Changed:
    return robot.mind.change(edits.redo)


@router.get("/lessons/{lesson}")
def lesson_info(lesson: LessonId, robot: TheRobot) -> replies.LessonInfo:
    return robot.mind.run(lambda known: edits.lesson_info(known, lesson))


@router.get("/lessons/{lesson}/picture", response_class=Response, responses={200: {"content": {"image/png": {}}}})
def picture(lesson: LessonId, robot: TheRobot) -> Response:
    return Response(_stored(robot, lesson).picture, media_type="image/png")


@router.get("/lessons/{lesson}/mask", response_class=Response, responses={200: {"content": {"image/png": {}}}})
def mask(lesson: LessonId, robot: TheRobot) -> Response:
    return Response(_stored(robot, lesson).mask, media_type="image/png")


@router.get("/lessons/{lesson}/recording", response_class=Response, responses={200: {"content": {"audio/flac": {}}}})
def recording(lesson: LessonId, robot: TheRobot) -> Response:
    if (sound := _stored(robot, lesson).recording) is None:
        raise Refused("no_recording", f"lesson {lesson} has only a typed name")
    return Response(sound, media_type="audio/flac")


def _stored(robot: Robot, lesson: int) -> records.Lesson:
    robot.mind.run(lambda known: known.learner.lexicon.entry(lesson))
    return robot.mind.store.lesson(lesson)


def _exactly_one(choices: str, *given: object) -> None:
    if sum(item is not None for item in given) != 1:
        raise Refused("bad_request", f"give exactly one of {choices}")
