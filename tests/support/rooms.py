"""Frames of drawn things on desks that are far from plain."""

import cv2
import numpy as np

from showtell.hal.mock.drawings import draw
from showtell.hal.mock.sprites import lay, overlap, scaled, turned


def desk(seed, size=130, angle=0, **places):
    """A frame of planks, a check cloth or a speckled carpet with each named thing at its place; and their masks."""
    rng, (y, x) = np.random.default_rng(seed), np.mgrid[:480, :640]
    pattern = (
        0.8 + 0.12 * np.sin(y / 3 + 4 * np.sin(x / 90 + y // 80)) - 0.3 * (y % 80 < 3),
        0.6 + 0.17 * ((x + y // 5) // 24 % 2) + 0.17 * (y // 24 % 2),
        0.6 + cv2.resize(rng.normal(0, 0.16, (160, 213)), (640, 480)),
    )[seed % 3]
    colour = ((90, 150, 205), (200, 190, 170), (130, 140, 135))[seed % 3]
    frame, masks = ((pattern * (1.1 - x / 2500))[..., None] * colour).clip(0, 255).astype(np.uint8), {}
    for name, at in places.items():
        sprite, mask = turned(scaled(draw(name, 0), size), angle), np.zeros((480, 640), bool)
        there, part = overlap(frame, sprite, at)
        lay(frame, sprite, at)
        mask[there] = sprite[part][..., 3] > 127
        masks = {other: own & ~mask for other, own in masks.items()} | {name: mask}
    return frame, masks
