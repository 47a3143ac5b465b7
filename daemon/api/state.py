"""The daemon's state: status, snapshots, and carrying lessons between robots."""

import tempfile

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, StreamingResponse

from .. import replies
from ..checkup import Checkup, examine
from ..lessons.archive.exporting import export_archive
from ..lessons.archive.format import MOST_BYTES
from ..lessons.archive.importing import import_archive, one_at_a_time, require_room
from ..lessons.restore import restore as restore_snapshot
from .bodies import Body, TheRobot
from .guard import chunks

router = APIRouter(prefix="/v1")

ZIP = {"application/zip": {"schema": {"type": "string", "format": "binary"}}}


class Restore(Body):
    snapshot: str | None = None


@router.get("/status", response_model=replies.Status)
async def status(robot: TheRobot) -> Response:
    now = robot.status()
    if now.state == "ready":
        return Response(now.model_dump_json(), media_type="application/json")
    problem = robot.mind.problem
    error = {"code": problem.code, "message": problem.message}
    if now.state == "stopping":
        error = {"code": "stopping", "message": "showtell is shutting down"}
    return JSONResponse({**now.model_dump(mode="json"), "error": error}, 503)


@router.post("/checkup")
def checkup(body: Body, robot: TheRobot) -> Checkup:
    """What `showtell doctor` reports. The microphone listens for a second, and only its level is kept."""
    with robot.floor.take():
        return Checkup(findings=examine(robot.config, robot.devices, robot.arm.state, robot.mind.notices()))


@router.get("/snapshots")
def snapshots(robot: TheRobot) -> replies.SnapshotList:
    return replies.SnapshotList(snapshots=[snapshot.info() for snapshot in robot.mind.snapshots.all()])


@router.post("/snapshot")
def snapshot(body: Body, robot: TheRobot) -> replies.SnapshotInfo:
    with robot.mind.alone(writes=False):
        copy = robot.mind.snapshots.begin("manual")
    return copy.result().info()


@router.post("/restore")
def restore(body: Restore, robot: TheRobot) -> replies.Restored:
    return restore_snapshot(robot.mind, body.snapshot)


@router.get("/export", response_class=StreamingResponse, responses={200: {"content": ZIP}})
def export(robot: TheRobot) -> StreamingResponse:
    return StreamingResponse(export_archive(robot.mind), media_type="application/zip")


@router.post("/import", openapi_extra={"requestBody": {"content": ZIP}})
async def import_(request: Request, robot: TheRobot) -> replies.Imported:
    store = robot.mind.store
    with one_at_a_time():
        with store.unwritable():
            upload = tempfile.TemporaryFile(dir=store.folder)  # noqa: SIM115
        with upload:
            async for chunk in chunks(request, MOST_BYTES):
                with store.unwritable():
                    require_room(store.folder, len(chunk))
                    await run_in_threadpool(upload.write, chunk)
            return await run_in_threadpool(import_archive, robot.mind, robot.events, upload, request.state.caller)
