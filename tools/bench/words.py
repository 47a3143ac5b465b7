"""Knowing a word from one recording by another speaker, and refusing what is no word."""

import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from ...learner.matchers.default import DefaultMatcher
from ...learner.media import read_sound
from ...learner.memory import Memory, Setup
from ...learner.percepts import RATE, Sound
from ..evaluate.material import Files, Sounds, label, source_of
from ..evaluate.measures import examine, first_right, named_right
from ..evaluate.splits import Example, one_recording
from ..folders import SOUNDS, by_name, files_in
from .labelled import thirds
from .report import Report, Trial
from .word_peers import LocalWake

SETS = ("arabic40", "english25", "english150")
QUESTIONS = 1200  # the teaching is drawn again until at least this many have been asked
NOISE_DB = 10


class Spoiled(Sounds):
    """Each recording in one of the rooms and over one of the noises, which follow from its name."""

    def __init__(self, files: Files, memory: Memory[Sound], rooms: list[Sound], noises: list[Sound]) -> None:
        super().__init__(files, memory)
        self._rooms, self._noises = rooms, noises

    def _isolate(self, decoded: Sound, path: Path) -> Sound:
        rng = np.random.default_rng(zlib.crc32(label(path).encode()))
        sound = decoded
        if self._rooms:
            room = self._rooms[rng.integers(len(self._rooms))]
            direct = int(np.argmax(np.abs(room) > 0.1 * np.abs(room).max()))
            sound = fftconvolve(sound, room[max(0, direct - 16) :])[: len(sound) + RATE // 4]
            sound *= np.abs(decoded).max() / np.abs(sound).max()
        if self._noises:
            noise = self._noises[rng.integers(len(self._noises))]
            noise = noise[rng.integers(len(noise) - len(sound)) :][: len(sound)]
            sound = sound + noise * (sound.std() / noise.std() * 10 ** (-NOISE_DB / 20))
        return super()._isolate(sound.astype(np.float32), path)


def run(trial: Trial) -> list[Report]:
    makers: dict[str, Callable[[Setup], Memory[Sound]]] = {"showtell": DefaultMatcher}
    if trial.peers:
        makers["local-wake"] = LocalWake
    rooms, noises = (
        [read_sound(path.read_bytes()) for path in thirds(files_in(trial.data / folder, SOUNDS))[1]]
        for folder in ("rooms", "noise")
    )
    conditions: list[tuple[str, str, list[Sound], list[Sound]]] = [(name, name, [], []) for name in SETS]
    conditions += [
        (f"arabic40, noise at {NOISE_DB} dB", "arabic40", [], noises),
        ("arabic40, rooms", "arabic40", rooms, []),
        ("arabic40, rooms and noise", "arabic40", rooms, noises),
    ]
    columns = [f"{name}, {part}" for name in makers for part in ("all words", "last two thirds")]
    known = Report(
        "Right from one recording by another speaker, %", ["Recordings", *columns, "showtell, right and sure"]
    )
    refused = Report("Refused as no word", ["Recordings", "Count", "Refused", "Refused, %"])
    for title, name, its_rooms, its_noises in conditions:
        files = word_files(trial, name)
        row: list[str | float] = [title]
        for make in makers.values():
            recordings = Spoiled(files, make(trial.setup), its_rooms, its_noises)
            *figures, sure = _one_recording(recordings, make, trial)
            row += figures
            if make is DefaultMatcher:
                named = sure
                refused.rows.append(_refusals(title, recordings))
        known.rows.append([*row, named])
    sounds = list(by_name(trial.data / "not_words", SOUNDS).items())
    for title, part in (("all", sounds), ("last two thirds", thirds(sounds)[1])):
        files = {kind: paths[: 1 if trial.quick else None] for kind, paths in part}
        refused.rows.append(_refusals(f"not_words, {title}", Sounds(files, DefaultMatcher(trial.setup))))
    return [known, refused]


def word_files(trial: Trial, name: str) -> Files:
    """A set's recordings, with at most two takes of a word by each speaker."""
    files = {}
    for word, paths in by_name(trial.data / "words" / name, SOUNDS).items():
        speakers = [source_of(path) for path in paths]
        files[word] = [path for i, path in enumerate(paths) if speakers[:i].count(speakers[i]) < 2]
    return {word: paths[:4:2] for word, paths in list(files.items())[:3]} if trial.quick else files


def _one_recording(recordings: Sounds, make: Callable[[Setup], Memory[Sound]], trial: Trial) -> list[float]:
    examples = [
        Example(word, recordings.features(path), source_of(path))
        for word, paths in recordings.files.items()
        for path in paths
    ]
    rounds = 1 if trial.quick else -(-QUESTIONS // len(examples))
    splits = (split for seed in range(rounds) for split in one_recording(examples, np.random.default_rng(seed)))
    answers = [answer for some in examine(lambda: make(trial.setup), splits) for answer in some]
    untuned = set(thirds(list(recordings.files))[1])
    shares = first_right(answers), first_right(a for a in answers if a.truth in untuned), named_right(answers)
    return [100 * share for share in shares]


def _refusals(title: str, recordings: Sounds) -> list[str | float]:
    refused = [recordings.features(path) is None for paths in recordings.files.values() for path in paths]
    return [title, len(refused), sum(refused), 100 * sum(refused) / len(refused)]
