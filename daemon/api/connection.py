"""What HTTP does not tell a route: which Unix user is calling, and when they hang up.

The server is handed a listening socket of ours, so each connection is a socket of ours too. It gives its number as the
peer's port, which ASGI passes on as the request's `client`.
"""

import asyncio
import itertools
import os
import socket
import struct
from contextlib import suppress
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..runtime.caller import Caller

HEADERS_WITHIN_S = 10
MOST_UNREAD_BYTES = 128 * 1024  # of headers, or of a body that the server has buffered
MOST_CONNECTIONS = 512


class ListeningSocket(socket.socket):
    def __init__(self, listening: socket.socket) -> None:
        super().__init__(fileno=listening.dup().detach())
        self.connections: dict[int, Connection] = {}
        self._numbers = itertools.count()

    def accept(self) -> tuple[socket.socket, Any]:
        accepted, address = super().accept()
        if len(self.connections) >= MOST_CONNECTIONS:  # an idle one makes way, so that `stop` always gets in
            idle = next((other for other in self.connections.values() if not other.requests), None)
            if idle is None:
                accepted.close()
                raise ConnectionAbortedError
            idle.hang_up()
        return Connection(accepted, next(self._numbers), self.connections), address


class Connection(socket.socket):
    def __init__(self, accepted: socket.socket, number: int, open_ones: dict[int, Connection]) -> None:
        super().__init__(fileno=accepted.detach())
        self.caller = Caller(_user_of(self))
        self.requests = 0  # that are being served
        self._number, self._open_ones = number, open_ones
        self._unread = 0  # bytes received since a route last took any
        self._unwanted = 0  # bytes still to come of a body that was refused
        self._impatience: asyncio.TimerHandle | None = None
        self._expect_headers()
        open_ones[number] = self

    def getpeername(self) -> tuple[str, int]:
        return "unix", self._number

    def recv(self, size: int, flags: int = 0) -> bytes:
        if self._unread > MOST_UNREAD_BYTES:
            raise ConnectionAbortedError
        data = super().recv(size, flags)
        dropped = min(len(data), self._unwanted)
        self._unwanted -= dropped
        self._unread += len(data) - dropped
        if len(data) > dropped and not self.requests:
            self._expect_headers()
        return data

    def hang_up(self) -> None:
        """The server then finds the connection broken, and closes it."""
        self._open_ones.pop(self._number, None)
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._open_ones.pop(self._number, None)
        self.caller.gone.set()
        self._stop_expecting()
        super().close()

    async def serve(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        left = int(dict(scope["headers"]).get(b"content-length", 0))

        async def counted() -> Message:
            nonlocal left
            message = await receive()
            left, self._unread = left - len(message.get("body", b"")), 0
            return message

        self._stop_expecting()
        self.requests, self._unread, self._unwanted = self.requests + 1, 0, 0
        scope["state"] = {"caller": self.caller, "hang_up": self.hang_up}
        try:
            await app(scope, counted, send)
        finally:
            self.requests -= 1
            self._unwanted = max(0, left)  # a client may have to finish sending before it reads the refusal

    def _expect_headers(self) -> None:
        if self._impatience is None:
            self._impatience = asyncio.get_running_loop().call_later(HEADERS_WITHIN_S, self.hang_up)

    def _stop_expecting(self) -> None:
        if self._impatience is not None:
            self._impatience.cancel()
            self._impatience = None


def _user_of(connection: socket.socket) -> int:
    """It tells whose question `correct` means, and grants nothing. Off Linux, all callers count as one user."""
    if not hasattr(socket, "SO_PEERCRED"):
        return os.getuid()
    return struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[1]


def with_callers(app: ASGIApp, listener: ListeningSocket) -> ASGIApp:
    """The app, with each request's `caller` and `hang_up` in its state."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if connection := listener.connections.get(scope["client"][1]):
            await connection.serve(app, scope, receive, send)
        else:  # it has been hung up on, and uvicorn logs a request that gets no reply
            await send({"type": "http.response.start", "status": 503})
            await send({"type": "http.response.body"})

    return serve
