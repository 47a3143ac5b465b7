"""Records the names of the mock table's drawings in each mock voice. Needs espeak-ng."""

import numpy as np
import soundfile
import soxr

from ...hal.audio.espeak import synthesise
from ...hal.mock import DRAWINGS
from ...hal.mock.room import RATE
from ...hal.mock.voices import FOLDER, VOICES, recording_path

PEAK = 0.5


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name in DRAWINGS:
        for number, voice in enumerate(VOICES):
            spoken = synthesise(name, voice)
            if spoken is None:
                raise SystemExit(f"espeak-ng cannot speak in the voice {voice}; install the Debian package espeak-ng")
            samples = soxr.resample(np.trim_zeros(spoken[0]), spoken[1], RATE)
            samples *= PEAK / np.abs(samples).max()
            soundfile.write(recording_path(name, number), samples, RATE, "OPUS", format="OGG", compression_level=0.87)


if __name__ == "__main__":
    main()
