"""The simulated people's voices: shipped recordings of the drawings' names, and espeak-ng for other words."""

from pathlib import Path

import soundfile

from ..audio import Samples
from ..audio.espeak import synthesise
from .drawings import DRAWINGS

VOICES = ("en-us", "en-us+f3", "en+m3", "en+f4")  # espeak-ng's, for words that have no recording
FOLDER = Path(__file__).with_name("recordings")


def recording_path(name: str, number: int) -> Path:
    return FOLDER / f"{name}-{number}.ogg"


def voice(word: str, voice: int = 0) -> tuple[Samples, int]:
    """The word in one of the VOICES, and its sample rate."""
    if not 0 <= voice < len(VOICES):
        raise ValueError(f"there is no voice {voice}; choose from 0 to {len(VOICES) - 1}")
    name = word.strip().casefold()
    if name in DRAWINGS:
        return soundfile.read(recording_path(name, voice), dtype="float32")
    if spoken := synthesise(word, VOICES[voice]):
        return spoken
    raise ValueError(f"cannot say {word!r}: give a word that espeak-ng, if installed, can say, or a drawing's name")
