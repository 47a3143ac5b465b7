"""Names that are taught in a sentence pattern which the robot has never met, and then said alone by another voice."""

from collections.abc import Iterable, Iterator
from itertools import batched, cycle
from typing import NamedTuple

import numpy as np

from ...learner.media import read_sound
from ...learner.percepts import Sound
from ..evaluate.material import source_of
from ..evaluate.splits import grouped, shuffled
from .report import Trial
from .speaking import VOICES, Student, joined, say, trimmed
from .words import word_files

PATTERNS = (
    "over here we have the {}",
    "{} is the word for it",
    "we call this one {} around here",
    "look at this lovely {}",
    "the name of this thing is {}",
    "I want you to learn {}",
    "a {} is what this is",
    "you are looking at a {} right now",
    "that over there is my {}",
    "let me show you a {}",
)
AROUND = (3, 0), (2, 0), (0, 2), (1, 2), (2, 1)  # real words before the name and after it
EACH = 4  # names in an episode


class Episode(NamedTuple):
    """For each name, a recording."""

    taught: list[Sound]
    again: list[Sound]  # by a second voice, of another object
    alone: list[Sound]  # by a third


def synthetic(trial: Trial, names: list[str]) -> Iterator[Episode]:
    groups = cycle(batched(names, EACH, strict=False))
    for turn, (pattern, own) in enumerate(zip(PATTERNS[: 1 if trial.quick else None], groups, strict=False)):
        voices = zip((pattern, pattern, "{}"), np.roll(VOICES, turn).tolist(), strict=True)
        yield Episode(*([say(form.format(name), voice) for name in own] for form, voice in voices))


def real(trial: Trial) -> Iterator[Episode]:
    """Words of arabic40 are joined into sentences, with another take of a word each time."""
    rng, files = np.random.default_rng(0), word_files(trial, "arabic40")
    takes = {word: grouped(paths, source_of) for word, paths in files.items()}

    def said(words: Iterable[str], speaker: str) -> Sound:
        sounds = (trimmed(read_sound(shuffled(takes[word][speaker], rng)[0].read_bytes())) for word in words)
        return joined(0.2, *(sound / np.abs(sound).max() / 2 for sound in sounds), 0.2)

    for before, after in () if trial.quick else AROUND * 2:
        words = shuffled(takes, rng)[: EACH + before + after]
        names, opening, ending = words[:EACH], words[EACH : EACH + before], words[EACH + before :]
        *teachers, asker = shuffled(sorted(set.intersection(*(set(takes[word]) for word in words))), rng)[:3]
        taught, again = ([said([*opening, name, *ending], teacher) for name in names] for teacher in teachers)
        yield Episode(taught, again, [said([name], asker) for name in names])


def outcomes(trial: Trial, episodes: Iterable[Episode]) -> tuple[list[bool], list[bool]]:
    """Whether each lesson is filed right, and whether each name is then known alone."""
    filed, known = list[bool](), list[bool]()
    for episode in episodes:
        student = Student(trial)
        taught = [(i, turn, sound) for turn, sounds in enumerate(episode[:2]) for i, sound in enumerate(sounds)]
        lessons = [student.teach(str(i), sound, i, turn) for i, turn, sound in taught]
        filed += student.filed(lessons, [str(i) for i, _, _ in taught])
        known += [student.answer(sound) == str(i) for i, sound in enumerate(episode.alone)]
    return filed, known
