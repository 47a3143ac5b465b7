"""A page's WebSocket: events one way, and "stop" the other.

A browser gives all its tabs six HTTP connections between them. WebSockets do not count, so Stop waits behind nothing.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from .relay import Relay

RETRY_S = 1.0


async def link(relay: Relay, page: WebSocket) -> None:
    await page.accept()

    async def tell(line: str) -> None:
        with suppress(RuntimeError, WebSocketDisconnect):  # a tab that has closed must not cut its own stop short
            await page.send_text(line)

    following = asyncio.create_task(_follow(relay, tell))
    try:
        while (message := await page.receive())["type"] == "websocket.receive":
            if message.get("text") == "stop":
                await tell(json.dumps({"event": "stopped", "ok": await _stop(relay)}))
    finally:
        following.cancel()


async def _stop(relay: Relay) -> bool:
    statuses = []

    async def heed(message: Message) -> None:
        statuses.append(message.get("status"))

    await relay.call("POST", "/v1/stop", heed)
    return 200 in statuses


async def _follow(relay: Relay, tell: Callable[[str], Awaitable[None]]) -> None:
    """Adds "connected" and "lost" to the daemon's events, as some may have been missed between the two."""
    following, rest = False, b""

    async def heed(message: Message) -> None:
        nonlocal following, rest
        if "status" in message:
            following, rest = message["status"] == 200, b""
        if following and "status" in message:
            await tell('{"event": "connected"}')
        elif following:
            *lines, rest = (rest + message.get("body", b"")).split(b"\n")
            for line in lines:
                await tell(line.decode())

    while True:
        await relay.call("GET", "/v1/events?levels=true", heed)
        await tell('{"event": "lost"}')
        await asyncio.sleep(RETRY_S)
