"""The memory that requests and the files in them may take between them, so that no mix of them can use it all."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import Refused

MOST_BYTES = 360 * 2**20
PER_REQUEST_BYTE = 5  # a request is held as bytes, as text, as parsed JSON and as a decoded file
PER_FILE_BYTE = PER_REQUEST_BYTE * 4 / 3  # it comes in base64
SMALL_BYTES = 32 * 2**20  # a decoding this small is not counted: those run one at a time, on the worker

_lock = threading.Lock()
_taken = 0


def take(size: int) -> None:
    global _taken
    with _lock:
        if _taken + size > MOST_BYTES:
            raise Refused("busy", "the robot holds too many large requests; try again in a moment")
        _taken += size


def give_back(size: int) -> None:
    global _taken
    with _lock:
        _taken -= size


def room_beside(file: bytes) -> float:
    """The most that decoding this file can ever be given."""
    return MOST_BYTES - PER_FILE_BYTE * len(file) - 2**20


@contextmanager
def decoding(size: int) -> Iterator[None]:
    counted = size if size > SMALL_BYTES else 0
    take(counted)
    try:
        yield
    finally:
        give_back(counted)
