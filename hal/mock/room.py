"""The air of the simulated room: what people say, what the speaker plays, and a faint noise."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import soxr

from ..audio import Samples

RATE = 16_000
NOISE = 0.001  # -60 dBFS
PAUSE_S = 0.3  # a person takes this long to begin after the robot starts to listen
GAP_S = 1.5  # between two things said to one listener
MOST_WAITING = 32
MOST_SPOKEN = 32
LONGEST_DELAY_S = 60


class Spoken(NamedTuple):
    samples: Samples
    rate: int
    number: int  # counts from 1, and goes on counting when old records are dropped


class Ear:
    """One listener's share of the air, in real time."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._opened_at = time.monotonic()
        self._heard = 0
        self._sounds: list[tuple[int, Samples]] = []

    def now(self) -> int:
        return int((time.monotonic() - self._opened_at) * RATE)

    def add(self, start: int, samples: Samples) -> None:
        self._sounds.append((start, samples))

    def take(self, last: int) -> Samples:
        first, self._heard = self._heard, last
        air = self._random.standard_normal(last - first, np.float32) * np.float32(NOISE)
        for start, samples in self._sounds:
            part = samples[max(0, first - start) : max(0, last - start)]
            air[max(0, start - first) :][: len(part)] += part
        self._sounds = [(start, samples) for start, samples in self._sounds if start + len(samples) > last]
        return np.clip(air, -1, 1)


class MockRoom:
    def __init__(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)
        self._lock = threading.Lock()
        self._ears: list[Ear] = []
        self._waiting: deque[tuple[Samples, float, float]] = deque()  # samples, delay, when it was said
        self._next_turn = 0.0
        self._spoken: deque[Spoken] = deque(maxlen=MOST_SPOKEN)
        self._listening_since = 0.0

    @property
    def listening(self) -> bool:
        return bool(self._ears)

    def say(self, samples: Samples, rate: int, delay_s: float) -> None:
        if not 0 <= delay_s <= LONGEST_DELAY_S:
            raise ValueError(f"the delay must be from 0 to {LONGEST_DELAY_S} s")
        sound = _at_room_rate(samples, rate)
        with self._lock:
            if len(self._waiting) >= MOST_WAITING:
                raise ValueError(f"{MOST_WAITING} sounds already wait for the robot to listen; let it hear them first")
            self._waiting.append((sound, delay_s, time.monotonic()))

    def play(self, samples: Samples, rate: int) -> None:
        """The speaker starts a sound, which whoever listens while it lasts will hear."""
        sound = _at_room_rate(samples, rate)
        with self._lock:
            self._spoken.append(Spoken(samples, rate, self._spoken[-1].number + 1 if self._spoken else 1))
            for ear in self._ears:
                ear.add(ear.now(), sound)

    def spoken(self) -> list[Spoken]:
        with self._lock:
            return list(self._spoken)

    @contextmanager
    def ear(self) -> Iterator[Ear]:
        ear = Ear(self._random)
        with self._lock:
            if not self._ears:
                self._next_turn = time.monotonic() + PAUSE_S
            self._listening_since = time.monotonic()
            self._ears.append(ear)
        try:
            yield ear
        finally:
            with self._lock:
                self._ears.remove(ear)

    def hear(self, ear: Ear) -> Samples:
        """What has reached this ear since it last asked."""
        with self._lock:
            now = time.monotonic()
            if self._waiting:
                sound, delay_s, said_at = self._waiting[0]
                # It starts only once it is due, so that a listener who has left by then does not use it up.
                if now >= max(self._next_turn, max(said_at, self._listening_since) + delay_s):
                    self._waiting.popleft()
                    self._next_turn = now + len(sound) / RATE + GAP_S
                    for listener in self._ears:
                        listener.add(listener.now(), sound)
            return ear.take(ear.now())


def _at_room_rate(samples: Samples, rate: int) -> Samples:
    samples = np.asarray(samples, np.float32)
    if samples.ndim != 1 or rate <= 0:
        raise ValueError("a sound must be mono samples, with a rate above zero")
    return samples if rate == RATE else soxr.resample(samples, rate, RATE)
