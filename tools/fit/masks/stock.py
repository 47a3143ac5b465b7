"""The real pictures that scenes are made from. Of the sets that are reported on, only the first thirds."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ....hal.mock.drawings import DRAWINGS, VARIANTS, draw
from ....hal.mock.sprites import cut_out, scaled, trimmed
from ....learner.encoders import siglip
from ....learner.encoders.models import Models
from ....learner.percepts import Picture
from ...bench.labelled import IGNORED, TABLE, labelled_scenes, thirds
from ...folders import PICTURES, by_name, files_in
from ..siglip_text import text_embeddings

PERSON = 200  # labels from here up are people
CLUTTER = 255  # no labelled thing, though it may be another
KINDS = ("person", "man", "woman", "child", "hand", "animal", "dog", "vehicle", "chair", "table", "bed", "bag",
         "bottle", "cup", "food", "toy", "plant", "phone", "book", "ball", "tie", "umbrella", "screen",
         "bicycle")  # fmt: skip
HUMAN_KINDS = 5


class LabelledScene(NamedTuple):
    picture: Picture
    labels: Picture  # IGNORED, TABLE, a thing's or a person's number, or CLUTTER

    def things(self, least: int = 150) -> list[int]:
        return [int(i) for i in np.flatnonzero(np.bincount(self.labels.ravel()) > least) if TABLE < i < PERSON]

    def sprite(self, label: int) -> Picture:
        cover = cv2.erode((self.labels == label).view(np.uint8) * np.uint8(255), np.ones((2, 2), np.uint8))
        return trimmed(np.dstack([self.picture, cv2.blur(cover, (2, 2))])).copy()


class Stock:
    def __init__(self, data: Path) -> None:
        self.tables = [_table(*pair) for pair in labelled_scenes(data, "osd")[0]]
        self.portraits = [LabelledScene(*pair) for pair in labelled_scenes(data, "eth80", every=2)[0]]
        self.rooms = _with_people([_room(path) for path in sorted((data / "photos/coco").glob("*.jpg"))])
        self.photos = [_read(path) for path in files_in(data / "photos/imagenet", PICTURES)]
        self.packets = [scene.sprite(thing) for scene in self.tables for thing in scene.things(2000)]
        kinds = thirds(list(by_name(data / "objects/everyday150", PICTURES).values()))[0]
        self.cut_outs = [_off_white(_read(path)) for paths in kinds for path in paths]
        self.cut_outs += [scaled(draw(name, variant), 200) for name in DRAWINGS for variant in range(min(2, VARIANTS))]
        self.cut_outs += [s for room in self.rooms for i in room.things(2500) if _is_whole(s := room.sprite(i))]


def _read(path: Path, how: int = cv2.IMREAD_COLOR) -> Picture:
    return np.asarray(cv2.imread(str(path), how))


def _off_white(photo: Picture) -> Picture:
    sprite = cut_out(photo).copy()
    gaps = cv2.morphologyEx((sprite[..., :3].min(axis=2) > 250).view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
    cover = cv2.erode(np.where(gaps, 0, sprite[..., 3]).astype(np.uint8), np.ones((3, 3), np.uint8))
    if cover.sum() > 0.4 * sprite[..., 3].sum():  # or it is white, or all thin lines
        sprite[..., 3] = cv2.blur(cover, (2, 2))
    return sprite


def _is_whole(sprite: Picture) -> bool:
    return bool((sprite[..., 3] > 127).mean() > 0.5 and max(sprite.shape) < 400)


def _table(picture: Picture, labels: Picture) -> LabelledScene:
    """Only what lies along a thing's edge stays ignored: the floor and the wall are no things either."""
    near = cv2.dilate((labels > TABLE).view(np.uint8), np.ones((11, 11), np.uint8)) > 0
    return LabelledScene(picture, np.where((labels == IGNORED) & ~near, TABLE, labels).astype(np.uint8))


def _room(path: Path) -> LabelledScene:
    labels = _read(path.with_suffix(".png"), cv2.IMREAD_GRAYSCALE)
    return LabelledScene(_read(path), np.where(labels == TABLE, CLUTTER, labels).astype(np.uint8))


def _with_people(rooms: list[LabelledScene]) -> list[LabelledScene]:
    """The masks do not say what they are of, so SigLIP labels the people."""
    kinds, models = text_embeddings(KINDS), Models()
    for room in rooms:
        for place, thing in enumerate(room.things(500)):
            sprite = room.sprite(thing)
            alone = np.where(sprite[..., 3:] > 127, sprite[..., :3], 127).astype(np.uint8)
            if (kinds @ siglip.embedding(models, cv2.resize(alone, (siglip.SIDE,) * 2))).argmax() < HUMAN_KINDS:
                room.labels[room.labels == thing] = PERSON + place
    return rooms
