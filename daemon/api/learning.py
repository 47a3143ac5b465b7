"""Showing and telling."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from ...learner.errors import Refused
from ..runtime import replies
from ..skills.ask import Asking
from ..skills.find import Finder
from ..skills.hear import Hearing, Naming
from ..skills.look import Looking
from ..skills.teach import Teaching
from ..skills.teach_views import ViewTeaching
from .bodies import Body, File, Id, TheCaller, WithImage, WithNaming, WithPrompt, WithTarget, contents


class Teach(WithTarget, WithNaming):
    listen: bool = False
    no: bool = False
    seconds: Annotated[float, Field(ge=1, le=60, strict=True)] | None = None


class Correct(WithTarget, WithNaming):
    question: Id | None = None
    listen: bool = False
    no: bool = False


class Hear(Body):
    audio: File | None = None


class Look(WithImage):
    draw: bool = False


class Outline(WithPrompt):
    draw: bool = False


class Find(WithImage, WithNaming):
    pass


class RecordTable(WithImage):
    region: tuple[Id, Id, Id, Id] | None = None
    clear: bool = False


def routes(
    teaching: Teaching, views: ViewTeaching, asking: Asking, hearing: Hearing, looking: Looking, finder: Finder
) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.post("/teach")
    def teach(body: Teach, caller: TheCaller) -> replies.Taught:
        if body.seconds is not None:
            if body.no:
                raise Refused("bad_request", "a counter-example is one view; leave out seconds")
            return views.teach(body.target(), body.naming(body.listen), body.seconds, caller)
        if body.no:
            return teaching.deny(body.target(), body.naming(body.listen), caller)
        return teaching.teach(body.target(), body.naming(body.listen), caller)

    @router.post("/ask")
    def ask(body: WithTarget, caller: TheCaller) -> replies.Asked:
        return asking.ask(body.target(), caller)

    @router.post("/correct")
    def correct(body: Correct, caller: TheCaller) -> replies.Taught:
        if body.no:
            if body.naming(body.listen) != Naming():
                raise Refused("bad_request", "give the right name or say no, not both")
            return teaching.deny_answer(body.question, body.target(), caller)
        return teaching.correct(body.question, body.target(), body.naming(body.listen), caller)

    @router.post("/hear")
    def hear(body: Hear, caller: TheCaller) -> replies.Verdict:
        return hearing.hear(Naming(audio=contents("audio", body.audio)), caller)

    @router.post("/look")
    def look(body: Look) -> replies.Looked:
        return looking.look(body.picture(), body.draw)

    @router.post("/outline")
    def outline(body: Outline) -> replies.Outlined:
        return looking.outline(body.target(), body.draw)

    @router.post("/find")
    def find(body: Find, caller: TheCaller) -> replies.Found:
        return finder.find(body.naming(), caller, body.picture())

    @router.post("/table")
    def table(body: RecordTable) -> replies.TableState:
        if body.clear and (body.region or body.image is not None):
            raise Refused("bad_request", "give a region or an image, or clear the record, not both")
        return looking.record_table(body.region, body.clear, body.picture())

    return router
