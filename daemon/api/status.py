"""How the daemon is."""

from collections.abc import Callable

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from ..runtime import replies
from ..skills.checkup import Checkup
from ..skills.status import StatusReporter
from .bodies import Body


def routes(reporter: StatusReporter, check_up: Callable[[], Checkup]) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.get("/status", response_model=replies.Status)
    async def status() -> Response:
        now = reporter.status()
        if now.state == "ready":
            return Response(now.model_dump_json(), media_type="application/json")
        error = {"code": reporter.problem.code, "message": reporter.problem.message}
        return JSONResponse({**now.model_dump(mode="json"), "error": error}, 503)

    @router.post("/checkup")
    def checkup(body: Body) -> Checkup:
        """What `showtell doctor` reports. The microphone listens for a second, and only its level is kept."""
        return check_up()

    return router
