"""Fits the estimate of how high a voice is: `python -m showtell.tools.fit.vtln DATA`. It takes two minutes."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from ...learner.encoders import whisper
from ...learner.encoders.models import Models
from ...learner.errors import Refused
from ...learner.matchers.default import vtln
from ...learner.media import read_sound
from ...learner.percepts import Array
from ...learner.speech.word import isolate_word
from ..bench.conditions import faster, slower
from ..folders import SOUNDS, by_name
from .words.rooms import in_a_room
from .words.signals import between

USES = {"commands": 4, "mandarin": 3, "eccc": 0.5, "rhymes": 0.5}  # of each recording; the last two have few speakers
SCALES, PACES = (0.9, 1.45), (0.8, 1.35)  # drawn apart, as children speak no faster than adults
RIDGE = 300
ADULTS = 0.1, 0.01  # the shares of adults' words that may be tried lowered, and that may be taken for a child's


def examples(data: Path) -> Iterator[tuple[Array, float]]:
    """Real words, raised by a known scale. Most are then put in a synthetic room."""
    models, rng = Models(), np.random.default_rng(0)
    for group, uses in USES.items():
        own = [read_sound(p.read_bytes()) for paths in by_name(data / "fit" / group, SOUNDS).values() for p in paths]
        for i in np.resize(rng.permutation(len(own)), int(uses * len(own))):
            scale = between(rng, *SCALES)
            sound = slower(faster(own[i], scale), scale / between(rng, *PACES))
            with suppress(Refused):
                word = isolate_word(in_a_room(rng, sound, own, 0.5) if rng.random() < 0.7 else sound)
                yield vtln.pooled(whisper.layers(models, whisper.BASE, word)), np.log(scale)


def main(data: Path) -> None:
    x, y = (np.array(column, np.float64) for column in zip(*examples(data), strict=True))
    mean, spread = x.mean(axis=0), x.std(axis=0)
    z = (x - mean) / spread
    inverse = np.linalg.inv(z.T @ z + RIDGE * np.eye(z.shape[1]))
    slope = inverse @ z.T @ (y - y.mean())
    left_out = y + (z @ slope + y.mean() - y) / (1 - (z @ inverse * z).sum(axis=1))
    # Ridge regression draws every estimate towards the mean, and so would lower a child too little.
    gain = 1 / np.polyfit(y, left_out, 1)[0]
    slope, errors = gain * slope, y.mean() + gain * (left_out - y.mean()) - y
    child = np.exp(np.quantile(errors[np.abs(y) < 0.1], 1 - np.array(ADULTS)))
    print(f"{len(y)} words; the scale is off by {errors.std():.1%}; perhaps and surely a child from {child.round(2)}")
    fitted = {"slope": slope / spread, "bias": [y.mean() - slope @ (mean / spread)], "child": child}
    save_file({name: np.array(values, np.float32) for name, values in fitted.items()}, vtln.WEIGHTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
