"""Passing a request to the daemon's socket, and the reply back as it arrives."""

import asyncio
from contextlib import closing, suppress
from urllib.parse import quote

import h11
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from .gate import failure

CHUNK_BYTES = 2**16
REQUEST_HEADERS = ("content-type", "content-length", "transfer-encoding")
REPLY_HEADERS = (b"content-type", b"content-length", b"allow")


class Relay:
    """Each request has a connection of its own, so none waits for another, and it closes when the browser hangs up."""

    def __init__(self, socket: str) -> None:
        self._socket = socket
        self._open: set[asyncio.StreamWriter] = set()

    def hang_up(self) -> None:
        for writer in self._open:
            writer.transport.abort()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = "stopped before it had answered; see its log"
        try:
            reader, writer = await asyncio.open_unix_connection(self._socket)
        except OSError as error:
            cause = (
                f"cannot be reached ({error.strerror}); start it with `showtell serve` or `systemctl start showtell`"
            )
        else:
            if await self._exchange(Request(scope, receive), send, reader, writer):
                return
        await failure("no_daemon", f"the daemon on {self._socket} {cause}", 503)(scope, receive, send)

    async def call(self, method: str, target: str, send: Send) -> None:
        """A request of the console's own, with no body. `send` gets nothing if there is no daemon."""
        with suppress(OSError):
            reader, writer = await asyncio.open_unix_connection(self._socket)
            with closing(writer):
                http = h11.Connection(h11.CLIENT)
                writer.write(http.send(h11.Request(method=method, target=target, headers=_headers(Headers()))))
                await _answer(http, reader, send)

    async def _exchange(
        self, request: Request, send: Send, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> bool:
        """Both ways run at once, as the daemon may refuse an upload from its header. Says whether a reply began."""
        http = h11.Connection(h11.CLIENT)
        self._open.add(writer)
        with closing(writer):
            asking = asyncio.create_task(_ask(http, request, writer))
            try:
                return await _answer(http, reader, send)
            finally:
                asking.cancel()
                self._open.remove(writer)


async def _ask(http: h11.Connection, request: Request, writer: asyncio.StreamWriter) -> None:
    target = quote(f"/v1/{request.path_params['path']}")
    if query := request.scope["query_string"]:
        target += "?" + quote(query, safe="=&%+")
    with suppress(ClientDisconnect):
        with suppress(ConnectionError):  # it has refused, and its reason waits to be read
            head = h11.Request(method=request.method, target=target, headers=_headers(request.headers))
            writer.write(http.send(head))
            async for chunk in request.stream():
                writer.write(http.send(h11.Data(chunk)))
                await writer.drain()
            writer.write(http.send(h11.EndOfMessage()))
        while (await request.receive())["type"] != "http.disconnect":
            pass
    writer.transport.abort()


def _headers(given: Headers) -> list[tuple[str, str]]:
    return [("host", "showtell"), *((name, given[name]) for name in REQUEST_HEADERS if name in given)]


async def _answer(http: h11.Connection, reader: asyncio.StreamReader, send: Send) -> bool:
    """A reply that is cut short stays cut short, so that half an export never passes for a whole one."""
    began = False
    with suppress(ConnectionError, h11.RemoteProtocolError):
        while not isinstance(event := http.next_event(), h11.EndOfMessage | h11.ConnectionClosed):
            if event is h11.NEED_DATA:
                http.receive_data(await reader.read(CHUNK_BYTES))
            elif isinstance(event, h11.Response):
                headers = [(name, value) for name, value in event.headers if name in REPLY_HEADERS]
                await send({"type": "http.response.start", "status": event.status_code, "headers": headers})
                began = True
            elif isinstance(event, h11.Data):
                await send({"type": "http.response.body", "body": bytes(event.data), "more_body": True})
        if began:
            await send({"type": "http.response.body"})
    return began
