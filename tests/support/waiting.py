"""Waiting for another thread or process, with patience enough for a loaded machine."""

import time


def wait_until(condition, timeout_s=30):
    """Returns the first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {timeout_s} s"
        time.sleep(0.01)
    return value
