"""The one thread that owns the learner and writes the store."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress


def lower_priority() -> None:
    """Of this thread only, on Linux, and for good: so that copying a large store leaves the cores to questions."""
    if sys.platform == "linux":  # elsewhere it would slow the whole process
        with suppress(OSError):
            os.nice(7)


def in_background[**P, T](job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Wait for a long job that is done at a lower priority."""
    with ThreadPoolExecutor(1, "background", lower_priority) as thread:
        return thread.submit(job, *args, **kwargs).result()


class Worker:
    """Its queue is bounded by the API's limit on requests in hand, as each caller waits for its own job."""

    def __init__(self) -> None:
        self.beats = 0  # rises for as long as the worker makes progress
        self._pool = ThreadPoolExecutor(1, "worker")
        self._thread = self._pool.submit(threading.current_thread).result()
        self._ping: Future[None] | None = None

    def start[**P, T](self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future = self._pool.submit(job, *args, **kwargs)
        future.add_done_callback(lambda _: self.beat())
        return future

    def run[**P, T](self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if threading.current_thread() is self._thread:
            return job(*args, **kwargs)
        return self.start(job, *args, **kwargs).result()

    def beat(self) -> None:
        """Long jobs call this as they go."""
        self.beats += 1

    def ping(self) -> None:
        """Make an idle worker beat. A stuck one never gets to it."""
        if self._ping is None or self._ping.done():
            self._ping = self.start(lambda: None)

    def close(self) -> None:
        self._pool.shutdown()
