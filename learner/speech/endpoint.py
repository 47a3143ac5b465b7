"""Telling where utterances begin and end in the stream from a microphone."""

from collections import deque
from itertools import pairwise

import numpy as np

from ..percepts import Sound
from .loudness import MURMUR, SILENT_DB, STEP, WINDOW, background, levels, quantile, steps, sustained, threshold
from .word import AIR, SHORTEST, cut, syllables

LONGEST = steps(8.0)  # a long name said twice
MEMORY = steps(5.0)  # how long the room's level is remembered
LEAD = steps(0.4)  # kept from before the onset
BREATH = steps(0.09)  # a longer hush may be the pause between two sayings
ONSET_DB = 9.0
BLOCK = 5 * STEP  # the stream is judged in blocks of one size, so that the size of the chunks changes nothing


class Endpointer:
    """Gives each utterance once it has been followed by `pause` seconds of quiet.

    Speech that goes on and on is given once, cut off at 8 s, so that its last words never pass for a name.
    """

    def __init__(self, pause: float = 0.5) -> None:
        self._pause = steps(pause)
        self._unread = np.zeros(0, np.float32)
        self._sound = np.zeros(0, np.float32)  # STEP samples for each level that may yet be part of an utterance
        self._levels = np.zeros(0, np.float32)
        self._ready: deque[Sound] = deque(maxlen=8)
        self._speaking = False
        self._overrun = False

    @property
    def speaking(self) -> bool:
        return self._speaking

    def feed(self, chunk: Sound) -> Sound | None:
        """Take the next samples. If they end several utterances, later calls give the others."""
        unread = np.concatenate([self._unread, chunk], dtype=np.float32)
        while len(unread) >= BLOCK + WINDOW - STEP:
            self._sound = np.concatenate([self._sound, unread[:BLOCK]])
            kept = self._levels[-MEMORY - len(self._sound) // STEP :]
            self._levels = np.concatenate([kept, levels(unread[: BLOCK + WINDOW - STEP])])
            unread = unread[BLOCK:]
            self._judge()
        self._unread = unread.copy()
        return self._ready.popleft() if self._ready else None

    def _judge(self) -> None:
        pending = len(self._sound) // STEP
        room = background(self._levels[-MEMORY:])
        if len(before := self._levels[:-pending]) > steps(1.0):
            # A murmur that has stopped, such as someone's talk, no longer hides anything.
            room = max(room, min(quantile(before, MURMUR), quantile(before[-steps(1.5) :], MURMUR)))
        onset = max(room + ONSET_DB, SILENT_DB)
        level = self._levels[-pending:]
        self._speaking = False
        if np.count_nonzero(level > onset) >= SHORTEST - 2:
            held = sustained(level)
            active = np.flatnonzero(held > threshold(room, held.max()))
            self._speaking = bool(held.max() > onset and len(active) >= SHORTEST)
        if not self._speaking:
            self._overrun = False
            # Until the room has been heard, what seems to be its level may be a word that was already under way.
            self._keep(LEAD if len(self._levels) > steps(1.5) else pending)
        elif pending - active[-1] > self._pause:
            self._give(self._sound[max(0, active[0] - LEAD) * STEP :])
            np.minimum(level, room, out=level)  # what was said is no part of the room
            self._speaking = self._overrun = False
            self._keep(min(AIR, self._pause // 2))
        elif pending > LONGEST:
            self._give(self._sound)
            self._overrun = True
            self._keep(LONGEST // 4)

    def _give(self, utterance: Sound) -> None:
        if not self._overrun:
            self._ready.append(utterance.copy())

    def _keep(self, count: int) -> None:
        self._sound = self._sound[max(0, len(self._sound) - count * STEP) :]


def split_utterance(sound: Sound) -> list[Sound]:
    """The two halves of an utterance that has a pause near its middle, as a name said twice has; else it whole.

    A name of two words may be split too, so the caller must check that the halves are the same word.
    """
    pieces = syllables(levels(sound), BREATH)
    if not pieces:
        return []
    start, end = pieces[0][0], pieces[-1][1]
    gaps = [(before[1], after[0]) for before, after in pairwise(pieces)]
    even = [gap for gap in gaps if 0.5 <= (gap[0] - start) / (end - gap[1]) <= 2]
    if not even:
        return [cut(sound, (start, end))]
    hush, resume = max(even, key=lambda gap: gap[1] - gap[0])
    middle = (hush + resume) // 2
    return [cut(sound[: middle * STEP], (start, hush)), cut(sound[middle * STEP :], (resume - middle, end - middle))]
