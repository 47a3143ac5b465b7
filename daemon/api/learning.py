"""Showing and telling."""

from fastapi import APIRouter, Response

from ...learner import media
from ...learner.errors import Refused
from .. import replies
from ..actions import Naming
from .bodies import Body, File, Id, TheCaller, TheRobot, WithImage, WithNaming, WithTarget, contents

router = APIRouter(prefix="/v1")


class Teach(WithTarget, WithNaming):
    listen: bool = False
    no: bool = False


class Correct(WithNaming):
    question: Id | None = None
    object: Id | None = None
    listen: bool = False
    no: bool = False


class Hear(Body):
    audio: File | None = None


class Look(WithImage):
    draw: bool = False


class Find(WithImage, WithNaming):
    pass


class Table(Body):
    region: tuple[Id, Id, Id, Id] | None = None
    clear: bool = False


@router.post("/teach")
def teach(body: Teach, robot: TheRobot, caller: TheCaller) -> replies.Taught:
    if body.no:
        return robot.actions.deny(body.target(), body.naming(body.listen), caller)
    return robot.actions.teach(body.target(), body.naming(body.listen), caller)


@router.post("/ask")
def ask(body: WithTarget, robot: TheRobot, caller: TheCaller) -> replies.Asked:
    return robot.actions.ask(body.target(), caller)


@router.post("/correct")
def correct(body: Correct, robot: TheRobot, caller: TheCaller) -> replies.Taught:
    if body.no:
        if body.naming(body.listen) != Naming():
            raise Refused("bad_request", "give the right name or say no, not both")
        return robot.actions.deny_answer(body.question, body.object, caller)
    return robot.actions.correct(body.question, body.object, body.naming(body.listen), caller)


@router.post("/hear")
def hear(body: Hear, robot: TheRobot, caller: TheCaller) -> replies.Verdict:
    return robot.actions.hear(Naming(audio=contents("audio", body.audio)), caller)


@router.post("/look")
def look(body: Look, robot: TheRobot) -> replies.Looked:
    return robot.actions.look(body.picture(), body.draw)


@router.post("/find")
def find(body: Find, robot: TheRobot, caller: TheCaller) -> replies.Found:
    return robot.actions.find(body.naming(), caller, body.picture())


@router.post("/table")
def table(body: Table, robot: TheRobot) -> replies.TableState:
    if body.clear and body.region:
        raise Refused("bad_request", "give a region or clear the record, not both")
    view = None if body.clear else robot.eyes.view()
    robot.mind.run(lambda _: robot.eyes.record_table(view, body.region))
    return replies.TableState(region=robot.eyes.region)


@router.get("/frame", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def frame(robot: TheRobot) -> Response:
    return Response(media.jpeg(robot.devices.camera.fresh().pixels), media_type="image/jpeg")
