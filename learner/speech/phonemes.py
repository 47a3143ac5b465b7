"""A word's phonemes, as pocketsphinx's US English model hears them, and the MFCCs under each."""

import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..percepts import RATE, Sound

CEPSTRA = 13  # what pocketsphinx computes for each 10 ms frame
QUICK = {"beam": 1e-8, "pbeam": 1e-8, "topn": 2, "ds": 2}  # `ds` scores every second frame
CAREFUL = {"beam": 1e-20, "pbeam": 1e-20}
SHORTEST = RATE // 10  # pocketsphinx fails on less than a few frames

_one_at_a_time = threading.Lock()


@dataclass(frozen=True, eq=False)
class Phoneme:
    name: str
    cepstra: NDArray[np.float32]  # frames x CEPSTRA, before any mean is taken off


def spell(sound: Sound) -> str:
    """A rough label for a trimmed word, such as "K AH P". It is empty if no phoneme was heard."""
    with _one_at_a_time:
        return " ".join(name for name, _, _ in _decode(_speller(), sound) if _is_speech(name))


def transcribe(sound: Sound) -> list[Phoneme]:
    """All that was heard, in order, with silences and fillers. It is never empty."""
    # pocketsphinx gives MFCCs only as a file. A link sends that file to memory, so that no voice reaches the disk.
    with TemporaryDirectory() as folder, TemporaryFile(dir="/dev/shm") as log:
        Path(folder, "000000000.mfc").symlink_to(f"/proc/self/fd/{log.fileno()}")
        spans = _decode(_decoder(mfclogdir=folder, **CAREFUL), sound)
        cepstra = np.frombuffer(log.read(), ">f4", offset=4).reshape(-1, CEPSTRA).astype(np.float32)
    return [Phoneme(name, cepstra[first : last + 1]) for name, first, last in spans] or [Phoneme("SIL", cepstra)]


def _is_speech(name: str) -> bool:
    return name != "SIL" and not name.startswith("+")


@cache
def _speller() -> Any:
    return _decoder(**QUICK)


def _decoder(**settings: Any) -> Any:
    from pocketsphinx import Decoder, get_model_path

    phones = get_model_path("en-us/en-us-phone.lm.bin")
    return Decoder(allphone=phones, lm=None, dict=None, lw=2.0, loglevel="FATAL", **settings)


def _decode(decoder: Any, sound: Sound) -> list[tuple[str, int, int]]:
    """Each phone's name with its first and last frame."""
    samples = np.pad(np.clip(sound, -1, 1) * 32767, (0, max(0, SHORTEST - len(sound))))
    decoder.reinit_feat()  # or the noise heard in earlier words would change this one
    decoder.start_utt()
    decoder.process_raw(samples.astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()
    return [(span.word, span.start_frame, span.end_frame) for span in decoder.seg() or []]
