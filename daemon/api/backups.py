"""Snapshots, and carrying lessons between robots."""

import tempfile

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from ..lessons.archive.exporting import export_archive
from ..lessons.archive.format import MOST_BYTES
from ..lessons.archive.importing import import_archive, one_at_a_time, require_room
from ..lessons.jobs import Jobs
from ..lessons.restore import restore as restore_snapshot
from ..runtime import replies
from ..runtime.events import Events
from .bodies import Body
from .guard import chunks

ZIP = {"application/zip": {"schema": {"type": "string", "format": "binary"}}}


class Restore(Body):
    snapshot: str | None = None


def routes(jobs: Jobs, events: Events) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.get("/snapshots")
    def snapshots() -> replies.SnapshotList:
        return replies.SnapshotList(snapshots=[snapshot.info() for snapshot in jobs.snapshots.all()])

    @router.post("/snapshot")
    def snapshot(body: Body) -> replies.SnapshotInfo:
        with jobs.alone(writes=False):
            copy = jobs.snapshots.begin("manual")
        return copy.result().info()

    @router.post("/restore")
    def restore(body: Restore) -> replies.Restored:
        return restore_snapshot(jobs, body.snapshot)

    @router.get("/export", response_class=StreamingResponse, responses={200: {"content": ZIP}})
    def export() -> StreamingResponse:
        return StreamingResponse(export_archive(jobs), media_type="application/zip")

    @router.post("/import", openapi_extra={"requestBody": {"content": ZIP}})
    async def import_(request: Request) -> replies.Imported:
        store = jobs.store
        with one_at_a_time():
            with store.unwritable():
                upload = tempfile.TemporaryFile(dir=store.folder)  # noqa: SIM115
            with upload:
                async for chunk in chunks(request, MOST_BYTES):
                    with store.unwritable():
                        require_room(store.folder, len(chunk))
                        await run_in_threadpool(upload.write, chunk)
                return await run_in_threadpool(import_archive, jobs, events, upload, request.state.caller)

    return router
