"""The API, put together."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import APIRouter, FastAPI

from ..runtime import replies
from .errors import handle_errors
from .guard import Guard

_FAILURES: dict[int | str, dict[str, Any]] = {"4XX": {"model": replies.Failure}, 503: {"model": replies.Failure}}


def make_api(routers: Sequence[APIRouter], on_damage: Callable[[], None]) -> FastAPI:
    app = FastAPI(
        title="showtell",
        version="1",
        openapi_url="/v1/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        responses=_FAILURES,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # or a plug-in's exporter would get the requests
    )
    for router in routers:
        app.include_router(router)
    handle_errors(app, on_damage)
    app.add_middleware(Guard)
    return app
