"""What HTTP does not tell a route: which Unix user is calling, and when they hang up."""

import asyncio
import socket
import struct

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ..caller import Caller

HEADERS_WITHIN_S = 10
MOST_HEADER_BYTES = 64 * 1024
MOST_CONNECTIONS = 512


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        credentials = transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        self._caller = Caller(struct.unpack("iII", credentials)[1])
        self.app_state = {"caller": self._caller, "hang_up": transport.abort}
        self._impatience: asyncio.TimerHandle | None = None
        self._expect_headers()
        if len(self.connections) > MOST_CONNECTIONS:  # an idle one makes way, so that `stop` always gets in
            idle = (other for other in self.connections if other is not self and not getattr(other, "_serving", True))
            next(idle, self).transport.abort()

    @property
    def _serving(self) -> bool:
        return self.transport.is_closing() or (self.cycle is not None and not self.cycle.response_complete)

    def connection_lost(self, exc: Exception | None) -> None:
        self._caller.gone.set()
        self._stop_expecting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._impatience is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MOST_HEADER_BYTES:
                self.transport.abort()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._expect_headers()

    def on_headers_complete(self) -> None:
        self._stop_expecting()
        super().on_headers_complete()

    def _expect_headers(self) -> None:
        if self._impatience is None:
            self._header_bytes = 0
            self._impatience = self.loop.call_later(HEADERS_WITHIN_S, self.transport.abort)

    def _stop_expecting(self) -> None:
        if self._impatience is not None:
            self._impatience.cancel()
            self._impatience = None
