"""Telling where utterances begin and end in the stream from a microphone."""

from collections import deque

import numpy as np

from ..percepts import Sound
from .loudness import (
    CLING,
    MURMUR,
    SILENT_DB,
    STEP,
    WINDOW,
    background,
    clutter,
    levels,
    quantile,
    spans,
    steps,
    sustained,
    threshold,
)
from .word import AIR, SHORTEST, syllables

LONGEST = steps(12.0)  # a long sentence
MEMORY = steps(5.0)  # how long the room's level is remembered
LEAD = steps(0.4)  # kept from before the onset
SAYING = steps(0.2)  # the shortest word
TALK = steps(0.3)  # more than the unstressed words that open a sentence
LULLS = 3  # that are tried as the pause between two sayings
ONSET_DB = 9.0
FAINT_DB = -26.0  # a voice within a metre of a microphone that is set up for speech is louder
NEARER_DB = 6.0  # half the distance
BEHIND_DB = 25.0, 9.0  # talk that is between these under the near voice is cut away from it
TRAILING_DB, TRAILING = 11.0, steps(0.9)  # no sentence trails off so far under its loudest for so long
PATIENCE = steps(1.5)  # of quiet, after which a faint utterance is taken as meant
LONG_PATIENCE = steps(5.0)  # for one that was under way before the robot listened
BLOCK = 5 * STEP  # the stream is judged in blocks of one size, so that the size of the chunks changes nothing
ROOM_HEARD = steps(1.5)  # before the room's level can be told from a word's


class Endpointer:
    """Gives each utterance once it has been followed by `pause` seconds of quiet.

    Speech that goes on and on is given once, cut off at 12 s, so that its last words never pass for a name.
    """

    def __init__(self, pause: float = 0.75) -> None:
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
            peak = float((held := sustained(level)).max())
            others = clutter(sustained(self._levels[-max(MEMORY, pending) :]), peak)
            active = np.flatnonzero(held > max(threshold(room, peak), others)).tolist()
            self._speaking = peak > onset and len(active) >= SHORTEST
        if not self._speaking:
            self._overrun = False
            # Until the room has been heard, what seems to be its level may be a word that was already under way.
            self._keep(LEAD if len(self._levels) > ROOM_HEARD else pending)
        elif pending - active[-1] > self._pause or np.argmax(held[::-1] > peak - TRAILING_DB) > self._pause + TRAILING:
            self._give(self._sound[max(0, active[0] - LEAD) * STEP :])
            np.minimum(level, room, out=level)  # what was said is no part of the room
            self._speaking = self._overrun = False
            self._keep(min(AIR, self._pause // 2))
        elif active[0] > LEAD + self._pause:  # a nearer voice has begun, and what went before was not it
            self._overrun = False
            self._keep(pending - active[0] + LEAD)
        elif pending > LONGEST:
            self._give(self._sound)
            self._overrun = True
            self._keep(LONGEST // 4)

    def _give(self, utterance: Sound) -> None:
        if not self._overrun:
            self._ready.append(utterance.copy())

    def _keep(self, count: int) -> None:
        self._sound = self._sound[max(0, len(self._sound) - count * STEP) :]


class NearVoice:
    """Gives one utterance. A faint one, or talk that was already going on, is held in case a nearer voice follows."""

    def __init__(self) -> None:
        self.held: Sound | None = None
        self._endpointer = Endpointer()
        self._loudest = -np.inf
        self._samples = self._quiet = self._patience = 0

    @property
    def speaking(self) -> bool:
        return self._endpointer.speaking

    def feed(self, chunk: Sound) -> Sound | None:
        self._samples += len(chunk)
        self._quiet = 0 if self.speaking else self._quiet + len(chunk)
        if (utterance := self._endpointer.feed(chunk)) is not None:
            held = sustained(levels(utterance))
            loudness, at_once = float(held.max()), len(utterance) > self._samples - LEAD * STEP
            under_way = at_once and held[0] > loudness - BEHIND_DB[0]
            going_on = at_once and len(utterance) > LONGEST // 2 * STEP
            if loudness > self._loudest + NEARER_DB:
                nearest = _nearest(utterance, self._loudest)
                unrivalled = len(nearest) == len(utterance)
                if loudness > FAINT_DB + NEARER_DB * (under_way and unrivalled) and not going_on:
                    return nearest
                self.held, self._patience = nearest, LONG_PATIENCE if under_way and unrivalled else PATIENCE
            self._loudest = max(loudness, self._loudest)
        return self.held if self._quiet > self._patience * STEP else None


def _nearest(utterance: Sound, earlier: float) -> Sound:
    """If fainter talk came before the loudest voice or after it, or reached the level `earlier`, only that voice."""
    held = sustained(levels(utterance))
    faintest, loudest = held.max() - np.array(BEHIND_DB)
    near = np.flatnonzero(held > loudest).tolist()
    lead = held[: max(0, near[0] - CLING)]
    tail = held[np.flatnonzero(held > held.max() - TRAILING_DB)[-1] + CLING + TRAILING :]
    goes_on = np.any(tail > max(faintest, background(held) + ONSET_DB))
    if faintest < earlier < loudest or np.sum(lead > faintest) >= TALK or goes_on:
        return utterance[max(0, near[0] - CLING) * STEP : (near[-1] + CLING + AIR // 2) * STEP]
    return utterance


def halvings(sound: Sound) -> list[tuple[Sound, Sound]]:
    """Where an utterance might be cut in two, if it is a name said twice: at the deepest lulls near its middle.

    A name of two words has such lulls too, so the caller must check that the halves are the same word.
    """
    if not (pieces := syllables(level := levels(sound))):
        return []
    start, end = pieces[0][0], pieces[-1][1]
    edge = max((end - start) // 3, SAYING)
    lulls = np.convolve(level, np.ones(5) / 5, "same")
    lulls[: start + edge] = lulls[max(0, end - edge) :] = np.inf
    halves: list[tuple[Sound, Sound]] = []
    while len(halves) < LULLS and np.isfinite(deepest := lulls.min()):
        quiet = next(span for span in spans(lulls < deepest + 3) if span[0] <= lulls.argmin() < span[1])
        middle = sum(quiet) // 2
        lulls[max(0, quiet[0] - SHORTEST) : quiet[1] + SHORTEST] = np.inf
        air = np.zeros(AIR // 2 * STEP, np.float32)
        halves.append((np.r_[sound[: middle * STEP], air], np.r_[air, sound[middle * STEP :]]))
    return halves
