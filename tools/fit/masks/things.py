"""Made-up things, as BGRA sprites: boxes, tins, bottles, wrappers, tools, and the hand that holds them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from ....hal.mock.sprites import lay, scaled, trimmed
from ....learner.percepts import Picture

FACE = 128
CLEAR = 135  # the least alpha of glass: enough to count as the thing, though it hides little
SKINS = np.array([[185, 205, 240], [140, 170, 220], [105, 140, 195], [70, 100, 150], [45, 60, 95]])


def colour(rng: Generator) -> np.ndarray:
    """A third of them are greys, as many things and most tables are."""
    hue = rng.uniform(0, 255, 3)
    return (rng.uniform(15, 250) + (hue - hue.mean()) * rng.choice([0.1, 0.6, 1.2])).clip(0, 255)


def pick(rng: Generator, pictures: Sequence[Picture]) -> Picture:
    return pictures[int(rng.integers(len(pictures)))]


def scrap(rng: Generator, photo: Picture, least: float, most: float) -> Picture:
    """A square of a photograph, whose side is between these shares of the shorter one."""
    side = max(8, int(min(photo.shape[:2]) * rng.uniform(least, most)))
    top, left = (int(rng.integers(length - side + 1)) for length in photo.shape[:2])
    return photo[top : top + side, left : left + side]


class Workshop:
    def __init__(self, rng: Generator, sprites: Sequence[Picture], photos: Sequence[Picture]) -> None:
        """Packets are printed with the `sprites` and with scraps of the `photos`."""
        self._rng, self._sprites, self._photos = rng, sprites, photos

    def face(self, ground: np.ndarray, plain: bool = False) -> Picture:
        """One side of a packet: bands, pictures and lettering, which must not be taken for separate things."""
        rng = self._rng
        face = np.full((FACE, FACE, 3), ground, np.uint8)
        if not plain and rng.random() < 0.25:
            photo = cv2.resize(scrap(rng, pick(rng, self._photos), 0.2, 0.9), (FACE, FACE))
            face = cv2.addWeighted(photo, share := rng.uniform(0.4, 1), face, 1 - share, 0)
        for _ in range(0 if plain else rng.choice([1, 3, 6, 10])):
            x, y = rng.integers(0, FACE, 2).tolist()
            ink, kind = colour(rng).tolist() if rng.random() < 0.7 else (240, 240, 240), rng.integers(7)
            if kind == 0:
                cv2.rectangle(face, (0, y), (FACE, y + int(rng.integers(4, 55))), ink, cv2.FILLED)
            elif kind == 1:
                cv2.ellipse(face, ((x, y), rng.uniform(10, 80, 2).tolist(), rng.uniform(0, 180)), ink, -1, cv2.LINE_AA)
            elif kind == 2:
                lay(face, scaled(pick(rng, self._sprites), rng.uniform(30, 110)), (x, y))
            elif kind == 3:
                panel = face[y // 2 : y // 2 + rng.integers(20, 80), x // 2 : x // 2 + rng.integers(20, 80)]
                photo = cv2.resize(scrap(rng, pick(rng, self._photos), 0.2, 0.9), panel.shape[1::-1])
                panel[:] = photo if rng.random() < 0.6 else ink
            else:
                size, font = rng.uniform(0.15, 0.3) if kind == 4 else rng.uniform(0.4, 1.2), int(rng.integers(8))
                for line in range(rng.integers(3, 9) if kind == 4 else 1):
                    text = "".join(map(chr, rng.integers(97, 123, rng.integers(4, 8) * (1 + (kind == 4))))).title()
                    cv2.putText(face, text, (x // 3, y + 7 * line), font, size, ink, 1 + int(2 * size), cv2.LINE_AA)
        return np.ascontiguousarray(np.rot90(face, rng.choice([0, 0, 0, 1, 3])))

    def box(self, tilt: float) -> Picture:
        """`tilt` is how far the camera looks down, in radians."""
        rng = self._rng
        yaw = rng.uniform(0, np.pi / 2) if rng.random() < 0.6 else rng.choice([0.08, 1.5])
        lengths = rng.permutation([160, rng.uniform(70, 160), rng.uniform(12, 75)])
        edges = lengths[:, None] * [
            [np.cos(yaw), -np.sin(yaw) * np.sin(tilt)],
            [-np.sin(yaw), -np.cos(yaw) * np.sin(tilt)],
            [0, np.cos(tilt)],
        ]
        sprite, ground, plain = np.zeros((400, 340, 4), np.uint8), colour(rng), rng.random() < 0.12
        for sides, light in (((0, 2), 0.85), ((1, 2), 0.72), ((0, 1), 1.05)):
            face = self.face(ground if plain or rng.random() < 0.75 else colour(rng), plain)
            face = cv2.cvtColor(cv2.convertScaleAbs(face, alpha=light * rng.uniform(0.8, 1.1)), cv2.COLOR_BGR2BGRA)
            place = np.column_stack([*(edges[list(sides)] / (FACE - 2)), (170, 232)])
            cv2.warpAffine(face, place, (340, 400), sprite, borderMode=cv2.BORDER_TRANSPARENT)
        return trimmed(sprite)

    def tin(self, tilt: float) -> Picture:
        """A tin, a mug, a bowl or a bottle: anything turned on a lathe."""
        rng = self._rng
        bottle, ground = rng.random() < 0.45, colour(rng)
        radius, height = (rng.uniform(20, 40), 170) if bottle else (rng.uniform(28, 70), rng.uniform(20, 160))
        neck, shoulder = rng.uniform(0.3, 0.6), rng.uniform(0.2, 0.45)
        profile = (neck, neck, 1, 1) if bottle else np.linspace(1, rng.choice([1, 1, rng.uniform(0.5, 1)]), 4)
        squash = np.sin(tilt) * (0.5 if bottle else 0.95)
        y, x = np.mgrid[-70:240, -100:100].astype(np.float32)
        across = x / (radius * np.interp(y / height, (0, 0.12, shoulder, 1), profile))
        down = (y - squash * radius * profile[0] * np.sqrt((1 - across**2).clip(0))) / height
        face = self.face(ground, plain=not bottle and rng.random() < 0.35)
        if bottle:
            glass, label = colour(rng), (rng.uniform(shoulder, 0.55), rng.uniform(0.6, 1))
            face[: int(FACE * label[0])], face[int(FACE * label[1]) :] = glass, glass
            face[: FACE // 10] = ground = colour(rng)
        maps = [(FACE * along).astype(np.float32) for along in (np.arcsin(across.clip(-1, 1)) / np.pi + 0.5, down)]
        lit = across - rng.uniform(-0.5, 0.5)
        side = cv2.remap(face, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        side = side * (0.95 - 0.3 * lit**2)[..., None] + (rng.choice([0, 90]) * np.exp(-60 * lit**2))[..., None]
        on_top = np.hypot(x, y / squash) / (radius * profile[0])
        if not bottle and rng.random() < 0.4:
            top = cv2.resize(self.face(ground if rng.random() < 0.5 else colour(rng)), x.shape[::-1])
        else:
            shade = np.where(on_top > 0.92, 1.1, rng.uniform(0.55, 0.95) + rng.uniform(-0.25, 0.25) * x / radius)
            top = shade[..., None] * (ground if rng.random() < 0.6 else np.full(3, 220))
        covered = (on_top < 1) | ((np.abs(across) < 1) & (y > 0) & (down < 1))
        if not bottle and 60 < height < 120 and rng.random() < 0.4:
            covered |= (np.abs(np.hypot(1.3 * (x - 0.9 * radius), y - 0.55 * height) - 0.28 * height) < 5) & (x > 0)
        pixels = np.where(on_top[..., None] < 1, top, side).clip(0, 255)
        opacity = np.full(x.shape, 255.0)
        if bottle and rng.random() < 0.6:  # clear, but for its cap, its label, its rim and some glints
            coarse = rng.standard_normal(rng.integers(5, 30, 2).tolist(), np.float32)
            ribs = cv2.resize(coarse, x.shape[::-1], interpolation=2)
            clear = (down > 0.1) & ((down < label[0]) | (down > label[1]))
            pixels[clear] = (rng.uniform(130, 220) + 55 * ribs[clear, None]).clip(0, 255)
            opacity[clear] = (CLEAR + 90 * across**8 + rng.uniform(15, 50) * np.abs(ribs))[clear].clip(max=255)
        return trimmed(np.dstack([pixels, opacity * covered]).astype(np.uint8))

    def pouch(self) -> Picture:
        """A crinkled wrapper, or a flat card."""
        rng = self._rng
        width, height, limp = 170, int(rng.uniform(35, 150)), rng.choice([0, 1, 1])
        face = cv2.cvtColor(cv2.resize(self.face(colour(rng)), (width, height)), cv2.COLOR_BGR2BGRA)
        y, x = np.mgrid[-20 : height + 20, -20 : width + 20].astype(np.float32)
        waves = [
            cv2.resize(rng.standard_normal((n, n), np.float32), x.shape[::-1], interpolation=2) for n in (4, 4, 12)
        ]
        sprite = cv2.remap(face, x + 4 * int(limp) * waves[0], y + 4 * int(limp) * waves[1], cv2.INTER_LINEAR)
        sprite[..., :3] = (sprite[..., :3] * (1 + 0.12 * limp * waves[2][..., None])).clip(0, 255)
        return trimmed(sprite)

    def pinched(self, sprite: Picture) -> Picture:
        """A thing that narrows to one or two necks, as a tied bag, a bow or a dumb-bell does. It is still one thing."""
        rng = self._rng
        y, x = np.mgrid[-90:90, -150:150].astype(np.float32) / 130
        waves = [
            cv2.resize(rng.standard_normal((n, n), np.float32), x.shape[::-1], interpolation=2) for n in (3, 9, 22)
        ]
        limp, girth = rng.choice([0.15, 1, 1]), rng.uniform(0.2, 0.5)
        y, x = y + limp * (0.05 * waves[0] + 0.015 * waves[1]), x + limp * 0.025 * waves[2]
        reach, folds = np.ones_like(x), np.zeros_like(x)
        for side, place in zip((-1, 1), rng.uniform(0.3, 0.65, 2), strict=True):
            if side < 0 or rng.random() < 0.7:
                beyond, shoulder, neck = side * x - place, rng.uniform(0.12, 0.35), rng.uniform(0.15, 0.6)
                flare = rng.uniform(neck + 0.15, 1.15)
                inner = neck + (1 - neck) * np.sqrt(1 - (1 + beyond / shoulder).clip(0, 1) ** 2)
                reach *= np.where(beyond < 0, inner, np.interp(beyond, (0, rng.uniform(0.1, 0.4)), (neck, flare)))
                folds = np.maximum(folds, (1 + beyond / shoulder).clip(0, 1))
                y = y + limp * rng.normal(0, 0.35) * beyond.clip(0)
        across = (y / (girth * reach)).astype(np.float32)
        wide = np.rot90(sprite) if sprite.shape[0] > sprite.shape[1] else sprite
        skin = np.full((*wide.shape[:2], 3), np.median(wide[wide[..., 3] > 127][:, :3], axis=0), np.uint8)
        lay(skin, wide, (wide.shape[1] / 2, wide.shape[0] / 2))
        maps = (0.5 + 0.45 * x) * skin.shape[1], (0.5 + 0.35 * across) * skin.shape[0]
        pixels = cv2.remap(skin, *(m.astype(np.float32) for m in maps), 1, borderMode=cv2.BORDER_REFLECT)
        pleats = limp * folds * np.interp(across + 0.1 * waves[1], np.linspace(-1, 1, 14), rng.normal(0, 1, 14))
        light = (1 - 0.25 * across**2 + 0.2 * pleats + 0.07 * limp * waves[2]) * (0.7 + 0.3 * reach)
        pixels = pixels * light[..., None] + rng.uniform(0, 90) * (pleats[..., None] - 0.6).clip(0)
        covered = (np.abs(across) < 1) & (np.abs(x) + 0.04 * across**2 < 1)
        return trimmed(np.dstack([pixels.clip(0, 255), 255 * covered]).astype(np.uint8))

    def tool(self) -> Picture:
        """Something long, of two or three unlike parts."""
        rng = self._rng
        sprite, joints = np.zeros((160, 300, 4), np.uint8), [30, *sorted(rng.integers(50, 250, 2).tolist()), 270]
        for start, end in pairwise(joints):
            _rod(sprite, (start, 80), (end, 80), rng.uniform(6, 30), colour(rng))
        if rng.random() < 0.5:
            reach = rng.integers(0, 40, 2)
            _rod(sprite, (265, 80 - reach[0]), (265, 80 + reach[1]), rng.uniform(20, 55), colour(rng))
        return trimmed(sprite)

    def hand(self, grip: float) -> tuple[Picture, Picture]:
        """What lies behind and before a held thing at the middle, `grip` wide. The arm comes from below."""
        rng = self._rng
        skin = (pick(rng, list(SKINS)) * rng.uniform(0.8, 1.1) + rng.normal(0, 7, 3)).clip(0, 255)
        back, front = np.zeros((2, 900, 900, 4), np.uint8)
        finger = np.clip(grip * rng.uniform(0.13, 0.3), 12, 36)
        palm = np.array([450 + rng.normal(0, 0.2 * grip), 450 + rng.uniform(0.2, 0.5) * grip + finger])
        wrist, elbow = np.add(palm, (rng.normal(0, 8), 3 * finger)), np.add(palm, (rng.normal(0, 70), 520))
        _rod(back, wrist, elbow, 3.4 * finger, skin)
        _rod(back, palm, palm + (wrist - palm) / 2, 4.4 * finger, skin)
        if rng.random() < 0.4:
            _rod(back, wrist + (elbow - wrist) * rng.uniform(0.15, 0.4), elbow, 4.2 * finger, colour(rng))
        for place in (-2.2, -0.8, 0.2, 1.1, 2):
            root = palm + finger * np.array([0.8 * place, 0.4 * abs(place) - 1.4])
            knuckle = root + finger * np.array([place * rng.uniform(0.2, 0.7), -rng.uniform(1.2, 2.2)])
            tip = knuckle + finger * np.array([-place * rng.uniform(-0.1, 0.5), -rng.uniform(0.8, 1.6)])
            layer = front if rng.random() < (0.8 if place < -2 else 0.3) else back
            _rod(layer, root, knuckle, 1.1 * finger, skin)
            _rod(layer, knuckle, tip, finger, skin)
            if rng.random() < 0.5:
                _rod(layer, tip, tip + (knuckle - tip) / 6, 0.55 * finger, 0.7 * skin + (55, 55, 70))
        creases = cv2.resize(rng.standard_normal((90, 60), np.float32), (900, 900), interpolation=cv2.INTER_CUBIC)
        for layer in (back, front):
            layer[..., :3] = cv2.multiply(layer[..., :3], cv2.merge([1 + 0.025 * creases] * 3), dtype=cv2.CV_8U)
        return back, front


def _rod(sprite: Picture, start: Any, end: Any, width: float, paint: np.ndarray) -> None:
    """A line that is shaded like a cylinder."""
    ends = [tuple(int(along) for along in point) for point in (start, end)]
    for share in np.linspace(1, 0.1, 16):
        ink = (*(paint * (1.05 - 0.3 * share**3)).clip(0, 255).tolist(), 255)
        cv2.line(sprite, *ends, ink, max(1, round(width * share)))
