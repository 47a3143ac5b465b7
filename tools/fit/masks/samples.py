"""Films the scenes, whole and close up, and stores what the encoder makes of each shot."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....learner.encoders.dinov2 import PATCH, TAPS, WIDTH, patch_features
from ....learner.encoders.models import Models
from ....learner.percepts import Picture
from ....learner.vision.head import FINE
from ...bench.labelled import IGNORED
from .scenes import Studio
from .stock import LabelledScene, Stock

SHOTS = {"whole": (24, 32, 1), "close": (16, 16, 3)}  # rows and columns of patches, and shots of each scene
SCENES = 150  # in a file
STEPS = 24  # of a stored byte, for each standard deviation


def scale_of(stock: Stock) -> np.ndarray:
    """The mean and the spread of each of a patch's features."""
    rng = np.random.default_rng(0)
    studio, models = Studio(stock, rng), Models()
    found = np.array([patch_features(models, shot(rng, studio.scene(), "close").picture) for _ in range(60)])
    return np.array([found.mean(axis=(0, 1, 2)), found.std(axis=(0, 1, 2))])


def write_samples(stock: Stock, scale: np.ndarray, seed: int, path: Path) -> None:
    cv2.setNumThreads(1)
    rng, models = np.random.default_rng(seed), Models()
    studio, stored = Studio(stock, rng), dict[str, list[np.ndarray]]()
    for _ in range(SCENES):
        scene = studio.scene()
        for kind, (rows, columns, count) in SHOTS.items():
            for _ in range(count):
                picture, labels = shot(rng, scene, kind)
                features = (patch_features(models, picture) - scale[0]) * (STEPS / scale[1])
                assert features.shape[2] == (len(TAPS) + 1) * WIDTH
                size = columns * FINE, rows * FINE
                for name, array in {
                    "features": np.rint(features).clip(-127, 127).astype(np.int8),
                    "picture": cv2.resize(picture, size, interpolation=cv2.INTER_AREA),
                    "labels": cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT),
                }.items():
                    stored.setdefault(f"{kind} {name}", []).append(array)
    np.savez(path.with_name("unfinished-" + path.name), **stored)  # type: ignore[arg-type]
    path.with_name("unfinished-" + path.name).rename(path)


def shot(rng: Generator, scene: LabelledScene, kind: str) -> LabelledScene:
    rows, columns, _ = SHOTS[kind]
    whole, things = np.array(scene.labels.shape[::-1]), scene.things(400)
    if kind == "whole" or not things or rng.random() < 0.08:
        span = min(whole[0], whole[1] * columns / rows) * rng.uniform(0.72 if kind == "whole" else 0.3, 1)
        extent = np.array([span, span * rows / columns])
        centre = extent / 2 + (whole - extent) * rng.random(2)
    else:
        x, y, width, height = cv2.boundingRect((scene.labels == rng.choice(things)).view(np.uint8))
        span = max(width, height, 40) * np.exp(rng.normal(0.36, 0.17) if rng.random() < 0.8 else rng.uniform(0.5, 1.2))
        centre = np.array([x + width / 2, y + height / 2]) + rng.normal(0, 0.05 * span, 2)
    angle = rng.normal(0, 4) if rng.random() < 0.9 else rng.choice([90, 180, 270]) if kind == "close" else 180
    size = 2 * columns * PATCH, 2 * rows * PATCH  # twice over, since warping does not average
    turn = cv2.getRotationMatrix2D(centre.tolist(), float(angle), 1)
    turn[:, :2] *= size[0] / span * np.exp(rng.normal(0, 0.06, (2, 1))) * [[rng.choice([1, -1])], [1]]
    turn[:, 2] = np.divide(size, 2) - turn[:, :2] @ centre
    picture = cv2.warpAffine(scene.picture, turn, size, borderMode=cv2.BORDER_REPLICATE)
    labels = cv2.warpAffine(scene.labels, turn, size, flags=cv2.INTER_NEAREST, borderValue=(IGNORED,))
    return LabelledScene(filmed(rng, cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)), labels)


def filmed(rng: Generator, picture: Picture) -> Picture:
    """As some camera shows it in some light: tinted, blurred, noisy and compressed."""
    levels = np.linspace(0, 1, 256)[:, None] ** rng.uniform(0.7, 1.4) * rng.uniform(0.9, 1.1, 3) * rng.uniform(170, 270)
    picture = cv2.LUT(picture, (levels + rng.uniform(0, 25)).clip(0, 255).astype(np.uint8)[:, None])
    picture = cv2.GaussianBlur(picture, (0, 0), rng.choice([0.3, 0.5, 0.8, 1.3]))
    if rng.random() < 0.12:
        picture = cv2.blur(picture, rng.permutation([1, 2 * int(rng.integers(1, 5)) + 1]).tolist())
    noise = rng.standard_normal(picture.shape, np.float32) * np.float32(rng.uniform(0, 4))
    picture = cv2.add(picture, noise, dtype=cv2.CV_8U)
    return cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 98))])[1], 1)
