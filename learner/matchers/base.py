"""What a word matcher is."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..memory import Features, Memory, Ranking
from ..percepts import Sound


@dataclass(frozen=True)
class Filing:
    """Where a new recording belongs."""

    word: int | None  # None starts a word
    unsure: tuple[int, ...] = ()  # other words that it might have been, likeliest first
    clear: bool = False  # sure enough, by sound alone, for a typed name that came with it to name `word`


@dataclass(frozen=True)
class Move:
    """Lessons that belong under another word. Their objects go with them."""

    lessons: tuple[int, ...]
    word: int | None  # None starts a word


class Grouping(Protocol):
    """What a matcher may ask about the lessons while it regroups them."""

    def movable(self, lesson: int) -> bool:
        """False for what a person settled or another matcher filed. A move of such a lesson is ignored."""

    def rejected(self, lesson: int) -> int | None:
        """For a correction, the answer that it said was wrong."""

    def sight(self, lesson: int) -> Ranking:
        """Which words this lesson's object looks like, its own word (with the lesson in it) among them."""


class Matcher(Memory[Sound]):
    """Learns how each word sounds. It is given recordings that are already trimmed to the word."""

    def describe_taught(self, sound: Sound) -> Features:
        """Describe a stored lesson's recording again. It was once taken for a word, so that is not judged anew."""
        return self.describe(sound)

    @abstractmethod
    def file(self, features: Features, sight: Ranking | None, rejected: int | None) -> Filing:
        """Choose a word for a recording that is about to be learned, changing nothing.

        `sight` ranks the object that came with it. In a correction, `rejected` is the robot's wrong answer.
        """

    @abstractmethod
    def regroup(self, lesson: int, grouping: Grouping) -> Iterator[Move]:
        """Mend the words now that `lesson` has been learned. Each move is made before the next is asked for."""

    @abstractmethod
    def typical(self, lessons: Sequence[int]) -> int:
        """The most typical of one word's recordings."""
