"""Takes about ten minutes on one core, and needs espeak-ng. Each part uses the thresholds of those before it."""

import sys
from pathlib import Path

from ....learner.weights import thresholds
from ..thresholds import write_thresholds
from . import cutting, filing, matching, remarks, spelling
from .corpus import Corpus

PARTS = {part.__name__.rpartition(".")[2]: part.fit for part in (matching, filing, cutting, spelling, remarks)}


def main(data: Path, parts: list[str]) -> None:
    corpus = Corpus(data)
    for part in parts or PARTS:
        fitted = PARTS[part](corpus)
        write_thresholds("hearing", {**thresholds("hearing"), **fitted})
        print(part, {key: thresholds("hearing")[key] for key in fitted}, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
