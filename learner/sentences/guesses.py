"""A guessed spelling as evidence. It may be wrong, so it only adds to the odds that a word has by its sound."""

import re
from collections.abc import Mapping

from ..learner import Learner
from ..speech.transcript import Transcript
from ..speech.writing import is_spaced, plain
from ..weights import thresholds

NEAREST = 5  # words, by sound
LATEST = 8  # lessons of each


def agreeing(learner: Learner, heard: Mapping[int, float], written: str) -> dict[int, float]:
    """The raised odds of the words that were once written down as this plain text."""

    def agrees(word: int) -> bool:
        return any(plain(learner.guesses.get(i, "")) == written for i in learner.lexicon.lessons(word)[-LATEST:])

    nearest = sorted(heard, key=heard.__getitem__)[-NEAREST:] if written else []
    return {word: heard[word] + thresholds("hearing")["written alike"] for word in filter(agrees, nearest)}


def within(learner: Learner, transcript: Transcript) -> list[tuple[tuple[int, int], str]]:
    """The guesses that a transcript holds, longest first: the places around each, and its plain text."""
    spelling, found = transcript.spelling(), []
    held = {plain(guess) for i, guess in learner.guesses.items() if guess in spelling and i in learner.lexicon.entries}
    for guess in sorted(filter(None, held), key=lambda guess: (-len(guess), guess)):
        whole_words = rf"(?<!\S){re.escape(guess)}(?!\S)" if is_spaced(guess) else re.escape(guess)
        if match := re.search(whole_words, transcript.text):
            found.append((transcript.places(*match.span()), guess))
    return found
