"""Spoken words and backgrounds for tests of hearing."""

from functools import cache

import numpy as np

from showtell.hal.mock.voices import voice
from showtell.learner.media import resample
from showtell.learner.percepts import RATE
from showtell.tools.bench.speaking import say, trimmed


@cache
def said(text, speaker=0):
    """The text in one of the mock's four voices, with no silence around it."""
    sound = resample(*voice(text, speaker))
    loud = np.flatnonzero(np.abs(sound) > 0.01 * np.abs(sound).max())
    return sound[loud[0] : loud[-1]]


def sentence(text, speaker="slt"):
    """In one of flite's voices, which Whisper follows better than espeak-ng's."""
    return trimmed(say(text, speaker))


def joined(*parts):
    """Sounds one after another. A number is that many seconds of silence."""
    return np.concatenate([np.zeros(int(p * RATE)) if np.isscalar(p) else p for p in parts], dtype=np.float32)


def over_hiss(sound, level=0.003):
    return sound + np.random.default_rng(0).normal(0, level, len(sound)).astype(np.float32)


def click():
    return (np.random.default_rng(1).normal(0, 0.5, 240) * np.exp(-np.arange(240) / 60)).astype(np.float32)


def seconds(sound):
    return len(sound) / RATE
