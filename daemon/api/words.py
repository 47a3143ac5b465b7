"""Listing and mending the vocabulary."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from ...learner.errors import Refused
from ..lessons import edits, records
from ..lessons.jobs import Jobs
from ..lessons.purge import forgotten, purge
from ..lessons.vocabulary import Vocabulary
from ..runtime import replies
from .bodies import Body, Id, WithWord

LessonId = Annotated[int, Path(ge=0, lt=2**53)]


class Rename(WithWord):
    new_name: str


class Merge(WithWord):
    into_name: str | None = None
    into_word: Id | None = None


class MoveLesson(WithWord):
    lesson: Id
    new_word: bool = False


class Forget(WithWord):
    lesson: Id | None = None
    purge: bool = False
    preview: bool = False


class Undo(Body):
    past_purge: bool = False


def routes(jobs: Jobs) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.get("/words")
    def words() -> replies.Words:
        return jobs.run(Vocabulary.listing)

    @router.post("/rename")
    def rename(body: Rename) -> replies.Changed:
        return jobs.change(lambda known: edits.rename(known, body.name, body.word, body.new_name))

    @router.post("/merge")
    def merge(body: Merge) -> replies.Changed:
        def job(known: Vocabulary) -> replies.Changed:
            word, into = known.resolve(body.name, body.word), known.resolve(body.into_name, body.into_word)
            return edits.merge(known, jobs.snapshots, word, into)

        return jobs.change(job)

    @router.post("/move")
    def move(body: MoveLesson) -> replies.Changed:
        _exactly_one("a name, a word's id or new_word", body.name, body.word, body.new_word or None)
        return jobs.change(lambda known: edits.move(known, body.lesson, body.name, body.word))

    @router.post("/forget")
    def forget(body: Forget) -> replies.Purged | replies.Changed:
        _exactly_one("a name, a word's id or a lesson's id", body.name, body.word, body.lesson)
        if body.purge:
            return purge(jobs, body.name, body.word, body.lesson, body.preview)
        if body.preview:
            raise Refused("bad_request", "only a purge has a preview, as `undo` takes back any other forgetting")
        return jobs.change(lambda known: edits.forget(known, jobs.snapshots, body.name, body.word, body.lesson))

    @router.post("/undo")
    def undo(body: Undo) -> replies.Changed:
        return jobs.change(lambda known: edits.undo(known, jobs.snapshots, body.past_purge))

    @router.post("/redo")
    def redo(body: Body) -> replies.Changed:
        return jobs.change(edits.redo)

    @router.get("/history")
    def history() -> replies.History:
        return jobs.run(edits.next_steps)

    @router.get("/forgotten")
    def still_stored() -> replies.Forgotten:
        return forgotten(jobs)

    @router.get("/lessons/{lesson}")
    def lesson_info(lesson: LessonId) -> replies.LessonInfo:
        return jobs.run(lambda known: edits.lesson_info(known, lesson))

    @router.get("/lessons/{lesson}/picture", response_class=Response, responses={200: {"content": {"image/png": {}}}})
    def picture(lesson: LessonId) -> Response:
        return Response(_stored(jobs, lesson).picture, media_type="image/png")

    @router.get("/lessons/{lesson}/mask", response_class=Response, responses={200: {"content": {"image/png": {}}}})
    def mask(lesson: LessonId) -> Response:
        return Response(_stored(jobs, lesson).mask, media_type="image/png")

    @router.get(
        "/lessons/{lesson}/recording", response_class=Response, responses={200: {"content": {"audio/flac": {}}}}
    )
    def recording(lesson: LessonId) -> Response:
        if (sound := _stored(jobs, lesson).recording) is None:
            raise Refused("no_recording", f"lesson {lesson} has only a typed name")
        return Response(sound, media_type="audio/flac")

    @router.get(
        "/lessons/{lesson}/utterance", response_class=Response, responses={200: {"content": {"audio/flac": {}}}}
    )
    def utterance(lesson: LessonId) -> Response:
        whole = _stored(jobs, lesson).utterance
        return Response(whole, media_type="audio/flac") if whole else recording(lesson)

    return router


def _stored(jobs: Jobs, lesson: int) -> records.Lesson:
    jobs.run(lambda known: known.learner.lexicon.entry(lesson))
    return jobs.store.lesson(lesson)


def _exactly_one(choices: str, *given: object) -> None:
    if sum(item is not None for item in given) != 1:
        raise Refused("bad_request", f"give exactly one of {choices}")
