"""Records the names of the mock table's drawings in each mock voice, with Piper. Needs espeak-ng."""

import numpy as np
import soundfile

from ...hal.mock import DRAWINGS
from ...hal.mock.voices import FOLDER, recording_path
from ...learner.percepts import RATE
from ..bench.conditions import faster
from .words.voices import phonemes, piper

SPEAKERS = (("ljspeech", 1.0), ("cori", 1.0), ("ljspeech", 0.84), ("cori", 0.86))  # a slower replay is a deeper voice
PEAK = 0.5


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name in DRAWINGS:
        for number, (voice, pitch) in enumerate(SPEAKERS):
            spelling = phonemes(name, "en-gb" if voice == "cori" else "en-us")
            samples = faster(piper(spelling, voice, 1.15 * pitch), pitch)
            samples = np.pad(samples * PEAK / np.abs(samples).max(), RATE // 20)
            soundfile.write(recording_path(name, number), samples, RATE, "OPUS", format="OGG", compression_level=0.87)


if __name__ == "__main__":
    main()
