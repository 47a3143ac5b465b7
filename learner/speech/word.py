"""Cutting the word, or the sentence, out of a recording."""

from itertools import pairwise

import numpy as np

from ..errors import Refused
from ..percepts import Sound
from .loudness import (
    SILENT_DB,
    STEP,
    WINDOW,
    Levels,
    Span,
    background,
    clutter,
    levels,
    spans,
    steps,
    sustained,
    threshold,
)

LONGEST_NAME_S, LONGEST_SENTENCE_S = 3.0, 20.0
AIR = steps(0.18)  # kept either side, for the weak consonants that the room hides
HIDDEN = steps(0.15)  # kept besides, in a loud room
SHORTEST = steps(0.07)
CLOSURE = steps(0.15)  # the hush within a word, before a "p", "t" or "k"
PAUSE = steps(0.7)  # the longest hush between the words of one name
KEPT_PAUSE = steps(0.3)  # a longer hush is shortened to this, so that a hesitation does not change a name
SYLLABLE_DB = 14.0  # a sound beyond a pause is part of the name only if it comes this near the loudest
CONTRAST_DB = 5.0  # a word stands at least this far above the room


def isolate_word(sound: Sound) -> Sound:
    """The word with a little air either side. Refuses silence, steady noise, clicks and long speech."""
    level, phrases = _phrases(sound)
    if sum(phrase[-1][1] - phrase[0][0] for phrase in phrases) > steps(LONGEST_NAME_S):
        raise too_long(LONGEST_NAME_S, "a name; say the name alone")
    return _spliced(sound, level, phrases[0])


def isolate_speech(sound: Sound) -> Sound:
    """All that the near voice said, which may be a sentence. Of a lone word, it is what `isolate_word` gives."""
    level, phrases = _phrases(sound)
    speech = _spliced(sound, level, sorted(piece for phrase in phrases for piece in phrase))
    if len(speech) > steps(LONGEST_SENTENCE_S) * STEP:
        raise too_long(LONGEST_SENTENCE_S, "a sentence; say the name alone, or in a few words")
    return speech


def syllables(level: Levels) -> list[Span]:
    """The stretches that are long and loud enough to be speech, each with the consonants that cling to it."""
    if len(level) < SHORTEST:
        return []
    held = sustained(level)
    peak, room = float(held.max()), background(level)
    if peak < max(room + CONTRAST_DB, SILENT_DB):
        return []
    loud = held > max(peak - SYLLABLE_DB, (peak + room) / 2)
    found = spans(held > max(threshold(room, peak), clutter(held, peak)), CLOSURE)
    return [(start, end) for start, end in found if end - start >= SHORTEST and loud[start:end].sum() >= 4]


def cut(sound: Sound, span: Span) -> Sound:
    return sound[max(0, span[0] - AIR) * STEP : (span[1] + AIR - 1) * STEP + WINDOW].copy()


def not_a_word(heard: str) -> Refused:
    return Refused("not_a_word", f"no word was heard, {heard}; say the name again, nearer the microphone")


def too_long(seconds: float, what: str) -> Refused:
    return Refused("too_long", f"the sound goes on for over {seconds:g} s, too long for {what}")


def _phrases(sound: Sound) -> tuple[Levels, list[list[Span]]]:
    """The levels, and the syllables of the strongest phrase and of those that rival it, strongest first."""
    level = levels(sound)
    if not len(level) or level.max() < SILENT_DB:
        raise Refused("silence", "the recording is silent; check that the microphone is on, and say the name again")
    phrases: list[list[Span]] = []
    for piece in syllables(level):
        if not phrases or piece[0] - phrases[-1][-1][1] > PAUSE:
            phrases.append([])
        phrases[-1].append(piece)
    if not phrases:
        raise not_a_word("only steady noise or a click")
    amplitude = 10 ** (sustained(level) / 20)
    strengths = np.array([amplitude[phrase[0][0] : phrase[-1][1]].sum() for phrase in phrases])
    return level, [phrases[i] for i in np.argsort(-strengths) if strengths[i] > strengths.max() / 3]


def _spliced(sound: Sound, level: Levels, pieces: list[Span]) -> Sound:
    kept = np.ones(len(sound), bool)
    for (_, hush), (resume, _) in pairwise(pieces):
        kept[(hush + KEPT_PAUSE // 2) * STEP : max(0, resume - KEPT_PAUSE // 2) * STEP] = False
    # The louder the room, the more of the word's ends it hides.
    hidden = round(np.interp(sustained(level).max() - background(level), (20, 35), (HIDDEN, 0)))
    return cut(sound[kept], (pieces[0][0] - hidden, pieces[-1][1] + hidden - int(np.count_nonzero(~kept)) // STEP))
