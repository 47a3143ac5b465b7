"""Bounds on what clients can make the daemon hold: bytes, requests in hand and time spent waiting for them."""

import asyncio
import re
from collections.abc import AsyncIterator
from itertools import islice

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...learner import budget
from ...learner.errors import Refused
from .errors import failure

MOST_REQUEST_BYTES = 48 * 2**20
SMALL_BYTES = 64 * 2**10  # a request this small is never turned away for the bytes that others hold
MOST_IN_HAND = 64
STALL_S = 20

ALWAYS = ("/v1/status", "/v1/stop", "/v1/events")  # served on the event loop, so they queue behind nothing
STREAMED = ("/v1/import",)

# ASCII in quotes, with any escape that a JSON writer may use within base64.
_FILE = re.compile(rb'"(?:image|audio)"\s*+:\s*+"(?:[ !#-\[\]-~]++|\\[/nr]|\\u00[0-7])*+"')


async def chunks(request: Request, most: int) -> AsyncIterator[bytes]:
    """The body as it arrives, refused from its header if it says that it is too large."""
    too_large = Refused("too_large", f"the request is over {most // 2**20} MB; send a smaller file")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    stream, size = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(STALL_S):
                chunk = await anext(stream, None)
        except TimeoutError, ClientDisconnect:
            raise Refused("too_slow", f"the request stopped arriving for {STALL_S} s; send it again") from None
        if chunk is None:
            return
        if (size := size + len(chunk)) > most:
            raise too_large
        yield chunk


def _checked(body: bytes) -> bytes:
    """Only files may be large: other JSON takes up to thirty times its size once it is parsed."""
    if len(body) > SMALL_BYTES:
        files = sum(found.end() - found.start() for found in islice(_FILE.finditer(body), 2))
        if len(body) - files > SMALL_BYTES:
            cure = "send `image` and `audio` as JSON strings of base64, and keep the rest short"
            raise Refused("too_large", f"besides its files the request is over {SMALL_BYTES // 2**10} kB; {cure}")
    return body


def is_raw_frame(request: Request) -> bool:
    return request.scope["path"] == "/v1/frame" and request.headers.get("content-type", "").lower().startswith("image/")


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._in_hand = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in STREAMED:
            return await self._app(scope, receive, send)
        parts, size, taken, counted = [], 0, 0, False
        try:
            request = Request(scope, receive)
            declared = int(request.headers.get("content-length", 0))
            async for chunk in chunks(request, MOST_REQUEST_BYTES):
                parts.append(chunk)
                if (size := size + len(chunk)) > SMALL_BYTES:
                    # All at once if it can be, or several that arrive together would each get a part and fail.
                    needed = budget.PER_REQUEST_BYTE * max(size, declared)
                    budget.take(needed - taken)
                    taken = needed
            raw = is_raw_frame(request)
            unread: list[Message] = [
                {"type": "http.request", "body": b"".join(parts) if raw else _checked(b"".join(parts)) or b"{}"}
            ]
            parts.clear()
            if scope["path"] not in ALWAYS:
                if self._in_hand >= MOST_IN_HAND:
                    raise Refused("busy", f"the robot has {MOST_IN_HAND} requests in hand; try again in a moment")
                self._in_hand, counted = self._in_hand + 1, True
            if not raw:  # every other body is JSON, whatever `curl -d` calls it, and none at all is an empty object
                headers = [header for header in scope["headers"] if header[0] != b"content-type"]
                scope["headers"] = [*headers, (b"content-type", b"application/json")]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, replay, send)
        except Refused as error:
            await failure(error.code, error.message)(scope, receive, send)
        finally:
            self._in_hand -= counted
            budget.give_back(taken)
