"""What must outlast a restart: that the arm was halted, was in the middle of a move, or has a thing in its jaws."""

import logging
import threading
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..runtime.files import write_durably

log = logging.getLogger(__name__)


class Flags(BaseModel):
    halted: str | None = None  # why
    moving: bool = False
    carrying: bool = False


class Latch(Flags):
    """Changes take effect at once, and reach the disk with `save`."""

    _path: Path
    _lock: threading.Lock

    @classmethod
    def load(cls, path: Path) -> Latch:
        try:
            latch = cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            latch = cls()
        except OSError, ValidationError:
            latch = cls(halted=f"{path.name} could not be read")
        if latch.moving:
            latch.halted, latch.moving = latch.halted or "the daemon ended in the middle of a move", False
        latch._path, latch._lock = path, threading.Lock()
        return latch

    def save(self) -> bool:
        with self._lock:
            try:
                write_durably(self._path, self.model_dump_json().encode())
            except OSError as error:
                log.error("arm: cannot write %s: %s", self._path, error.strerror)
                return False
            return True
