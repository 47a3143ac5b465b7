"""Waiting on devices, and comparing what they saw and heard."""

from contextlib import contextmanager

import numpy as np
from scipy.signal import correlate

from showtell.hal.contracts import Cable, Rig, check_driver

from .waiting import wait_until


def becomes(link, state):
    wait_until(lambda: link.state.state == state and link.state.cause != "still connecting")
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


def broken_promises(device, settings, unplug, plug):
    outcomes = check_driver(Rig(device, settings, Cable(unplug, plug), may_move=True))
    return [outcome for outcome in outcomes if outcome.result != "ok"]
