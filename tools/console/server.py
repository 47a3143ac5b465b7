"""Serving the page and the relay on loopback."""

import logging
import secrets
import socket
from functools import partial
from pathlib import Path

import uvicorn
from starlette.routing import Mount, Route, Router, WebSocketRoute
from starlette.staticfiles import StaticFiles

from ...learner.errors import Refused
from .gate import Gate
from .link import link
from .relay import Relay

PAGE = Path(__file__).with_name("page")


class Console(uvicorn.Server):
    """It listens once it is made, so `link` can be opened at once. Port 0 is any free port."""

    def __init__(self, daemon_socket: str, port: int) -> None:
        try:
            self._listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0].lower()
            raise Refused("bad_port", f"cannot listen on port {port}: {cause}; choose another with --port") from None
        token = secrets.token_urlsafe(24)
        self.port: int = self._listener.getsockname()[1]
        self.link = f"http://127.0.0.1:{self.port}/{token}/"
        self._relay = Relay(daemon_socket)
        routes = [
            WebSocketRoute("/link", partial(link, self._relay)),
            Route("/v1/{path:path}", self._relay),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ]
        self._gate = Gate(Router([Mount(f"/{token}", routes=routes)]), token)
        config = uvicorn.Config(
            self._gate,
            loop="asyncio",
            ws="wsproto",
            ws_per_message_deflate=False,
            lifespan="off",
            log_level="error",
            access_log=False,  # it would hold the token
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        # The relay cuts a reply short on purpose whenever the daemon does.
        logging.getLogger("uvicorn.error").addFilter(lambda record: "without completing" not in str(record.msg))

    def single_use(self, link: str) -> str:
        return f"http://127.0.0.1:{self.port}{self._gate.invite(link)}"

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        super().run([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._relay.hang_up()  # or a page's long request would keep the console waiting
        await super().shutdown(sockets)
