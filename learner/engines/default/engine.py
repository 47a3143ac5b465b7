"""The default engine."""

import cv2
import numpy as np
from scipy.special import softmax

from ...encoders.dinov2 import tokens
from ...memory import Features, Ranking, Setup
from ...percepts import Sighting
from ..base import Engine


class DefaultEngine(Engine):
    version = "default-0"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._lessons: dict[int, tuple[int, Features]] = {}

    def describe(self, percept: Sighting) -> Features:
        (x, y), size, angle = cv2.minAreaRect(cv2.findNonZero(percept.mask.view(np.uint8)))
        matrix = cv2.getRotationMatrix2D((x, y), angle, 130 / (max(size) + 1))
        matrix[:, 2] += (70 - x, 70 - y)
        cut = np.where(percept.mask[..., None], percept.picture, np.uint8(255))
        view = cv2.warpAffine(cut, matrix, (140, 140), borderValue=(255, 255, 255))
        total = sum(tokens(self.setup.models, np.rot90(view, turn))[0] for turn in range(4))
        return np.asarray(total / np.linalg.norm(total), np.float32)

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._lessons[lesson] = word, features

    def forget(self, lesson: int) -> None:
        self._lessons.pop(lesson, None)

    def rank(self, features: Features) -> Ranking:
        best: dict[int, float] = {}
        for word, stored in reversed(self._lessons.values()):
            best[word] = max(best.get(word, -1.0), float(stored @ features))
        if not best:
            return Ranking()
        evidence = 20 * (np.array(list(best.values())) - 0.3)
        return Ranking.of(list(best), softmax(np.append(evidence, 4))[:-1], bool(evidence.max() > 4), evidence)
