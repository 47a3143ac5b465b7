"""How every other thread reaches the vocabulary: by jobs on the worker, with one change under way at a time."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...learner.errors import Refused
from ..runtime.worker import Worker
from .snapshots import Snapshots
from .store import Store
from .vocabulary import Vocabulary

START_WAIT_S = 15  # a request waits this long for the start before it is told what is going on
SLICE_S = 0.004  # of long work on the worker, between which questions get their turn


class Jobs:
    def __init__(self, worker: Worker, store: Store, snapshots: Snapshots) -> None:
        self.worker, self.store, self.snapshots = worker, store, snapshots
        self.vocabulary: Vocabulary | None = None
        self.state = "starting"
        self.problem = Refused("starting", "showtell is starting; try again in a moment")  # why it is not ready
        self.settled = threading.Event()  # loading has ended, well or badly
        self.changing = threading.RLock()  # the worker never waits for it, as its holder waits for the worker

    def run[T](self, job: Callable[[Vocabulary], T]) -> T:
        """Do a job that changes no lesson, once lessons are accepted."""
        self._await_start()
        return self.worker.run(lambda: job(self._ready()))

    def change[T](self, job: Callable[[Vocabulary], T]) -> T:
        """Do a job that writes. It waits for a purge or a restore on this thread, which leaves the worker free."""
        with self.alone():
            return self.run(job)

    @contextmanager
    def alone(self, writes: bool = True) -> Iterator[None]:
        """Hold off every other change."""
        self._await_start()
        with self.changing:
            if writes:
                self.snapshots.upgrade_store()
            yield

    def catch_up(self, action: str, summary: str) -> None:
        """After the store was changed behind the learner's back. A learner that is loaded later needs nothing."""
        vocabulary = self.worker.run(lambda: self.vocabulary)
        if vocabulary is None:
            return
        steps = vocabulary.catch_up(action, summary)

        def one_slice() -> bool:
            deadline = time.monotonic() + SLICE_S
            return self.vocabulary is vocabulary and any(time.monotonic() > deadline for _ in steps)

        while self.worker.run(one_slice):
            time.sleep(SLICE_S)  # which lets requests reach the worker's queue

    def _await_start(self) -> None:
        self.settled.wait(START_WAIT_S)
        self._ready()

    def _ready(self) -> Vocabulary:
        if self.vocabulary is None:
            raise Refused(self.problem.code, self.problem.message)
        return self.vocabulary
