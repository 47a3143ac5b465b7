"""The memory that requests and the files in them may take between them, so that no mix of them can use it all."""

import ctypes
import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .errors import Refused

MOST_BYTES = 320 * 2**20
PER_REQUEST_BYTE = 5  # a request is held as bytes, as text, as parsed JSON and as a decoded file
PER_FILE_BYTE = PER_REQUEST_BYTE * 4 / 3  # it comes in base64
SMALL_BYTES = 32 * 2**20  # a decoding this small is not counted: those run one at a time, on the worker

_lock = threading.Lock()
_taken = 0
_freed = 0  # given back, but perhaps not yet to the system


def return_large_blocks() -> None:
    """Call once. Left alone, glibc keeps freed blocks of up to 32 MB for each thread, where no other can use them."""
    with suppress(AttributeError):
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(-3, 8 * 2**20)  # M_MMAP_THRESHOLD
        mallopt(-1, 16 * 2**20)  # M_TRIM_THRESHOLD


def take(size: int) -> None:
    global _taken, _freed
    with _lock:
        if _taken + size > MOST_BYTES:
            raise Refused("busy", "the robot holds too many large requests; try again in a moment")
        _taken += size
        if crowded := _taken + _freed > MOST_BYTES:
            _freed = 0
    if crowded:
        gc.collect()  # a refusal's traceback holds its request in a cycle
        with suppress(AttributeError):  # only glibc has it, and only glibc keeps what is freed
            ctypes.CDLL(None).malloc_trim(0)


def give_back(size: int) -> None:
    global _taken, _freed
    with _lock:
        _taken, _freed = _taken - size, _freed + size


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
