"""Things to lay on made-up tables, as BGRA sprites: cut from photographs, or built as boxes and tins."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from ....hal.mock.sprites import lay, scaled, trimmed, turned
from ....learner.percepts import Picture

FACE = 96


def colour(rng: Generator) -> np.ndarray:
    """A third of them are greys, as many things and most tables are."""
    hue = rng.uniform(0, 255, 3)
    return (rng.uniform(15, 250) + (hue - hue.mean()) * rng.choice([0.1, 0.6, 1.1])).clip(0, 255)


def recoloured(rng: Generator, picture: Picture) -> Picture:
    return np.dstack([picture[..., rng.permutation(3)], picture[..., 3:]])


def packaging(rng: Generator, sprites: Sequence[Picture], ground: np.ndarray) -> Picture:
    """One face of a packet: bands, pictures and lettering, which must not be taken for separate things."""
    face = np.full((FACE, FACE, 3), ground, np.uint8)
    for _ in range(rng.choice([0, 1, 3, 6, 9])):
        x, y = rng.integers(0, FACE, 2).tolist()
        ink, kind = colour(rng).tolist(), rng.integers(4)
        if kind == 0:
            cv2.rectangle(face, (0, y), (FACE, y + int(rng.integers(4, 45))), ink, cv2.FILLED)
        elif kind == 1:
            cv2.ellipse(face, ((x, y), rng.uniform(10, 70, 2).tolist(), rng.uniform(0, 180)), ink, -1, cv2.LINE_AA)
        elif kind == 2:
            lay(face, scaled(sprites[int(rng.integers(len(sprites)))], rng.uniform(25, 100)), (x, y))
        else:
            text = "".join(map(chr, rng.integers(65, 91, 6)))
            cv2.putText(face, text, (x // 3, y), 0, rng.uniform(0.3, 1), ink, int(rng.integers(1, 4)), cv2.LINE_AA)
    return face


def box(rng: Generator, sprites: Sequence[Picture]) -> Picture:
    yaw, tilt = rng.uniform(0, np.pi / 2), rng.uniform(0.4, 1.3)
    lengths = rng.permutation([110, rng.uniform(50, 110), rng.uniform(14, 60)])
    edges = lengths[:, None] * [
        [np.cos(yaw), -np.sin(yaw) * np.sin(tilt)],
        [-np.sin(yaw), -np.cos(yaw) * np.sin(tilt)],
        [0, np.cos(tilt)],
    ]
    sprite, ground = np.zeros((280, 240, 4), np.uint8), colour(rng)
    for sides, light in (((0, 2), 0.85), ((1, 2), 0.75), ((0, 1), 1.05)):
        face = packaging(rng, sprites, ground if rng.random() < 0.75 else colour(rng))
        face = cv2.cvtColor(cv2.convertScaleAbs(face, alpha=light * rng.uniform(0.8, 1.1)), cv2.COLOR_BGR2BGRA)
        place = np.column_stack([*(edges[list(sides)] / (FACE - 2)), (120, 160)])
        cv2.warpAffine(face, place, (240, 280), sprite, borderMode=cv2.BORDER_TRANSPARENT)
    return trimmed(sprite)


def tin(rng: Generator, sprites: Sequence[Picture]) -> Picture:
    """A tin, a mug or a bowl."""
    radius, height = rng.uniform(20, 55), rng.uniform(15, 120)
    squash, taper, ground = rng.uniform(0.35, 0.85), rng.choice([1, 1, rng.uniform(0.5, 1)]), colour(rng)
    y, x = np.mgrid[-50:180, -75:75].astype(np.float32)
    across = x / (radius * np.interp(y, (0, height), (1, taper)))
    down = (y - squash * radius * np.sqrt((1 - across**2).clip(0))) / height
    maps = [(FACE * along).astype(np.float32) for along in (np.arcsin(across.clip(-1, 1)) / np.pi + 0.5, down)]
    side = cv2.remap(packaging(rng, sprites, ground), *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    side = side * (0.95 - 0.3 * (across - rng.uniform(-0.5, 0.5)) ** 2)[..., None]
    on_top = np.hypot(x, y / squash) / radius
    if rng.random() < 0.5:
        top = cv2.resize(packaging(rng, sprites, ground if rng.random() < 0.5 else colour(rng)), x.shape[::-1])
    else:
        shade = np.where(on_top > 0.92, 1.1, rng.uniform(0.6, 0.95) + rng.uniform(-0.2, 0.2) * x / radius)
        top = shade[..., None] * (ground if rng.random() < 0.6 else np.full(3, 220))
    covered = (on_top < 1) | ((np.abs(across) < 1) & (y > 0) & (down < 1))
    pixels = np.where(on_top[..., None] < 1, top, side).clip(0, 255)
    return trimmed(np.dstack([pixels, 255 * covered]).astype(np.uint8))


def thing(rng: Generator, cut_outs: Sequence[Picture], packets: Sequence[Picture], built: float) -> Picture:
    """`built` is the chance of a box, a tin or a photographed packet."""
    if rng.random() > built:
        return turned(cut_outs[int(rng.integers(len(cut_outs)))], rng.uniform(0, 360) * (rng.random() < 0.6))
    kind = rng.random()
    if kind < 0.35:
        sprite = packets[int(rng.integers(len(packets)))][:, :: rng.choice([1, -1])]
        sprite = recoloured(rng, sprite) if rng.random() < 0.6 else np.ascontiguousarray(sprite)
    else:
        sprite = (box if kind < 0.72 else tin)(rng, cut_outs)
    return turned(sprite, rng.normal(0, 7))
