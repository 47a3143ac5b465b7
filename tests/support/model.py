"""What the vocabulary should be after each command, worked out as simply as can be."""

import copy
import itertools

from .daemons import plain_daemon, swatch

NAMES = ("cup", "fork", "key", "star", "ball", "jeep")
IMPORTED = {"key": ("first", "second"), "ball": ("third",)}  # each word's lessons in the archive


def make_archive(path):
    with plain_daemon() as other:
        for name, lessons in IMPORTED.items():
            for _ in lessons:
                other.client.teach(name, image=swatch(5))
        other.client.export(path)
    return path


def observed(robot):
    words = robot.words()["words"]
    return sorted((sorted([word["name"], *word["aliases"]]), len(word["lessons"])) for word in words)


class Model:
    """Words as a list of (names, lessons). Each method gives the next model."""

    _lessons = itertools.count()

    def __init__(self):
        self.words = []

    def shape(self):
        return sorted((sorted(names), len(lessons)) for names, lessons in self.words)

    def word(self, name):
        return next((word for word in self.words if name in word[0]), None)

    def teach(self, name, lesson=None):
        after = copy.deepcopy(self)
        if not after.word(name):
            after.words.append(([name], []))
        after.word(name)[1].append(lesson or next(self._lessons))
        return after

    def forget(self, name):
        after = copy.deepcopy(self)
        after.words.remove(after.word(name))
        return after

    def merge(self, name, into):
        after = self.forget(name)
        for kept, added in zip(after.word(into), self.word(name), strict=True):
            kept.extend(added)
        return after

    def import_(self):
        after = self
        for name, lessons in IMPORTED.items():
            for lesson in lessons:
                if not any(lesson in own for _, own in after.words):
                    after = after.teach(name, lesson)
        return after
