"""Made-up desks, floors and walls, with nothing on them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from ....learner.percepts import Picture
from .things import colour, pick, scrap

WIDTH, HEIGHT = 640, 480


def room(rng: Generator, photos: Sequence[Picture]) -> Picture:
    """A surface under uneven light; often with a board or a mat on it, or a wall behind."""
    picture = _surface(rng, photos)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        if rng.random() < 0.5:
            corners = cv2.boxPoints((rng.normal((320, 270), 60), rng.uniform(380, 800, 2), rng.normal(0, 25)))
        else:
            left, right = rng.uniform(20, 230) + rng.normal(0, 35, 2)
            corners = np.array([(-60, -60), (WIDTH + 60, -60), (WIDTH + 60, right), (-60, left)])
        cover = np.zeros((HEIGHT, WIDTH), np.uint8)
        cv2.fillConvexPoly(cover, (corners + rng.normal(0, 20, (4, 2))).astype(np.int32), (255,))
        cv2.copyTo(_surface(rng, photos), cover, picture)
    light = 1 + blotches(rng, 3, 3) * rng.uniform(0, 0.14)
    if rng.random() < 0.25:  # glare, or someone's shadow
        light += rng.choice([-0.35, 0.4]) * (3 * blotches(rng, 5, 4) - 2).clip(0, 1)
    return cv2.multiply(picture, cv2.merge([light] * 3), dtype=cv2.CV_8U)


def blotches(rng: Generator, across: int, down: int) -> np.ndarray:
    return cv2.resize(rng.standard_normal((down, across), np.float32), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def _surface(rng: Generator, photos: Sequence[Picture]) -> Picture:
    kind, ground = rng.choice(["plain", "wood", "carpet", "tiles", "cloth"], p=[0.3, 0.2, 0.15, 0.15, 0.2]), colour(rng)
    if kind == "wood":
        ground = np.array([rng.uniform(0.3, 0.8), rng.uniform(0.7, 0.88), 1]) * rng.uniform(80, 235)
        rings = np.sin(np.arange(HEIGHT, dtype=np.float32)[:, None] / rng.uniform(1, 6) + 6 * blotches(rng, 3, 8))
        grain = rng.uniform(0, 0.13) * rings + rng.uniform(0.01, 0.08) * blotches(rng, 6, 150)
    else:
        across, down = rng.choice([100, 200, 400] if kind == "carpet" else [6, 30, 100, 300], 2).tolist()
        grain = blotches(rng, across, down) * rng.choice([0.1, 0.3] if kind == "carpet" else [0, 0.015, 0.05])
    picture = cv2.merge([cv2.convertScaleAbs((1 + grain).clip(0), alpha=float(level)) for level in ground])
    if kind == "tiles":
        ink = (ground * rng.uniform(0.3, 1.3) if rng.random() < 0.7 else colour(rng)).tolist()
        step, width = int(rng.choice([14, 40, 110, 230])), int(rng.choice([1, 1, 2, 5]))
        for along in range(step // 2, WIDTH, step):
            cv2.line(picture, (along, 0), (along, HEIGHT), ink, width)
            cv2.line(picture, (0, along), (WIDTH, along), ink, width)
    elif kind == "cloth":
        patch = scrap(rng, pick(rng, photos), 0.03, 0.2)
        pattern = cv2.copyMakeBorder(patch, 0, HEIGHT, 0, WIDTH, cv2.BORDER_REFLECT)[:HEIGHT, :WIDTH]
        picture = cv2.addWeighted(pattern, share := rng.uniform(0.3, 1), picture, 1 - share, 0)
    slant = np.vstack([cv2.getRotationMatrix2D((320, 240), rng.uniform(0, 180), 1), (0, -rng.uniform(0, 0.0009), 1)])
    return cv2.warpPerspective(picture, slant, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
