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

from ..hal.drivers import BadDriver
from ..learner import budget
from ..learner.errors import Refused
from .api.connection import ListeningSocket, with_callers
from .api.guard import MOST_IN_HAND
from .app import App
from .runtime import systemd
from .runtime.config import Config
from .runtime.exclusive import own_socket, own_state

log = logging.getLogger(__name__)

TICK_S = 1.0


def serve(read_config: Callable[[], Config], make_app: Callable[..., App] = App) -> None:
    """Run until SIGTERM or SIGINT. `read_config` is called again on SIGHUP."""
    os.umask(0o077)
    config = read_config()
    logging.basicConfig(handlers=[systemd.log_handler()], format="%(message)s")
    logging.getLogger("showtell").setLevel(config.log_level.upper())
    cv2.setNumThreads(1)  # its pool would only take cores from the encoders
    budget.return_large_blocks()
    sys.setswitchinterval(0.002)  # `status` and `stop` get their turn promptly while the worker computes
    folder = config.state_folder()
    with own_state(folder, config.mock), own_socket(config.socket) as listener:
        try:
            app = make_app(config, folder)
        except BadDriver as error:
            raise Refused("bad_config", str(error)) from error
        with suppress(OSError):
            folder.chmod(0o700)
        log.info("listening on %s, with lessons in %s", listener.getsockname(), folder)
        # Until the loop runs, and again while the last snapshot is taken, a signal must not cut anything short.
        service = _Service(app, read_config, listener)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(service.server, "should_exit", True))
        signal.signal(signal.SIGHUP, lambda *_: setattr(service, "should_reload", True))
        try:
            app.start()
            asyncio.run(service.run())
        finally:
            app.close()
    log.info("stopped")


class _Service:
    def __init__(self, app: App, read_config: Callable[[], Config], listening: socket.socket) -> None:
        self._listener = ListeningSocket(listening)
        self.server = uvicorn.Server(
            uvicorn.Config(
                with_callers(app.api, self._listener),
                interface="asgi3",
                http="httptools",
                ws="none",
                lifespan="off",
                log_config=None,
                log_level="error",
                access_log=False,
                proxy_headers=False,
                headers=[("showtell-mock", "1")] if app.config.now.mock else [],
                server_header=False,
                date_header=False,
                timeout_keep_alive=60,
                timeout_graceful_shutdown=5,
            )
        )
        self.should_reload = False
        self._app, self._read_config = app, read_config
        self._watchdog_s = systemd.watchdog_interval_s()
        self._beats = -1
        self._told = ""
        self._ready = False

    async def run(self) -> None:
        anyio.to_thread.current_default_thread_limiter().total_tokens = MOST_IN_HAND + 8
        serving = asyncio.create_task(self.server.serve([self._listener]))
        clock, next_tick = asyncio.get_running_loop().time, 0.0
        while not (self.server.should_exit or serving.done()):
            if self._app.reloader.trial_ended:
                await asyncio.to_thread(self._app.reloader.judge_trial)
            if self.should_reload:
                self.should_reload = False
                await asyncio.to_thread(self._reload)
            if clock() >= next_tick or not self._ready:
                next_tick = clock() + min(TICK_S, self._watchdog_s or TICK_S)
                self._tick()
            await asyncio.sleep(0.2 if self._ready else 0.02)
        systemd.notify("STOPPING=1\nSTATUS=stopping")
        await asyncio.to_thread(self._app.wind_down)  # while the server waits for the requests in hand
        await serving

    def _tick(self) -> None:
        app = self._app
        if self._watchdog_s and app.worker.beats != self._beats:
            self._beats = app.worker.beats
            systemd.notify("WATCHDOG=1")
        app.tick()
        # A long rebuild or a missing model is no reason to time the start out: the socket says what is going on.
        if not self._ready and app.reporter.status().state != "starting":
            self._ready = True
            gc.freeze()  # or every full collection would walk the libraries and the lessons again
            systemd.notify("READY=1")
        if (text := self._status_text()) != self._told:
            self._told = text
            systemd.notify(f"STATUS={text}")

    def _status_text(self) -> str:
        status = self._app.reporter.status()
        if status.state != "ready":
            return " ".join(self._app.reporter.problem.message.split())
        missing = [f"{kind} missing" for kind, device in status.devices.items() if device.state == "missing"]
        return "; ".join([f"ready (words: {status.words}, lessons: {status.lessons})", *missing])

    def _reload(self) -> None:
        systemd.notify("RELOADING=1")
        try:
            self._app.reloader.reconfigure(self._read_config())
            logging.getLogger("showtell").setLevel(self._app.config.now.log_level.upper())
            log.info("config reloaded")
        except (Refused, BadDriver) as error:
            self._app.reloader.notice = f"the config was not reloaded: {error}"
        except (Exception, SystemExit) as error:
            log.exception("a plug-in failed")
            self._app.reloader.notice = f"the config was not reloaded: a plug-in failed ({error!r}); see the log"
        if self._app.reloader.notice:
            log.warning("%s", self._app.reloader.notice)
        systemd.notify("READY=1")
