"""What an engine is."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from ..memory import Features, Memory, Ranking
from ..percepts import Array, Sighting
from ..vision.rooms import RoomSegmenter
from ..vision.segmenter import Segmenter


class Engine(Memory[Sighting]):
    """Learns how the things of each word look: `describe`, `learn`, `forget` and `rank`."""

    matcher: ClassVar[str] = "default"  # the word matcher that it runs with unless another is chosen

    @cached_property
    def segmenter(self) -> Segmenter:
        """How this engine finds objects in a frame."""
        return RoomSegmenter(self.setup.models)

    def resemblance(self, embeddings: Sequence[Array], word: int | None = None) -> Array | None:
        """Optional: how like a word, or like any, each of a scene's candidates is. Without it, all are named."""
        return None

    def recognise_as(self, percept: Sighting, word: int) -> Ranking:
        """Optional, for `find`: it may stop once the thing is plainly not this word, and then sets `only_for`."""
        return self.recognise(percept)

    def learn_counterexample(self, lesson: int, word: int, features: Features) -> None:
        """Optional: this thing is not that word. The word has a lesson for as long as it has a counter-example."""

    def forget_counterexample(self, lesson: int) -> None:
        """Optional: drop a counter-example."""

    @property
    def takes_counterexamples(self) -> bool:
        return type(self).learn_counterexample is not Engine.learn_counterexample
