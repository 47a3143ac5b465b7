"""The clips that the heads are fitted on, encoded once and kept in a work folder."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from tqdm import tqdm

from ....learner.encoders import whisper
from ....learner.encoders.models import Models
from ....learner.errors import Refused
from ....learner.matchers.default.cascade import STAGES
from ....learner.media import read_sound
from ....learner.percepts import Sound
from ....learner.speech.word import isolate_word
from ...folders import SOUNDS, by_name
from . import voices
from .noises import not_word
from .rooms import recorded

VERSIONS = {"commands": 5, "mandarin": 5, "eccc": 4, "rhymes": 3}  # of each recording, the first as it is
FAMILIES = 300
NOT_WORDS = 2600

Take = tuple[str, str, str, bool, Sound]  # group, word, speaker, whether it is unaltered, sound


@dataclass(frozen=True, eq=False)
class Clip:
    group: str  # the data set, or the family of made-up words
    word: str  # empty for a sound that is no word
    speaker: str
    clean: bool
    layers: NDArray[np.float16]  # of each stage, side by side

    @property
    def real(self) -> bool:
        return self.group in VERSIONS

    @property
    def held_out(self) -> bool:
        return is_held_out(self.word if self.real else self.group)


def is_held_out(word: str) -> bool:
    """One word in six is kept from the heads, to fit the thresholds on."""
    return zlib.crc32(word.encode()) % 6 == 0


def gather(data: Path, work: Path, models: Models) -> list[Clip]:
    """Encode each part that the work folder does not hold yet."""
    real = [
        (group, word, path.stem.split("_")[0], True, read_sound(path.read_bytes()))
        for group in VERSIONS
        for word, paths in by_name(data / "fit" / group, SOUNDS).items()
        for path in paths
    ]
    speech = [take[-1] for take in real]
    parts = {
        "real": _real(np.random.default_rng(1), real, speech),
        "not-words": _not_words(np.random.default_rng(2), speech),
        "made-up": _made_up(np.random.default_rng(3), speech),
    }
    work.mkdir(parents=True, exist_ok=True)
    for name, takes in parts.items():
        if not (work / f"{name}.json").exists():
            _encode(tqdm(takes, name, unit=" clips", mininterval=5), work / name, models)
    return [clip for name in parts for clip in load(work / name)]


def load(stem: Path) -> list[Clip]:
    index = json.loads(stem.with_suffix(".json").read_text())
    ends = np.cumsum([entry[-1] for entry in index])
    frames = np.asarray(np.memmap(stem.with_suffix(".f16"), np.float16, "r")).reshape(ends[-1], -1)
    return [Clip(*entry[:-1], frames[end - entry[-1] : end]) for entry, end in zip(index, ends, strict=True)]  # type: ignore[call-arg]


def _encode(takes: Iterable[Take], stem: Path, models: Models) -> None:
    index = []
    with stem.with_suffix(".f16").open("wb") as file:
        for *labels, sound in takes:
            with suppress(Refused):
                word = isolate_word(sound)
                layers = np.hstack([whisper.layers(models, stage.encoder, word) for stage in STAGES])
                file.write(layers.astype(np.float16).tobytes())
                index.append([*labels, len(layers)])
    stem.with_suffix(".json").write_text(json.dumps(index))


def _real(rng: Generator, real: list[Take], speech: list[Sound]) -> Iterator[Take]:
    for group, word, speaker, _, sound in real:
        yield group, word, speaker, True, sound
        for _ in range(VERSIONS[group] - 1):
            yield group, word, speaker, False, recorded(rng, sound, speech)


def _made_up(rng: Generator, speech: list[Sound]) -> Iterator[Take]:
    for number in range(FAMILIES):
        language = str(rng.choice(voices.LANGUAGES))
        for spelling, text in {voices.phonemes(text, language): text for text in voices.family(rng)}.items():
            said = {voice: voices.piper(spelling, voice, rng.uniform(0.95, 1.4)) for voice in voices.PIPER_VOICES}
            for variant in rng.choice(voices.VARIANTS, 2, replace=False).tolist():
                speed, pitch = rng.integers(120, 190), rng.integers(25, 75)
                said[variant] = voices.espeak(text, f"{language}+{variant}", int(speed), int(pitch))
            for speaker, sound in said.items():
                clean = rng.random() < 0.3
                yield (
                    f"family {number}",
                    spelling,
                    speaker,
                    clean,
                    sound if clean else recorded(rng, sound, speech, 0.7),
                )


def _not_words(rng: Generator, speech: list[Sound]) -> Iterator[Take]:
    for number in range(NOT_WORDS):
        yield f"sound {number}", "", "", False, recorded(rng, not_word(rng, speech), speech, 0.6)
