"""Scenes in which every thing's pixels are known: real ones from the tuning thirds, and made-up ones."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ....hal.mock.drawings import DRAWINGS, VARIANTS, draw
from ....hal.mock.sprites import lay, overlap, scaled, trimmed
from ....learner.percepts import Picture
from ....learner.vision.segmenter import Segmenter
from ...bench.labelled import IGNORED, TABLE, labelled_scenes, thirds
from ...folders import PICTURES, by_name
from .things import colour, recoloured, thing

WIDTH, HEIGHT = 320, 240


class Scene(NamedTuple):
    picture: Picture
    labels: Picture  # IGNORED, TABLE, or a thing's number


class Stock:
    def __init__(self, data: Path) -> None:
        self.tables = [_real(*pair) for pair in labelled_scenes(data, "osd")[0]]
        self.portraits = [_real(*pair) for pair in labelled_scenes(data, "eth80")[0]]
        self.packets = [_cut(scene.picture, scene.labels == i) for scene in self.tables for i in things_in(scene)]
        segmenter = Segmenter()
        photos = [p for own in thirds(list(by_name(data / "objects/everyday150", PICTURES).values()))[0] for p in own]
        sightings = (segmenter.portrait(np.asarray(cv2.imread(str(path)))) for path in photos)
        self.cut_outs = [scaled(_cut(sighting.picture, sighting.mask), 160) for sighting in sightings]
        self.cut_outs += [scaled(draw(name, variant), 160) for name in DRAWINGS for variant in range(VARIANTS)]

    def scene(self, rng: Generator) -> Scene:
        """Things that lie apart or side by side, or a heap or a stack of them, on a made-up table or a real one."""
        heap, touching = rng.random() < 0.55, rng.random() < 0.65
        if heap and rng.random() < 0.4:
            real = self.tables[rng.integers(len(self.tables))]
            scene = Scene(real.picture.copy(), real.labels.copy())
        else:
            scene = Scene(_table(rng), np.full((HEIGHT, WIDTH), TABLE, np.uint8))
        count, spread = (rng.integers(3, 16), rng.uniform(25, 60)) if heap else (rng.integers(1, 4) + touching, 70)
        places = rng.normal((WIDTH / 2, HEIGHT / 2), (1.3 * spread, spread), (count, 2))
        shadow, size = (rng.uniform(0, 0.5), rng.uniform(1.5, 9), rng.normal(0, 4, 2)), rng.uniform(50, 110)
        places, sizes = (
            places[places[:, 1].argsort()],
            size * rng.uniform(0.55, 1.35, count) * (1 if heap or touching else 1.3),
        )
        if heap and rng.random() < 0.5:
            places, sizes = _stacks(rng, size)
        built = rng.choice([0.2, 0.9, 0.9, 0.9]) if heap else 0.2
        for place, side in zip(places, sizes, strict=True):
            sprite = scaled(thing(rng, self.cut_outs, self.packets, built), side)
            if touching and not heap:
                place = _beside(rng, scene.labels, sprite)
            there, part = overlap(scene.labels, sprite, place)
            covered = sprite[part][..., 3] > 127
            if covered.any() and (heap or touching or (scene.labels[there] == TABLE).all()):
                _shade(scene.picture, sprite, place, *shadow)
                lay(scene.picture, sprite, place)
                scene.labels[there][covered] = scene.labels.max() + 1
        picture = cv2.GaussianBlur(scene.picture, (3, 3), rng.uniform(0.3, 0.9))
        return Scene(recoloured(rng, picture) if rng.random() < 0.3 else picture, scene.labels)


def things_in(scene: Scene) -> list[int]:
    return [int(i) for i in np.flatnonzero(np.bincount(scene.labels.ravel()) > 120) if i > TABLE]


def _beside(rng: Generator, labels: Picture, sprite: Picture) -> np.ndarray:
    """A place out from the middle of the table, at which the sprite only just touches what lies there."""
    place, angle, leeway = np.array([WIDTH / 2, HEIGHT / 2]), rng.uniform(0, 2 * np.pi), rng.uniform(0.002, 0.05)
    solid = sprite[..., 3] > 127
    while True:
        there, part = overlap(labels, sprite, (place[0], place[1]))
        if np.count_nonzero(solid[part] & (labels[there] > TABLE)) <= leeway * np.count_nonzero(solid):
            return place
        place = place + 3 * np.array([np.cos(angle), np.sin(angle)])


def _stacks(rng: Generator, size: float) -> tuple[np.ndarray, np.ndarray]:
    """Places and sizes of things that stand on or before a larger one, and so may cut it in two."""
    places, sizes = [], []
    for _ in range(rng.integers(1, 4)):
        place, side = rng.normal((WIDTH / 2, HEIGHT / 2), (55, 25)), size * rng.uniform(0.8, 1.4)
        way = rng.choice([-1, 1])
        for _ in range(rng.integers(2, 4)):
            places.append(place)
            sizes.append(side)
            place, side = place + side * rng.normal((0, 0.3 * way), (0.13, 0.13)), side * rng.uniform(0.55, 1.05)
    return np.array(places), np.array(sizes)


def _real(picture: Picture, labels: Picture) -> Scene:
    """Only what lies along a thing's edge stays ignored: the floor and the wall are no things either."""
    if picture.shape[1] > WIDTH:
        picture, labels = cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA), labels[::2, ::2].copy()
    near = cv2.dilate((labels > TABLE).view(np.uint8), np.ones((7, 7), np.uint8)) > 0
    return Scene(picture, np.where((labels == IGNORED) & ~near, TABLE, labels).astype(np.uint8))


def _cut(picture: Picture, mask: np.ndarray) -> Picture:
    return trimmed(np.dstack([picture, cv2.erode(mask.view(np.uint8) * np.uint8(255), np.ones((2, 2), np.uint8))]))


def _table(rng: Generator) -> Picture:
    """A surface with a grain, under uneven light; often with a board or a mat on it, or a wall behind."""

    def blotches(across: int, down: int, channels: int = 1) -> np.ndarray:
        noise = rng.standard_normal((down, across, channels), np.float32)
        return cv2.resize(noise, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC).reshape(HEIGHT, WIDTH, -1)

    ground = colour(rng)
    picture = np.full((HEIGHT, WIDTH, 3), ground, np.uint8)
    for _ in range(rng.choice([0, 0, 1, 2])):
        corners = cv2.boxPoints((rng.normal((160, 130), 50), rng.uniform(170, 420, 2), rng.normal(0, 25)))
        other = colour(rng) if rng.random() < 0.5 else ground * rng.uniform(0.5, 1.4)
        cv2.fillConvexPoly(picture, (corners + rng.normal(0, 12, (4, 2))).astype(np.int32), other.tolist(), cv2.LINE_AA)
    across, down = rng.choice([6, 30, 100, 250], 2).tolist()
    grain = blotches(across, down, rng.choice([1, 1, 3])) * rng.choice([0, 0.02, 0.07])
    return (picture * (1 + grain + blotches(3, 3) * rng.uniform(0, 0.12))).clip(0, 255).astype(np.uint8)


def _shade(picture: Picture, sprite: Picture, place: np.ndarray, depth: float, blur: float, shift: np.ndarray) -> None:
    cover = cv2.blur(cv2.blur(np.pad(sprite[..., 3], 20), (round(2 * blur),) * 2), (round(blur),) * 2)
    lay(picture, np.dstack([np.zeros((*cover.shape, 3), np.uint8), (cover * depth).astype(np.uint8)]), place + shift)
