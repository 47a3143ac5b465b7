"""Filing spoken lessons under words with no typed names, when every lesson of a word is in another voice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from ...learner.learner import Described, Learner
from ...learner.matchers.default import DefaultMatcher
from ...learner.matchers.default.sounds import scores
from ...learner.memory import Features, Setup
from ...learner.percepts import Array
from ...learner.speech.word import isolate_word
from ..evaluate.material import Pictures, Sounds, source_of
from ..evaluate.measures import filed_right
from ..evaluate.splits import grouped, shuffled
from . import speaking
from .labelled import thirds
from .objects import everyday
from .report import Report, Trial
from .words import SETS, word_files

VOICES = 4
ROUNDS = 10
MANY = 1000

Lesson = tuple[str, Features | None, Features | None]  # the true word, the look and the sound; None was refused
Things = Callable[[list[list[Path]]], Iterable[list[Path]]]  # from the categories' pictures to each word's


def kinds(categories: list[list[Path]]) -> Iterable[list[Path]]:
    return categories


AWKWARD: dict[str, Things] = {
    "two words for each thing": lambda categories: (paths[:1] * VOICES for paths in categories for _ in range(2)),
    "each word for unlike things": lambda categories: (
        [paths[start % len(paths)] for paths in (2 * categories)[start : start + VOICES]]
        for start in range(len(categories))
    ),
}


def run(trial: Trial) -> list[Report]:
    pictures = everyday(trial)
    report = Report("Spoken lessons", ["Words", "Lessons", "Filed right, %", "Worst run, %", "New words merged, %"])
    for name in SETS:
        recordings = Sounds(word_files(trial, name), DefaultMatcher(trial.setup))
        learner = learners(trial.setup)
        words = list(recordings.files)
        trials: list[tuple[str, list[str], Things]]
        trials = [(name, words, kinds), (f"{name}, last two thirds", list(thirds(words)[1]), kinds)]
        if name == "arabic40":
            trials += [(f"{name}, {title}", words, things) for title, things in AWKWARD.items()]
        for title, chosen, things in trials:
            runs = [
                list(_lessons(chosen, recordings, pictures, things, np.random.default_rng(seed)))
                for seed in range(1 if trial.quick else ROUNDS)
            ]
            right, merged = 100 * np.array([teach(learner(), lessons) for lessons in runs]).T
            report.rows.append([title, len(runs[0]), float(right.mean()), float(right.min()), float(merged.mean())])
    lessons = list(_made_up(4 if trial.quick else MANY, pictures, DefaultMatcher(trial.setup)))
    right, merged = 100 * np.array(teach(Learner(trial.setup), lessons))
    report.rows.append([f"{MANY} made-up names, in two synthetic voices", len(lessons), right, right, merged])
    return [report]


def learners(setup: Setup) -> Callable[[], Learner]:
    """Makes new ones, which between them compare two recordings only once. The features must outlive them."""
    known: dict[tuple[int, int], float] = {}

    def compare(one: Features, others: Sequence[Features]) -> Array:
        if new := [other for other in others if (id(one), id(other)) not in known]:
            known.update(zip(((id(one), id(other)) for other in new), scores(one, new), strict=True))
        return np.array([known[id(one), id(other)] for other in others])

    def make() -> Learner:
        made = Learner(setup)
        assert isinstance(made.matcher, DefaultMatcher)
        made.matcher.recordings.compare = compare
        return made

    return make


def teach(learner: Learner, lessons: list[Lesson]) -> tuple[float, float]:
    """The share filed right in the end, and the share of new words that went under an old one when first taught."""
    numbers: list[int | None] = []
    merged: dict[str, bool] = {}
    for truth, look, sound in lessons:
        taught = None if look is None or sound is None else learner.teach(Described(look, sound))
        numbers.append(taught.lesson if taught else None)
        if taught:
            merged.setdefault(truth, not taught.new_word)
    words = [None if number is None else learner.lexicon.entries[number].word for number in numbers]
    return filed_right([lesson[0] for lesson in lessons], words), sum(merged.values()) / max(1, len(merged))


def _lessons(
    words: list[str], recordings: Sounds, pictures: Pictures, choose: Things, rng: np.random.Generator
) -> Iterator[Lesson]:
    """The categories are dealt at random, and the lessons come in any order."""
    paired = []
    for word, things in zip(shuffled(words, rng), choose(shuffled(pictures.files.values(), rng)), strict=False):
        voices = shuffled(grouped(shuffled(recordings.files[word], rng), source_of).values(), rng)
        paired += [
            (word, thing, takes[0]) for thing, takes in zip(shuffled(things, rng)[:VOICES], voices, strict=False)
        ]
    for word, thing, take in shuffled(paired, rng):
        looks = pictures.features(thing)
        yield word, None if looks is None else looks[0], recordings.features(take)


def _made_up(count: int, pictures: Pictures, matcher: DefaultMatcher) -> Iterator[Lesson]:
    """Names of two or three syllables, each for two things of a kind. Several names share each kind."""
    rng, names, categories = np.random.default_rng(0), dict[str, None](), list(pictures.files.values())
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in ("a", "ee", "o", "oo")]
    while len(names) < count:
        names["".join(rng.choice(syllables, rng.integers(2, 4)))] = None
    for (number, name), turn in shuffled(product(enumerate(names), range(2)), rng):
        things = categories[number % len(categories)]
        looks = pictures.features(things[(number // len(categories) * 2 + turn) % len(things)])
        sound = isolate_word(speaking.say(name, speaking.VOICES[(number + turn) % 3]))
        yield name, None if looks is None else looks[0], matcher.describe_taught(sound)
