"""What an engine is."""

from functools import cached_property
from typing import ClassVar

from ..memory import Memory
from ..percepts import Sighting
from ..vision.segmenter import Segmenter


class Engine(Memory[Sighting]):
    """Learns how the things of each word look: `describe`, `learn`, `forget` and `rank`."""

    matcher: ClassVar[str] = "default"  # the word matcher that it runs with unless another is chosen

    @cached_property
    def segmenter(self) -> Segmenter:
        """How this engine finds objects in a frame."""
        return Segmenter()
