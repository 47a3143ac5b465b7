"""The simulated teacher: it draws on folders of files, and teaches the same `Learner` that the daemon runs."""

from collections import deque
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from ...learner.learner import Described, Learner
from ...learner.memory import Memory, Ranking
from .dataset import Dataset
from .material import Pictures, Sounds, label
from .protocol import Attempt, Run
from .splits import grouped, shuffled
from .voices import Voices

FEWEST_PICTURES = 3  # one to teach, one to ask about and one to set aside


def set_aside(dataset: Dataset, name: str, rng: np.random.Generator) -> tuple[list[Path], list[Path]]:
    """The pictures to teach with, and those for the end: the test split, or else a quarter.

    That is a quarter of the objects, given four or more of them, or two that a manifest states.
    """
    files = dataset.files[name]
    if dataset.test:
        return shuffled((file for file in files if file not in dataset.test), rng), sorted(dataset.test & set(files))
    objects = list(grouped(files, dataset.source_of).values())
    units = shuffled(objects if len(objects) >= (2 if dataset.groups else 4) else [[file] for file in files], rng)
    count = max(1, len(units) // 4)
    return shuffled(chain(*units[count:]), rng), list(chain(*units[:count]))


class SimulatedTeacher:
    """It shows a category's pictures in turn, and never again one that the robot has stored."""

    def __init__(
        self,
        learner: Learner,
        run: Run,
        seen: tuple[Dataset, Pictures],
        heard: tuple[Dataset, Sounds] | None,
        one_voice: bool = False,
    ) -> None:
        rng, (dataset, pictures) = np.random.default_rng(run.seed), seen
        self._learner, self._run, self._pictures = learner, run, pictures
        order = shuffled(dataset.files, rng)
        parts = {name: set_aside(dataset, name, rng) for name in dataset.files}
        self._waiting: Iterator[str] = (name for name in order if parts[name][0])
        self._decks = {name: deque(deck) for name, (deck, _) in parts.items()}
        self._aside = {name: aside for name, (_, aside) in parts.items()}
        self._voices = heard and Voices(heard[0], list(dataset.files), one_voice, rng)
        self._recordings = heard and heard[1]
        self._shown: set[Path] = set()
        self._truths: dict[int, str] = {}
        self._lost: list[str] = []

    def introduce(self) -> str | None:
        if (name := next(self._waiting, None)) is not None:
            self._teach(name, self._show(name), None)
        return name

    def question(self, name: str) -> Attempt | None:
        if not self._decks[name]:
            return None
        first_sight = self._decks[name][0] not in self._shown
        picture = self._show(name)
        ranking = self._rank(picture)
        outcome = Attempt(name, self._said(ranking), label(picture), first_sight)
        if not outcome.right:
            self._teach(name, picture, ranking.answer)
        return outcome

    def finish(self) -> Iterator[None]:
        """Ask about the pictures that were set aside, correcting nothing. It pauses after each."""
        # An engine that has a short cut for questions is held to it here, as the daemon's answers come that way.
        ask = self._rank if type(self._learner.engine).recognise is Memory.recognise else self._recognise
        for name in self._run.names:
            for picture in self._aside[name]:
                ranking = ask(picture)
                self._note(self._pictures.refusals.get(picture))
                self._run.final.append(Attempt(name, self._said(ranking), label(picture), True))
                yield
        entries = self._learner.lexicon.entries
        self._run.filed = [(name, entries[lesson].word) for lesson, name in self._truths.items()]
        self._run.filed += [(name, None) for name in self._lost]
        self._run.repeated_recordings = self._voices.repeats if self._voices else 0

    def _rank(self, picture: Path) -> Ranking:
        look = self._pictures.features(picture)
        return Ranking() if look is None else self._learner.engine.rank(look)

    def _recognise(self, picture: Path) -> Ranking:
        sighting = self._pictures.percept(picture)
        return Ranking() if sighting is None else self._learner.engine.recognise(sighting)

    def _show(self, name: str) -> Path:
        picture = self._decks[name][0]
        self._decks[name].rotate(-1)
        self._shown.add(picture)
        return picture

    def _said(self, ranking: Ranking) -> str | None:
        """What the lesson that the robot plays back was truly about."""
        return None if ranking.answer is None else self._truths[self._learner.example(ranking.answer)]

    def _teach(self, name: str, picture: Path, rejected: int | None) -> None:
        """A lesson whose picture or recording is refused is lost: the teacher does not try again."""
        look, sound = self._pictures.features(picture), None
        refusal = self._pictures.refusals.get(picture)
        if self._voices and self._recordings and not refusal:
            recording = self._voices.deal(name)
            sound = self._recordings.features(recording)
            refusal = self._recordings.refusals.get(recording)
        if look is None or refusal:
            self._note(refusal)
            self._lost.append(name)
            return
        taught = self._learner.teach(Described(look, sound), None if self._voices else name, rejected=rejected)
        self._truths[taught.lesson] = name
        self._decks[name].remove(picture)

    def _note(self, refusal: str | None) -> None:
        if refusal:
            self._run.refused.append(refusal)
