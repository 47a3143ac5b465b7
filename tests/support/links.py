"""Waiting on devices, and comparing what they saw and heard."""

import time
from contextlib import contextmanager

import numpy as np
from scipy.signal import correlate


def until(condition, timeout_s=30):
    """The condition's first true value. The patience is for loaded machines, and asserts nothing about speed."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


def becomes(link, state):
    until(lambda: link.state.state == state and link.state.cause != "still connecting")
    return link.state


@contextmanager
def running(link, state="ready"):
    link.start()
    try:
        becomes(link, state)
        yield link
    finally:
        link.close()


def likeness(word, sound):
    """How well the word matches somewhere in the sound, from 0 to 1."""
    sound = np.pad(sound, (0, max(0, len(word) - len(sound))))
    fit = correlate(sound, word, "valid")
    there = sound[fit.argmax() :][: len(word)]
    return float(fit.max() / (np.linalg.norm(word) * np.linalg.norm(there) + 1e-9))
