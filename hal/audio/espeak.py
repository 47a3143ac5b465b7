"""Synthetic speech, where espeak-ng is installed."""

import io
import subprocess

import soundfile

from .base import Samples

DEADLINE_S = 10
WORDS_PER_MINUTE = 150


def synthesise(text: str, voice: str | None = None) -> tuple[Samples, int] | None:
    """The text spoken, and its sample rate. None if espeak-ng is not installed, or lacks the voice, or says nothing."""
    command = ["espeak-ng", "--stdout", "--stdin", "-b", "1", "-s", str(WORDS_PER_MINUTE), "-v", voice or "en"]
    # espeak-ng obeys control characters, and reads [[this]] as phonemes.
    plain = "".join(letter if letter.isprintable() and letter not in "[]" else " " for letter in text)
    try:
        done = subprocess.run(command, input=plain.encode(), capture_output=True, timeout=DEADLINE_S, check=True)
        samples, rate = soundfile.read(io.BytesIO(done.stdout), dtype="float32")
    except OSError, subprocess.SubprocessError, soundfile.LibsndfileError:
        return None
    return (samples, rate) if samples.any() else None
