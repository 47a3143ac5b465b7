"""Following what happens on the robot, and switching hands-free mode."""

import asyncio
import json
import threading
from contextlib import nullcontext, suppress

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, StrictBool
from starlette.types import Receive, Scope, Send

from ...learner.errors import Refused
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.config import LiveConfig
from ..runtime.events import Event, Events
from ..skills.follow import Following
from ..skills.hands_free import HandsFree
from . import event_schemas
from .bodies import Body, TheCaller

JSON_LINES = "application/x-ndjson"
MOST_WATCHERS = 32
MOST_BEHIND_BYTES = 2**20  # a watcher with this much unread is dropped
CHECK_S = 0.25


class Switch(Body):
    on: StrictBool


class Mode(BaseModel):
    on: bool
    move_arm: bool


class JsonLines(JSONResponse):
    media_type = JSON_LINES


class Feed(JsonLines):
    """One watcher's events, a line each. Publishers only ever hand it a line, so it can hold nobody up."""

    def __init__(
        self, events: Events, closing: threading.Event, caller: Caller, levels: bool, scene: Following | None
    ) -> None:
        self.background, self._scene = None, scene
        self._events, self._closing, self._caller, self._levels = events, closing, caller, levels
        self._loop = asyncio.get_running_loop()
        self._unsent: list[bytes] = []
        self._behind = 0
        self._news = asyncio.Event()
        self._ending = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if len(self._events) >= MOST_WATCHERS:
            raise Refused("busy", f"{MOST_WATCHERS} programs are watching already; close one of them")
        with self._events.watched(self._offer), self._scene.watched(self._offer) if self._scene else nullcontext():
            writing = asyncio.create_task(self._write(send))
            while not (writing.done() or self._over()):
                await asyncio.wait([writing], timeout=CHECK_S)
        self._ending = True
        self._news.set()
        await asyncio.wait([writing], timeout=CHECK_S)
        if not writing.done():  # it has stopped reading, and a polite close would wait for it for ever
            scope["state"]["hang_up"]()
        with suppress(asyncio.CancelledError):
            await writing

    def _over(self) -> bool:
        return self._closing.is_set() or self._caller.gone.is_set() or self._behind > MOST_BEHIND_BYTES

    def _offer(self, event: Event) -> None:
        if self._levels or event["event"] != "level":
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._queue, json.dumps(event).encode() + b"\n")

    def _queue(self, line: bytes) -> None:
        if self._behind <= MOST_BEHIND_BYTES:
            self._unsent.append(line)
            self._behind += len(line)
            self._news.set()

    async def _write(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", JSON_LINES.encode())]})
        while self._unsent or not self._ending:
            await self._news.wait()
            self._news.clear()
            lines, self._unsent = b"".join(self._unsent), []
            await send({"type": "http.response.body", "body": lines, "more_body": True})
            if self._behind <= MOST_BEHIND_BYTES:  # once a line has been missed, the stream can only end
                self._behind -= len(lines)
        await send({"type": "http.response.body"})


def routes(
    published: Events, following: Following, closing: threading.Event, mode: HandsFree, config: LiveConfig
) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.get("/events", response_class=JsonLines, responses={200: {"model": event_schemas.Event}})
    async def events(caller: TheCaller, levels: bool = False, scene: bool = False) -> Response:
        """Every event from now on, as a line of JSON.

        `levels` adds the microphone's level while it listens, and `scene` the things that appear, move and go.
        """
        return Feed(published, closing, caller, levels, following if scene else None)

    @router.get("/scene")
    def in_view() -> replies.InView:
        """The things in a new frame, with the ids that scene events give them."""
        return following.scene()

    @router.post("/hands-free")
    def hands_free(body: Switch) -> Mode:
        mode.switch(body.on)
        return Mode(on=mode.on, move_arm=config.now.hands_free.move_arm)

    return router
