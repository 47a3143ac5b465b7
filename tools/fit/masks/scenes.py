"""Scenes in which every thing's pixels are known: real ones, made-up ones, and made-up things in real ones."""

import cv2
import numpy as np
from numpy.random import Generator

from ....hal.mock.sprites import lay, overlap, scaled, trimmed, turned
from ....learner.percepts import Picture
from ...bench.labelled import TABLE
from .stock import CLUTTER, PERSON, LabelledScene, Stock
from .surfaces import HEIGHT, WIDTH, room
from .things import CLEAR, Workshop, colour, pick, scrap

LAYOUTS = {"apart": 0.2, "touching": 0.17, "heap": 0.2, "stacks": 0.13, "shelf": 0.12, "held": 0.1, "close": 0.08}
BARE = 0.03  # of made-up scenes, so that a patterned cloth is not taken for a thing
OPACITY = np.interp(range(256), (0, CLEAR, 255), (0, 50, 255)).astype(np.uint8)  # for each alpha
PINCHED = 0.12  # of all things


class Studio:
    def __init__(self, stock: Stock, rng: Generator) -> None:
        self._stock, self._rng = stock, rng
        self._workshop = Workshop(rng, stock.cut_outs, stock.photos)

    def scene(self) -> LabelledScene:
        rng, stock = self._rng, self._stock
        real = rng.choice(4, p=[0.14, 0.05, 0.01, 0.8])
        if real < 3:
            scenes = (stock.rooms, stock.tables, stock.portraits)[real]
            return scenes[rng.integers(len(scenes))]
        layout, scene = str(rng.choice(list(LAYOUTS), p=list(LAYOUTS.values()))), self._background()
        if rng.random() < BARE:
            return scene
        tilt = rng.uniform(0.1, 0.4) if layout == "shelf" else rng.uniform(0.45, 1.35)
        shadow = rng.uniform(0, 0.55), rng.uniform(2, 16), rng.normal((0, 3), 7)
        built = rng.choice([0.3, 0.9, 0.95]) if layout in ("heap", "stacks", "shelf") else 0.4
        sprite, repeats = None, rng.choice([0.03, 0.03, 0.03, 0.6])
        for place, side in self._places(layout):
            if sprite is None or rng.random() > repeats:
                sprite = self._thing(tilt, built, upright=layout in ("stacks", "shelf") or rng.random() < 0.45)
            shown = scaled(turned(sprite, rng.normal(0, 4)), side)
            if layout == "touching":
                place = _beside(rng, scene.labels, shown)
            there, part = overlap(scene.labels, shown, tuple(place))
            if layout == "apart" and _is_thing(scene.labels[there][shown[part][..., 3] > 127]).any():
                continue
            if layout == "held":
                self._hold(scene, shown, place)
            else:
                _shade(scene.picture, shown, place, *shadow)
                _put(scene, shown, place, int(scene.labels.max(initial=TABLE, where=scene.labels < PERSON)) + 1)
        return scene

    def _background(self) -> LabelledScene:
        rng, stock, kind = self._rng, self._stock, self._rng.random()
        if kind < 0.24:
            scenes = stock.tables if kind < 0.14 else stock.rooms
            real = scenes[rng.integers(len(scenes))]
            labels = cv2.resize(real.labels, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST_EXACT)
            return LabelledScene(cv2.resize(real.picture, (WIDTH, HEIGHT)), labels)
        scene = LabelledScene(room(rng, stock.photos), np.full((HEIGHT, WIDTH), TABLE, np.uint8))
        if kind < 0.46:  # the room beyond the desk
            horizon = int(rng.choice([HEIGHT, int(rng.integers(80, 300))]))
            beyond = cv2.resize(scrap(rng, pick(rng, stock.photos), 0.4, 1), (WIDTH, HEIGHT))
            scene.picture[:horizon], scene.labels[:horizon] = beyond[:horizon], CLUTTER
        for _ in range(rng.choice([0, 0, 0, 0, 1, 2])):  # cables
            bends = cv2.resize(rng.uniform(-100, 740, (4, 2)), (2, 60), interpolation=cv2.INTER_CUBIC)
            cv2.polylines(scene.picture, [bends.astype(np.int32)], False, colour(rng).tolist(), int(rng.integers(2, 8)))
        return scene

    def _places(self, layout: str) -> list[tuple[np.ndarray, float]]:
        """Where each thing goes and how long it is, from the back to the front."""
        rng, middle = self._rng, np.array([WIDTH / 2, HEIGHT / 2])
        size = float(np.exp(rng.uniform(np.log(72), np.log(260))))
        if layout in ("held", "close"):
            return [(rng.normal(middle, 45), rng.uniform(90, 260) if layout == "held" else rng.uniform(230, 480))]
        if layout == "stacks":  # on or before a larger thing, which may be cut in two
            found = []
            for _ in range(rng.integers(1, 4)):
                place, side, way = rng.normal(middle, (110, 50)), rng.uniform(120, 260), rng.choice([-1, 1])
                for _ in range(rng.integers(2, 5)):
                    found.append((place, side))
                    place, side = place + side * rng.normal((0, 0.27 * way), 0.13), side * rng.uniform(0.6, 1.05)
            return found
        if layout == "shelf":
            rows = np.sort(rng.uniform(100, 400, rng.integers(1, 3)))
            columns = [np.cumsum(size * rng.uniform(0.35, 0.9, 12)) + rng.uniform(-50, 200) for _ in rows]
            spots = [(x, y) for y, row in zip(rows, columns, strict=True) for x in rng.permutation(row[row < WIDTH])]
            return [(rng.normal(spot, 8), size * rng.uniform(0.75, 1.25)) for spot in spots]
        if layout == "heap":
            size, count = rng.uniform(110, 210), rng.integers(4, 18)
            places = rng.normal(
                middle, size * np.sqrt(count) * rng.uniform(0.16, 0.3) * np.array([1.25, 0.9]), (count, 2)
            )
        else:
            places = rng.uniform(0.06, 0.94, (rng.integers(0, 13) if layout == "apart" else rng.integers(2, 8), 2))
            places *= 2 * middle
        return [(place, size * rng.uniform(0.55, 1.35)) for place in places[places[:, 1].argsort()]]

    def _thing(self, tilt: float, built: float, upright: bool) -> Picture:
        rng, shop = self._rng, self._workshop
        if rng.random() < PINCHED:
            skins = self._stock.packets if rng.random() < 0.5 else self._stock.cut_outs
            sprite = shop.pinched(shop.pouch() if rng.random() < 0.45 else pick(rng, skins))
            upright = False
        elif rng.random() > built:
            sprite = pick(rng, self._stock.cut_outs) if rng.random() < 0.9 else turned(shop.tool(), rng.uniform(0, 360))
        elif (kind := rng.random()) < 0.2:
            sprite = pick(rng, self._stock.packets)
        else:
            sprite = shop.box(tilt) if kind < 0.55 else shop.tin(tilt) if kind < 0.86 else shop.pouch()
        channels = [*(rng.permutation(3) if rng.random() < 0.35 else range(3)), 3]
        sprite = cv2.multiply(sprite[:, :: rng.choice([1, -1])][..., channels], (*[rng.uniform(0.65, 1.1)] * 3, 1))
        return trimmed(turned(sprite, 0 if upright else rng.uniform(0, 360)))

    def _hold(self, scene: LabelledScene, sprite: Picture, place: np.ndarray) -> None:
        angle = self._rng.normal(0, 60)
        back, front = (turned(part, angle) for part in self._workshop.hand(float(np.sqrt(sprite.size / 4))))
        for layer, label in ((back, CLUTTER - 1), (sprite, PERSON - 1), (front, CLUTTER - 1)):
            _put(scene, layer, place, label)


def _is_thing(labels: Picture) -> np.ndarray:
    return (labels > TABLE) & (labels < CLUTTER)


def _put(scene: LabelledScene, sprite: Picture, place: np.ndarray, label: int) -> None:
    there, part = overlap(scene.labels, sprite, tuple(place))
    lay(scene.picture, np.dstack([sprite[..., :3], cv2.LUT(sprite[..., 3], OPACITY)]), tuple(place))
    scene.labels[there][sprite[part][..., 3] > 127] = label


def _beside(rng: Generator, labels: Picture, sprite: Picture) -> np.ndarray:
    """A place out from the middle of the table, at which the sprite only just touches what lies there."""
    place, angle, leeway = np.array([WIDTH / 2, HEIGHT / 2]), rng.uniform(0, 2 * np.pi), rng.uniform(0.002, 0.08)
    solid = sprite[..., 3] > 127
    while True:
        there, part = overlap(labels, sprite, (place[0], place[1]))
        if np.count_nonzero(solid[part] & _is_thing(labels[there])) <= leeway * np.count_nonzero(solid):
            return place
        place = place + 6 * np.array([np.cos(angle), np.sin(angle)])


def _shade(picture: Picture, sprite: Picture, place: np.ndarray, depth: float, blur: float, shift: np.ndarray) -> None:
    cover = cv2.blur(cv2.blur(np.pad(sprite[..., 3], 24), (round(2 * blur),) * 2), (round(blur),) * 2)
    there, part = overlap(picture, cover, tuple(place + shift))
    picture[there] = picture[there] * (1 - np.float32(depth / 255) * cover[part][..., None])
