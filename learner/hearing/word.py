"""Cutting the word out of a recording."""

import numpy as np

from ..errors import Refused
from ..percepts import Sound
from .loudness import SILENT_DB, STEP, WINDOW, Levels, Span, levels, quantile, spans, steps, sustained, threshold

LONGEST_SECONDS = 3.0
AIR = steps(0.15)  # kept either side, for the weak consonants that the room hides
SHORTEST = steps(0.07)
CLOSURE = steps(0.12)  # the hush within a word, before a "p", "t" or "k"
PAUSE = steps(0.45)  # the longest hush between the words of one name
SYLLABLE_DB = 14.0  # a sound beyond a pause is part of the name only if it comes this near the loudest
CONTRAST_DB = 5.0  # a word stands at least this far above the room


def isolate_word(sound: Sound) -> Sound:
    """The word with a little air either side. Refuses silence, steady noise, clicks and long speech."""
    start, end = find_word(sound)
    if end - start > steps(LONGEST_SECONDS):
        message = f"the sound goes on for over {LONGEST_SECONDS:g} s, too long for a name; say the name alone"
        raise Refused("too_long", message)
    return cut(sound, (start, end))


def find_word(sound: Sound) -> Span:
    """The loudest run of syllables."""
    level = levels(sound)
    if not len(level) or level.max() < SILENT_DB:
        raise Refused("silence", "the recording is silent; check that the microphone is on, and say the name again")
    pieces = syllables(level)
    if not pieces:
        raise not_a_word("only steady noise or a click")
    power = 10 ** (sustained(level) / 20)
    names = _joined(pieces, PAUSE)
    return max(names, key=lambda span: power[slice(*span)].sum())


def syllables(level: Levels) -> list[Span]:
    """The stretches that are long and loud enough to be speech, each with the consonants that cling to it."""
    if len(level) < SHORTEST:
        return []
    held = sustained(level)
    peak, room = float(held.max()), _room(level)
    if peak < max(room + CONTRAST_DB, SILENT_DB):
        return []
    loud = held > max(peak - SYLLABLE_DB, (peak + room) / 2)
    found = spans(held > threshold(room, peak), CLOSURE)
    return [(start, end) for start, end in found if end - start >= SHORTEST and loud[start:end].sum() >= 4]


def cut(sound: Sound, span: Span) -> Sound:
    return sound[max(0, span[0] - AIR) * STEP : (span[1] + AIR - 1) * STEP + WINDOW].copy()


def not_a_word(heard: str) -> Refused:
    return Refused("not_a_word", f"no word was heard, {heard}; say the name again, nearer the microphone")


def _room(level: Levels) -> float:
    """The level of the background. Digital silence counts only where nothing else is quiet for long."""
    live = level[level > SILENT_DB - 15]
    return quantile(live if len(live) > steps(1.5) else level, 0.1)


def _joined(pieces: list[Span], gap: int) -> list[Span]:
    active = np.zeros(pieces[-1][1], bool)
    for start, end in pieces:
        active[start:end] = True
    return spans(active, gap)
