"""Clocks and meters."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median


def milliseconds(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - began)


def by_turns[T](jobs: dict[str, Callable[[T], object]], inputs: Iterable[T]) -> dict[str, float]:
    """Each job's median. They take turns on every input, so that a busy moment slows them all alike."""
    times = [[milliseconds(lambda: job(given)) for job in jobs.values()] for given in inputs]  # noqa: B023
    return {name: median(own) for name, own in zip(jobs, zip(*times, strict=True), strict=True)}


def megabytes(pid: int, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


def idle_percent(pid: int, seconds: float) -> float:
    def used() -> int:
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))

    before = used()
    time.sleep(seconds)
    return 100 * (used() - before) / os.sysconf("SC_CLK_TCK") / seconds
