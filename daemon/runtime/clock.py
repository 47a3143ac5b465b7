"""Telling clients when something happened."""

import time

STEP_S = 0.05  # a smaller change in the gap between the two clocks is only the time taken to read them

_gap = time.time() - time.monotonic()


def unix_time(monotonic: float) -> float:
    """To the millisecond. One moment always gives one number, until the system's clock is set."""
    global _gap
    before, now, after = time.monotonic(), time.time(), time.monotonic()
    if not now - after - STEP_S < _gap < now - before + STEP_S:
        _gap = now - after
    return round(monotonic + _gap, 3)
