"""What a microphone and a speaker are."""

from contextlib import AbstractContextManager
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..device import Device

Samples = NDArray[np.float32]  # mono, from -1 to 1


class Stream(Protocol):
    rate: int

    def read(self, timeout_s: float = 1) -> Samples:
        """All that was heard since the last read, waiting for at least some. Empty if none came in time."""


class Microphone(Device, Protocol):
    def listen(self) -> AbstractContextManager[Stream]:
        """The device records only inside this block."""


class Speaker(Device, Protocol):
    def play(self, samples: Samples, rate: int) -> None:
        """Returns once the sound has left the speaker."""
