"""The tuning pictures, each with its kind and the very object that it shows; and what the encoders make of them."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from ....hal.mock.drawings import DRAWINGS, VARIANTS, draw
from ....hal.mock.sprites import cut_out, lay, overlap, scaled, trimmed, turned
from ....learner.encoders.models import Models
from ....learner.engines.default.crops import Crop
from ....learner.engines.default.embedding import Tokens, in_context, stages
from ....learner.percepts import Array, Picture, Sighting
from ....learner.vision.segmenter import Segmenter
from ...bench.conditions import hue_turned, on_table, saturation
from ...bench.labelled import thirds
from ...evaluate.material import angle_of, source_of
from ...folders import PICTURES, by_name, files_in
from ...turning import turn
from ..masks.samples import filmed
from ..masks.stock import LabelledScene
from ..masks.surfaces import HEIGHT, WIDTH, room
from ..masks.things import Workshop

SHOTS, CROPPED = 5, 2  # of each thing that is filmed; and those of them that are cropped, and not cut out
FILMED = 12  # one thing in so many is
PACKETS, COLOURFUL, CLUTTER = 36, 20, 60  # made-up packets; recoloured things; photographs of rooms


class TuningPicture(NamedTuple):
    group: str  # the set that it comes from
    kind: str
    thing: str
    sighting: Sighting


class Seen(NamedTuple):
    group: str
    kind: str
    thing: str
    stages: list[Tokens]
    context: Array
    colours: Array

    @classmethod
    def of(cls, shown: TuningPicture, models: Models, probe: Mapping[str, Array]) -> Seen:
        crop = Crop.of(shown.sighting)
        return cls(*shown[:3], list(stages(models, crop, probe)), in_context(models, shown.sighting), crop.colours)


def tuning(data: Path, name: str) -> list[tuple[str, Path]]:
    kinds = thirds(list(by_name(data / "objects" / name, PICTURES).items()))[0]
    return [(kind, path) for kind, paths in kinds for path in paths]


def turned_portrait(path: Path) -> Sighting:
    return Segmenter().portrait(turn(_read(path), angle_of(path)))


def all_shown(data: Path) -> Iterator[TuningPicture]:
    rng, plain = np.random.default_rng(0), Segmenter()
    photos = [_read(path) for path in files_in(data / "photos/imagenet", PICTURES)]
    everyday = tuning(data, "everyday150")
    sprites = [cut_out(_read(path)) for _, path in everyday]
    for index, (kind, path) in enumerate(everyday):
        yield TuningPicture("everyday", kind, thing := f"{kind} {path.stem}", sighting := turned_portrait(path))
        if index % FILMED == 0:
            yield from (TuningPicture("filmed", kind, thing, shot) for shot in _shots(rng, sprites[index], photos))
        if index % 17 == 0:
            yield TuningPicture(
                "silhouettes", kind, thing, Sighting(np.dstack([sighting.mask * np.uint8(255)] * 3), sighting.mask)
            )
    workshop = Workshop(rng, sprites, photos)
    for number in range(PACKETS):
        sprite = (workshop.box(0.5), workshop.tin(0.5), workshop.pouch())[number % 3]
        yield from (
            TuningPicture("packets", f"{number % 3}", f"{number}", shot) for shot in _shots(rng, sprite, photos)
        )
    yield from recoloured(everyday)
    for name in DRAWINGS:
        for variant in range(VARIANTS):
            frame = on_table(draw(name, variant), variant, size=112)
            yield TuningPicture("drawings", name, f"{name} {variant}", plain.portrait(frame))
    for kind, path in tuning(data, "eth80"):
        mask = _read(data / "masks/eth80" / kind / f"{path.stem}.png")[..., 0] > 127
        sprite = np.dstack([_read(path), mask * np.uint8(255)])
        yield TuningPicture("eth80", kind, source_of(path), _filmed(rng, trimmed(sprite), photos, flat=False))
    for kind, path in tuning(data, "coil17")[::2]:
        cut = plain.portrait(_read(path))
        sprite = np.dstack([cut.picture, cut.mask * np.uint8(255)])
        yield TuningPicture("coil", kind, kind, _filmed(rng, trimmed(sprite), photos, flat=False))
    for number, path in enumerate(sorted((data / "photos/coco").glob("*.jpg"))[:CLUTTER]):
        yield from (TuningPicture("clutter", f"{number}", f"{number}", each) for each in _clutter(rng, path))
    for kind, path in tuning(data, "fruit"):
        yield TuningPicture("fruit", kind, path.stem, Sighting.whole(_read(path)))
    yield from (TuningPicture("photos", f"{i}", f"{i}", Sighting.whole(photo)) for i, photo in enumerate(photos[::3]))


def recoloured(everyday: list[tuple[str, Path]]) -> Iterator[TuningPicture]:
    """Things that differ only in colour, in two lights."""
    for number, (kind, path) in enumerate(sorted(everyday, key=lambda each: -saturation(_read(each[1])))[:COLOURFUL]):
        for hue, light in itertools.product((0, 90, 200), (1, 0.6)):
            frame = on_table(hue_turned(_read(path), hue), number + hue + int(light), light=light)
            yield TuningPicture("recoloured", kind, f"{number} {hue}", Segmenter().portrait(frame))


def _read(path: Path) -> Picture:
    return np.asarray(cv2.imread(str(path)))


def _clutter(rng: Generator, path: Path) -> Iterator[Sighting]:
    """One of a room's things, and a scrap of it that is no thing."""
    picture, labels = _read(path), _read(path.with_suffix(".png"))[..., 0]
    if things := LabelledScene(picture, labels).things(600):
        yield Sighting.cut(picture, labels == rng.choice(things))
    points = rng.uniform(0.2, 0.8, 2) * picture.shape[1::-1] + rng.normal(0, rng.uniform(15, 60, 2), (8, 2))
    scrap = cv2.fillConvexPoly(np.zeros_like(labels), cv2.convexHull(points.astype(np.int32)), (1,))
    yield Sighting.cut(picture, scrap > 0)


def _shots(rng: Generator, sprite: Picture, photos: list[Picture]) -> Iterator[Sighting]:
    for shot in range(SHOTS):
        sighting = _filmed(rng, sprite, photos)
        x, y, width, height = cv2.boundingRect(sighting.mask.view(np.uint8))
        yield Sighting.whole(sighting.picture[y : y + height, x : x + width]) if shot < CROPPED else sighting


def _filmed(rng: Generator, sprite: Picture, photos: list[Picture], flat: bool = True) -> Sighting:
    """In some room and light, from some distance, and perhaps partly hidden. A `flat` picture is also slanted."""
    if flat:
        sprite = turned(sprite, rng.uniform(0, 360))
        sprite = cv2.resize(sprite, None, fx=1, fy=rng.uniform(0.45, 1), interpolation=cv2.INTER_AREA)
    sprite = scaled(turned(sprite, rng.uniform(0, 360)), np.exp(rng.uniform(np.log(64), np.log(360))))
    shade = cv2.resize(np.exp(rng.normal(0, 0.22, (3, 3))), sprite.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    sprite = np.dstack([(sprite[..., :3] * shade[..., None]).clip(0, 255), sprite[..., 3]]).astype(np.uint8)
    frame, mask, middle = room(rng, photos), np.zeros((HEIGHT, WIDTH), bool), (WIDTH / 2, HEIGHT / 2)
    there, part = overlap(frame, sprite, middle)
    lay(frame, sprite, middle)
    mask[there] = cv2.dilate(sprite[part][..., 3], np.ones((rng.integers(1, 5),) * 2, np.uint8)) > 127
    if rng.random() < 0.35:
        along = np.tensordot(rng.normal(size=2), np.mgrid[:HEIGHT, :WIDTH], 1)
        mask &= along <= np.quantile(along[mask], rng.uniform(0.5, 0.9))
    return Sighting.cut(filmed(rng, frame), mask)
