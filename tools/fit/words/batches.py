"""Batches in which each word is said three times, beside the words that are easiest to take for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ....learner.matchers.default.head import reduced
from ....learner.percepts import Array
from ...evaluate.splits import grouped, shuffled
from .corpus import Clip

FRAMES = 64  # a longer clip is cut
WIDTH = 512
TAKES = 3
QUOTAS = {"eccc": 9, "rhymes": 4, "commands": 2, "mandarin": 3, "family": 8}  # words in a batch
NOT_WORDS = 10
NOISE = 0.6  # added to the reduced frames, whose own spread is 1


class Batch(NamedTuple):
    x: Array
    present: Array
    words: Array  # a number for each word; what is no word comes last, and has none
    speakers: Array


def reduction(clips: Sequence[Clip]) -> dict[str, Array]:
    """Standardised, then the main directions, half whitened."""
    frames = np.concatenate([clip.layers[::3] for clip in clips[::3]]).astype(np.float32).clip(-15, 15)
    mean, spread = frames.mean(axis=0), frames.std(axis=0)
    values, directions = np.linalg.eigh(np.cov(((frames - mean) / spread).T))
    kept = directions[:, -WIDTH:] * values[-WIDTH:] ** -0.3 / np.sqrt(np.mean(values[-WIDTH:] ** 0.4))
    return {"mean": mean, "reduction": (kept / spread[:, None]).astype(np.float32)}


class Batches:
    def __init__(self, clips: Sequence[Clip], weights: dict[str, Array]) -> None:
        self._x = {clip: reduced(clip.layers[:FRAMES].astype(np.float32), weights) for clip in clips}
        self._noise = np.random.default_rng(0).standard_normal((5000, WIDTH), np.float32) * NOISE
        self._not_words = [clip for clip in clips if not clip.word]
        self._takes = {
            word: list(grouped(takes, lambda clip: clip.speaker).values())
            for word, takes in grouped((clip for clip in clips if clip.word), lambda clip: clip.word).items()
        }
        self._words = {
            kind: sorted({clip.word for clip in own if clip.word})
            for kind, own in grouped(clips, lambda clip: clip.group.split()[0]).items()
            if kind in QUOTAS
        }
        self._like = {
            kind: process.cdist(words, words, scorer=Levenshtein.normalized_distance).argsort(axis=1)[:, 1:4]
            for kind, words in self._words.items()
        }

    def draw(self, rng: Generator, noisy: bool = True) -> Batch:
        words: list[str] = []
        for kind, quota in QUOTAS.items():
            place = 0
            for index in range(quota):
                place = int(rng.choice(self._like[kind][place]) if index % 2 else rng.integers(len(self._words[kind])))
                words.append(self._words[kind][place])
        clips = []
        for word in words:
            speakers = (shuffled(self._takes[word], rng) * TAKES)[:TAKES]
            clips += [takes[0] if rng.random() < 0.25 else takes[rng.integers(len(takes))] for takes in speakers]
        clips += [self._not_words[i] for i in rng.integers(len(self._not_words), size=NOT_WORDS)]
        x, present = np.zeros((len(clips), FRAMES, WIDTH), np.float32), np.zeros((len(clips), FRAMES), np.float32)
        for row, clip in enumerate(clips):
            frames = self._x[clip]
            if noisy and len(frames) > 16:  # it also loses some of its numbers, and a few frames of its air
                frames = frames[rng.integers(5) : len(frames) - rng.integers(5)] * (rng.random(WIDTH) > 0.25) / 0.75
                frames += self._noise[rng.integers(len(self._noise) - FRAMES) :][: len(frames)]
            x[row, : len(frames)], present[row, : len(frames)] = frames, 1
        labels = zip(*((clip.word, clip.speaker) for clip in clips if clip.word), strict=True)
        return Batch(x, present, *(np.unique(each, return_inverse=True)[1] for each in labels))
