"""Cutting the word out of a recording."""

import numpy as np

from ..errors import Refused
from ..percepts import Sound
from .loudness import SILENT_DB, STEP, WINDOW, Levels, Span, background, levels, spans, steps, sustained, threshold

LONGEST_SECONDS = 3.0
AIR = steps(0.18)  # kept either side, for the weak consonants that the room hides
HIDDEN = steps(0.15)  # kept besides, in a loud room
SHORTEST = steps(0.07)
CLOSURE = steps(0.15)  # the hush within a word, before a "p", "t" or "k"
PAUSE = steps(0.45)  # the longest hush between the words of one name
SYLLABLE_DB = 14.0  # a sound beyond a pause is part of the name only if it comes this near the loudest
CONTRAST_DB = 5.0  # a word stands at least this far above the room


def isolate_word(sound: Sound) -> Sound:
    """The word with a little air either side. Refuses silence, steady noise, clicks and long speech."""
    level = levels(sound)
    if not len(level) or level.max() < SILENT_DB:
        raise Refused("silence", "the recording is silent; check that the microphone is on, and say the name again")
    pieces = syllables(level)
    if not pieces:
        raise not_a_word("only steady noise or a click")
    strength = 10 ** (sustained(level) / 20)
    phrases = _joined(pieces, PAUSE)
    start, end = max(phrases, key=lambda span: strength[slice(*span)].sum())
    rivals = [(a, b) for a, b in phrases if strength[a:b].sum() > strength[start:end].sum() / 3]
    if sum(b - a for a, b in rivals) > steps(LONGEST_SECONDS):
        message = f"the sound goes on for over {LONGEST_SECONDS:g} s, too long for a name; say the name alone"
        raise Refused("too_long", message)
    # The louder the room, the more of the word's ends it hides.
    hidden = round(np.interp(sustained(level).max() - background(level), (20, 35), (HIDDEN, 0)))
    return cut(sound, (start - hidden, end + hidden))


def syllables(level: Levels, closure: int = CLOSURE) -> list[Span]:
    """The stretches that are long and loud enough to be speech, each with the consonants that cling to it."""
    if len(level) < SHORTEST:
        return []
    held = sustained(level)
    peak, room = float(held.max()), background(level)
    if peak < max(room + CONTRAST_DB, SILENT_DB):
        return []
    loud = held > max(peak - SYLLABLE_DB, (peak + room) / 2)
    found = spans(held > threshold(room, peak), closure)
    return [(start, end) for start, end in found if end - start >= SHORTEST and loud[start:end].sum() >= 4]


def cut(sound: Sound, span: Span) -> Sound:
    return sound[max(0, span[0] - AIR) * STEP : (span[1] + AIR - 1) * STEP + WINDOW].copy()


def not_a_word(heard: str) -> Refused:
    return Refused("not_a_word", f"no word was heard, {heard}; say the name again, nearer the microphone")


def _joined(pieces: list[Span], gap: int) -> list[Span]:
    active = np.zeros(pieces[-1][1], bool)
    for start, end in pieces:
        active[start:end] = True
    return spans(active, gap)
