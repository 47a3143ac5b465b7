"""Running the daemon: start, the heartbeat for systemd, reloading and shutdown."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import anyio.to_thread
import cv2
import uvicorn

from ..learner.errors import Refused
from . import systemd
from .api.app import make_app
from .api.connection import Connection
from .api.guard import MOST_IN_HAND
from .config import Config
from .ownership import own_socket, own_state
from .robot import Robot

log = logging.getLogger(__name__)

TICK_S = 1.0


def serve(read_config: Callable[[], Config], make_robot: Callable[..., Robot] = Robot) -> None:
    """Run until SIGTERM or SIGINT. `read_config` is called again on SIGHUP."""
    os.umask(0o077)
    config = read_config()
    logging.basicConfig(handlers=[systemd.log_handler()], format="%(message)s")
    logging.getLogger("showtell").setLevel(config.log_level.upper())
    cv2.setNumThreads(1)  # its pool would only take cores from the encoders
    sys.setswitchinterval(0.002)  # `status` and `stop` get their turn promptly while the worker computes
    folder = config.state_folder()
    with own_state(folder), own_socket(config.socket) as listener:
        robot = make_robot(config, folder)
        with suppress(OSError):
            folder.chmod(0o700)
        log.info("listening on %s, with lessons in %s", listener.getsockname(), folder)
        # Until the loop runs, and again while the last snapshot is taken, a signal must not cut anything short.
        server = _Server(robot, read_config)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_reload", True))
        try:
            robot.start()
            server.run([listener])
        finally:
            robot.close()
    log.info("stopped")


class _Server(uvicorn.Server):
    def __init__(self, robot: Robot, read_config: Callable[[], Config]) -> None:
        super().__init__(
            uvicorn.Config(
                make_app(robot),
                http=Connection,
                loop="asyncio",
                ws="none",
                lifespan="off",
                log_config=None,
                log_level="error",
                access_log=False,
                proxy_headers=False,
                headers=[("showtell-mock", "1")] if robot.config.mock else [],
                server_header=False,
                date_header=False,
                timeout_keep_alive=60,
                timeout_graceful_shutdown=5,
            )
        )
        self.should_reload = False
        self._robot, self._read_config = robot, read_config
        self._watchdog_s = systemd.watchdog_interval_s()
        self._beats = -1
        self._told = ""
        self._ready = False

    async def main_loop(self) -> None:
        anyio.to_thread.current_default_thread_limiter().total_tokens = MOST_IN_HAND + 8
        self.server_state.default_headers = self.config.encoded_headers  # which uvicorn's own loop would set
        clock, next_tick = asyncio.get_running_loop().time, 0.0
        while not self.should_exit:
            if self.should_reload:
                self.should_reload = False
                await asyncio.to_thread(self._reload)
            if clock() >= next_tick or not self._ready:
                next_tick = clock() + min(TICK_S, self._watchdog_s or TICK_S)
                self._tick()
            await asyncio.sleep(0.2 if self._ready else 0.02)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        systemd.notify("STOPPING=1\nSTATUS=stopping")
        await asyncio.to_thread(self._robot.wind_down)
        await super().shutdown(sockets)

    def _tick(self) -> None:
        mind = self._robot.mind
        if self._watchdog_s and mind.worker.beats != self._beats:
            self._beats = mind.worker.beats
            systemd.notify("WATCHDOG=1")
        mind.tick()
        # A long rebuild or a missing model is no reason to time the start out: the socket says what is going on.
        if not self._ready and mind.state != "starting":
            self._ready = True
            gc.freeze()  # or every full collection would walk the libraries and the lessons again
            systemd.notify("READY=1")
        if (text := self._status_text()) != self._told:
            self._told = text
            systemd.notify(f"STATUS={text}")

    def _status_text(self) -> str:
        status = self._robot.status()
        if status.state != "ready":
            return " ".join(self._robot.mind.problem.message.split())
        missing = [f"{kind} missing" for kind, device in status.devices.items() if device.state == "missing"]
        return "; ".join([f"ready (words: {status.words}, lessons: {status.lessons})", *missing])

    def _reload(self) -> None:
        systemd.notify("RELOADING=1")
        try:
            self._robot.reconfigure(self._read_config())
            logging.getLogger("showtell").setLevel(self._robot.config.log_level.upper())
            log.info("config reloaded")
        except Refused as error:
            self._robot.config_notice = f"the config was not reloaded: {error}"
        if self._robot.config_notice:
            log.warning("%s", self._robot.config_notice)
        systemd.notify("READY=1")
