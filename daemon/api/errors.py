"""Every failure as `{"error": {"code", "message"}}`."""

import logging
import sqlite3
from collections.abc import Callable

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from ...hal.device import DeviceError
from ...learner.errors import Refused
from ..lessons import schema

log = logging.getLogger(__name__)

_STATUS = {
    404: ("unknown_word", "unknown_lesson", "unknown_snapshot", "no_recording", "not_found"),
    408: ("too_slow",),
    409: (
        *("which_object", "name_taken", "no_question", "nothing_to_undo", "nothing_to_redo"),
        *("not_mock", "not_feed", "feed_taken"),
    ),
    410: ("expired",),
    413: ("too_large",),
    503: (
        *("busy", "starting", "rebuilding", "stopping", "cannot_start", "no_models"),
        *("cannot_write", "damaged", "device", "newer_format", "purge_unfinished"),
    ),
}


def failure(code: str, message: str, status: int | None = None) -> JSONResponse:
    status = status or next((status for status, codes in _STATUS.items() if code in codes), 400)
    return JSONResponse({"error": {"code": code, "message": message.encode(errors="replace").decode()}}, status)


def handle_errors(app: FastAPI, on_damage: Callable[[], None]) -> None:
    @app.exception_handler(Refused)
    async def refused(request: Request, error: Refused) -> JSONResponse:
        return failure(error.code, error.message)

    @app.exception_handler(DeviceError)
    async def device(request: Request, error: DeviceError) -> JSONResponse:
        return failure("device", str(error))

    @app.exception_handler(sqlite3.Error)
    @app.exception_handler(schema.Damaged)
    async def database(request: Request, error: Exception) -> JSONResponse:
        log.error("the lesson database failed: %s", error)
        on_damage()
        return failure("damaged", f"the lesson database failed ({error}); see `showtell status`, then try again")

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return failure("bad_request", f"the body is not JSON ({first['ctx']['error']})")
        field = ".".join(map(str, first["loc"][1:])) or "the body"
        return failure("bad_request", f"{field[:80]}: {'unknown field' if 'extra' in first['type'] else first['msg']}")

    @app.exception_handler(HTTPException)
    async def http(request: Request, error: HTTPException) -> JSONResponse:
        code = {404: "not_found", 405: "wrong_method"}.get(error.status_code, "bad_request")
        reply = failure(code, f"{request.method} {request.url.path[:80]}: {error.detail}", error.status_code)
        reply.headers.update(error.headers or {})
        return reply

    @app.exception_handler(Exception)
    async def fault(request: Request, error: Exception) -> JSONResponse:
        return failure("fault", f"showtell has a fault ({type(error).__name__}); its log has the details", 500)
