"""The teaching protocol (the spoken-words paper's Algorithm 2), whoever does the teaching."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol

THRESHOLD = Fraction(2, 3)
PATIENCE = 100  # the teacher gives up after 3n + this many questions without a pass
ENDINGS = {
    "all_learned": "every category on offer was learned",
    "breakpoint": "precision did not recover after the last category",
    "out_of_pictures": "too many categories had no picture left that the robot had not stored",
    "stopped": "the teacher stopped",
}


@dataclass(frozen=True)
class Attempt:
    """One question and its answer."""

    truth: str
    said: str | None  # the true name of the lesson that the robot gave as its answer; None is "I don't know"
    picture: str = ""
    first_sight: bool | None = None  # None where only the person teaching knows

    @property
    def right(self) -> bool:
        return self.said == self.truth


@dataclass(frozen=True)
class Iteration:
    outcome: Attempt
    categories: int  # introduced so far
    precision: Fraction  # over the last 3n questions, but none from before the newest category


@dataclass
class Run:
    """All that happened. The protocol fills in the first five, and the teacher the rest."""

    names: list[str] = field(default_factory=list)  # in order of introduction
    steps: list[Iteration] = field(default_factory=list)
    passes: list[int] = field(default_factory=list)  # how many questions had been asked as each category was learned
    ran_out: dict[str, int] = field(default_factory=dict)  # categories with no picture left: how many were learned then
    ended: str = "stopped"
    seed: int | None = None
    final: list[Attempt] = field(default_factory=list)  # on pictures that were set aside
    filed: list[tuple[str, int | None]] = field(default_factory=list)  # each lesson's true name and last word
    refused: list[str] = field(default_factory=list)  # each refused picture or recording, and why
    repeated_recordings: int = 0


class Teacher(Protocol):
    def introduce(self) -> str | None:
        """Give one lesson of a new category and return its name, or None if there are no more."""

    def question(self, name: str) -> Attempt | None:
        """Ask about a thing of this category, and correct a wrong answer. None if there is nothing left to show."""


def follow(teacher: Teacher, run: Run, threshold: Fraction = THRESHOLD) -> Iterator[None]:
    """Teach to the end, writing down what happens in `run`. It pauses after each question."""
    while (name := teacher.introduce()) is not None:
        run.names.append(name)
        if len(run.names) > 1:
            failure = yield from _recover(teacher, run, threshold)
            if failure:
                run.ended = failure
                return
        run.passes.append(len(run.steps))
    run.ended = "all_learned"


def _recover(teacher: Teacher, run: Run, threshold: Fraction) -> Generator[None, None, str | None]:
    """Go round the categories until precision is above the threshold. Returns the ending if it never is.

    A category with nothing left to show counts as a miss, or a weak learner would pass by using up its hard ones.
    """
    count, start = len(run.names), len(run.steps)
    window: deque[bool] = deque(maxlen=3 * count)
    turn = 0
    while len(run.steps) - start < 3 * count + PATIENCE:
        name = run.names[turn % count]
        turn += 1
        outcome = teacher.question(name)
        window.append(outcome is not None and outcome.right)
        precision = Fraction(sum(window), len(window))
        if outcome is None:
            run.ran_out.setdefault(name, len(run.passes))
        else:
            run.steps.append(Iteration(outcome, count, precision))
            yield
        if turn >= count and precision > threshold:
            return None
        if Fraction(count - len(run.ran_out), count) <= threshold:
            return "out_of_pictures"
    return "breakpoint"
