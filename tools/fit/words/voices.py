"""Made-up words in many languages, and synthetic voices to say them."""

import json
import subprocess
from functools import cache, partial
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.random import Generator

from ....learner.encoders.models import open_graph
from ....learner.media import read_sound, resample
from ....learner.percepts import Sound

# No Arabic, so that the Arabic test set stays a language that the head has never met.
LANGUAGES = "en-us en-us en-us en-gb de es fr it pt tr pl nl sv fi id sw cs hu ro cy hr lv".split()  # noqa: SIM905
VARIANTS = "m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 f5 klatt klatt2 klatt3 croak Andy Annie linda steph".split()  # noqa: SIM905
PIPER_VOICES = ("ljspeech", "john")  # both trained on public-domain recordings
PIPER_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"

_ONSETS = [*"bdfghjklmnprstvzkmnlrst", "", "", "sh", "ch", "st", "tr", "pl", "kr", "br", "w", "y"]
_VOWELS = [*"aaaeeiioouu", "ai", "au", "ei", "oo"]
_CODAS = [*"nmlrstkpfd", "sh", "nt", *[""] * 12]


def family(rng: Generator) -> list[str]:
    """A made-up name of one or two words, and one or two others that differ from it in a sound or a syllable."""

    def syllable() -> list[str]:
        return [str(rng.choice(sounds)) for sounds in (_ONSETS, _VOWELS, _CODAS)]

    first = [syllable() for _ in range(rng.choice([1, 2, 3, 4], p=[0.25, 0.45, 0.2, 0.1]))]
    members = [first]
    for _ in range(2):
        other, place, part = [list(s) for s in first], rng.integers(len(first)), rng.integers(3)
        if rng.random() < 0.5:
            other[place][part] = syllable()[part]
        else:
            other[place] = syllable()
        members.append(other)
    space = 2 if len(first) == 4 else None
    return sorted({"".join(" " * (i == space) + "".join(s) for i, s in enumerate(member)) for member in members})


def phonemes(text: str, language: str) -> str:
    return _espeak("-q", "--ipa", "-v", language, text).decode().strip()


def espeak(text: str, voice: str, speed: int = 150, pitch: int = 50) -> Sound:
    return read_sound(_espeak("--stdout", "-v", voice, "-s", str(speed), "-p", str(pitch), text))


def _espeak(*arguments: str) -> bytes:
    return subprocess.run(["espeak-ng", *arguments], capture_output=True, check=True).stdout


def piper(spelling: str, voice: str, slowness: float) -> Sound:
    """Say IPA phonemes. Piper takes them between "^" and "$", with "_" after each."""
    session, config = _piper(voice)
    table = config["phoneme_id_map"]
    ids = [number for mark in f"^{spelling}." if mark in table for number in table[mark] + table["_"]] + table["$"]
    scales = np.array([0.667, slowness, 0.8], np.float32)
    samples = session.run(None, {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales})
    return resample(samples[0].ravel(), config["audio"]["sample_rate"])


@cache
def _piper(voice: str) -> tuple:
    from huggingface_hub import hf_hub_download

    onnxruntime.set_seed(0)  # Piper draws noise
    accent, quality = ("en_GB", "high") if voice == "cori" else ("en_US", "medium")
    name = f"en/{accent}/{voice}/{quality}/{accent}-{voice}-{quality}.onnx"
    fetch = partial(hf_hub_download, "rhasspy/piper-voices", revision=PIPER_REVISION)
    graph, config = Path(fetch(name)), Path(fetch(f"{name}.json"))
    return open_graph(graph.read_bytes(), threads=1), json.loads(config.read_text())
