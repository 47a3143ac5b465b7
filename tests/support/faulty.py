"""Plug-ins with faults."""

import sys

from showtell.hal.mock.devices import MockSpeaker

from .cheap import ByColourAlone


class FailsWhenMade(ByColourAlone):
    def __init__(self, setup):
        raise RuntimeError("no licence file")


class ExitsWhenMade(ByColourAlone):
    def __init__(self, setup):
        sys.exit("no licence file")


class FailsOnLessons(ByColourAlone):
    def learn(self, lesson, word, features):
        raise RuntimeError("no licence file")


class FailsOnce(ByColourAlone):
    failed = False

    def recognise(self, percept):
        if not self.failed:
            self.failed = True
            raise ZeroDivisionError
        return super().recognise(percept)


class SpeakerThatFailsWhenMade(MockSpeaker):
    def __init__(self, settings, world):
        raise RuntimeError("no licence file")


class SpeakerThatFails(MockSpeaker):
    def __init__(self, settings, world, *, times: int):
        super().__init__(settings, world)
        self._times = times

    def play(self, samples, rate):
        self._times -= 1
        if self._times >= 0:
            raise KeyError
        super().play(samples, rate)
