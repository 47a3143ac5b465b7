"""Who says each name in a simulated lesson."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from ...learner.errors import Refused
from .dataset import Dataset
from .splits import grouped, shuffled


class Voices:
    """Deals each name's recordings: from one speaker, or from another speaker each time."""

    def __init__(self, dataset: Dataset, names: Sequence[str], one_voice: bool, rng: np.random.Generator) -> None:
        source_of = self._source_of = dataset.source_of
        self.repeats = 0
        self._dealt: set[Path] = set()
        self._last = ""
        words = dataset.files
        spoken = names if set(names) <= set(words) else list(words)
        files = {name: words[word] for name, word in zip(names, spoken, strict=False)}
        if one_voice:
            everywhere = set.intersection(*({source_of(file) for file in own} for own in files.values()))
            if not everywhere:
                raise Refused("no_speaker", "no one speaker says every word; name the files SPEAKER_TAKE")
            speaker = shuffled(sorted(everywhere), rng)[0]
            files = {name: [file for file in own if source_of(file) == speaker] for name, own in files.items()}
        self._queues = {name: deque(_by_turns(own, source_of, rng)) for name, own in files.items()}

    def deal(self, name: str) -> Path:
        queue, source_of = self._queues[name], self._source_of
        if source_of(queue[0]) == self._last and len(queue) > 1 and source_of(queue[1]) != self._last:
            queue[0], queue[1] = queue[1], queue[0]
        file = queue[0]
        queue.rotate(-1)
        self.repeats += file in self._dealt
        self._dealt.add(file)
        self._last = source_of(file)
        return file


def _by_turns(files: Sequence[Path], source_of: Callable[[Path], str], rng: np.random.Generator) -> list[Path]:
    """Every speaker once, before any speaks again."""
    speakers = shuffled(grouped(shuffled(files, rng), source_of).values(), rng)
    return [file for takes in zip_longest(*speakers) for file in takes if file]
