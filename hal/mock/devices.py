"""The mock camera, microphone and speaker."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..audio import Samples
from ..camera import Pixels
from ..device import CHECK_EVERY_S
from ..settings import DeviceSettings, SpeakerSettings
from .room import RATE, Ear
from .world import World

CHUNK_S = 0.02


class _Plug:
    def __init__(self, settings: DeviceSettings, world: World) -> None:
        self.kind, self._world = settings.kind, world

    def open(self) -> None:
        self.check()

    def check(self) -> None:
        self._world.require_plugged(self.kind)

    def close(self) -> None:
        """It holds nothing."""


class MockCamera(_Plug):
    identity = "mock"

    def grab(self, wanted: threading.Event) -> float:
        wanted.wait(CHECK_EVERY_S)
        self.check()
        return time.monotonic()

    def retrieve(self) -> Pixels:
        return self._world.render()


class _MockStream:
    rate = RATE

    def __init__(self, world: World, ear: Ear) -> None:
        self._world = world
        self._ear = ear

    def read(self, timeout_s: float = 1) -> Samples:
        time.sleep(max(0, min(CHUNK_S, timeout_s)))
        self._world.require_plugged("microphone")
        return self._world.room.hear(self._ear)


class MockMicrophone(_Plug):
    @contextmanager
    def listen(self) -> Iterator[_MockStream]:
        self.check()
        with self._world.room.ear() as ear:
            yield _MockStream(self._world, ear)


class MockSpeaker(_Plug):
    def __init__(self, settings: SpeakerSettings, world: World) -> None:
        super().__init__(settings, world)
        self._volume = np.float32(settings.volume)

    def play(self, samples: Samples, rate: int) -> None:
        self.check()
        self._world.room.play(samples * self._volume, rate)
        ends_at = time.monotonic() + len(samples) / rate
        while (left_s := ends_at - time.monotonic()) > 0:
            time.sleep(min(left_s, 0.1))
            self.check()
