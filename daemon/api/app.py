"""The API, put together."""

from typing import Any

from fastapi import FastAPI

from .. import replies
from ..review import Reviewer
from ..robot import Robot
from . import arm, events, learning, mock, review, state, words
from .errors import handle_errors
from .guard import Guard

_FAILURES: dict[int | str, dict[str, Any]] = {"4XX": {"model": replies.Failure}, 503: {"model": replies.Failure}}


def make_app(robot: Robot) -> FastAPI:
    app = FastAPI(
        title="showtell",
        version="1",
        openapi_url="/v1/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        responses=_FAILURES,
    )
    app.state.robot, app.state.reviewer = robot, Reviewer(robot.mind)
    for routes in (learning, state, events, arm, words, review, mock):
        app.include_router(routes.router)
    handle_errors(app)
    app.add_middleware(Guard)
    return app
