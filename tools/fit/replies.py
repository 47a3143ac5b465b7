"""Records "yes" and "no" in many languages, so that hands-free mode takes neither for a name. Needs espeak-ng."""

import numpy as np
import soundfile

from ...learner.percepts import RATE
from ...learner.remarks import REPLIES
from .words import voices

SAID = {
    "en-us": ("yes", "no", "yeah", "okay", "nope"),
    "es": ("sí", "no"),
    "pt": ("sim", "não"),
    "fr": ("oui", "non"),
    "de": ("ja", "nein"),
    "nl": ("nee",),
    "pl": ("nie",),
    "ru": ("да", "нет"),
    "tr": ("evet", "hayır"),
    "ar": ("نَعَمْ", "لَا"),
    "hi": ("हाँ", "नहीं"),
}


def main() -> None:
    for language, words in SAID.items():
        for number, word in enumerate(words):
            spelling = voices.phonemes(word, language)
            said = {voice: voices.piper(spelling, voice, 1.2) for voice in voices.PIPER_VOICES}
            said["espeak"] = voices.espeak(word, language)
            (folder := REPLIES / f"{language}-{number}").mkdir(parents=True, exist_ok=True)
            for voice, sound in said.items():
                levelled = np.pad(0.5 * sound / np.abs(sound).max(), RATE // 10)
                soundfile.write(folder / f"{voice}.ogg", levelled, RATE, "OPUS", format="OGG", compression_level=0.9)


if __name__ == "__main__":
    main()
