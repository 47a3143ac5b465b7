"""Fits the default engine's metric on the first third of everyday150: `python -m showtell.tools.fit.looks DATA`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import save_file
from tqdm import tqdm

from ...hal.mock.drawings import DRAWINGS, VARIANTS, draw
from ...learner.encoders.models import Models
from ...learner.engines.default import DefaultEngine
from ...learner.engines.default.study import WEIGHTS, Vector, blended, close_look, glance, uprightness
from ...learner.engines.default.views import View
from ...learner.media import jpeg, read_picture
from ...learner.memory import Setup
from ...learner.percepts import Sighting
from ...learner.vision.segmenter import Segmenter
from ..bench.conditions import on_table
from ..bench.labelled import thirds
from ..evaluate.material import Pictures, angle_of
from ..folders import PICTURES, by_name

RIDGE = 3000
BETWEEN = 0.4  # the weight of all variation beside that within a category
SHRINKAGE = 2.0
FILMING, STYLE, FLAT = 0.5, 10.0, 0.1  # likewise, of what a camera changes, of each style, and within the flat ones
EVERY = 3  # one photograph in so many is restyled
FOLDS = 10


def upright_probe(glances: Vector, upright: Vector) -> dict[str, Vector]:
    """Ridge regression from one glance to how many more quarter turns would stand the thing up."""
    flat = glances.reshape(-1, glances.shape[-1])
    mean = flat.mean(axis=0)
    wanted = np.eye(4)[(upright[:, None] - np.arange(4)).ravel() % 4]
    gram = (flat - mean).T @ (flat - mean) + RIDGE * np.eye(len(mean))
    return {"mean": mean, "upright": np.linalg.solve(gram, (flat - mean).T @ wanted)}


def metric(shapes: Vector, categories: Vector, restyled: list[Vector]) -> Vector:
    """Shrinks the directions in which things of one kind differ, those that all share, and those of mere style."""
    centres = np.array([shapes[categories == category].mean(axis=0) for category in categories])
    filmed, silhouettes, drawings = restyled
    changes = filmed - shapes[::EVERY]
    spread = np.cov((shapes - centres).T) + BETWEEN * np.cov(shapes.T) + FILMING * changes.T @ changes / len(changes)
    shrinkage = SHRINKAGE * np.trace(spread) / len(spread)
    for style in restyled:
        offset = style.mean(axis=0) - shapes.mean(axis=0)
        spread += STYLE * np.outer(offset, offset)
    spread += FLAT * (np.cov(silhouettes.T) + np.cov(drawings.T))
    values, directions = np.linalg.eigh(spread)
    return directions / np.sqrt(values + shrinkage)


def restyled_views(data: Path, segmenter: Segmenter) -> Iterator[list[View]]:
    """Some of the photographs as a poor camera shows them on a table, and as silhouettes; and the mock's drawings."""
    rng = np.random.default_rng(0)
    photos = [np.asarray(cv2.imread(str(path))) for paths in _tuning(data).values() for path in paths][::EVERY]
    filmed = []
    for seed, photo in enumerate(photos):
        table = tuple((rng.uniform(30, 220) + rng.uniform(-30, 30, 3)).astype(int).tolist())
        frame = on_table(photo, seed, table, rng.uniform(0.55, 1.15), int(rng.integers(70, 200)))
        frame = read_picture(jpeg(cv2.GaussianBlur(frame, (0, 0), rng.uniform(0.3, 1.2))))[0]
        filmed.append(View.of(segmenter.portrait(frame)))
    yield filmed
    masks = [segmenter.portrait(photo).mask for photo in photos[::3]]
    yield [View.of(Sighting(np.dstack([mask * np.uint8(255)] * 3), mask)) for mask in masks]
    drawn = (on_table(draw(name, variant), variant, size=112) for name in DRAWINGS for variant in range(VARIANTS))
    yield [View.of(segmenter.portrait(frame)) for frame in drawn]


def _tuning(data: Path) -> dict[str, list[Path]]:
    return dict(thirds(list(by_name(data / "objects/everyday150", PICTURES).items()))[0])


def observe(data: Path) -> tuple[Vector, Vector, Vector, Vector]:
    """Each picture's four glances, its close look, the quarter turn that stands it up, and its category."""
    models = Models()
    files = _tuning(data)
    pictures = Pictures(files, DefaultEngine(Setup(models)), turned=True)
    views, upright, categories = [], [], []
    for category, paths in enumerate(files.values()):
        for path in paths:
            if sighting := pictures.percept(path):
                views.append(View.of(sighting))
                upright.append(-round((angle_of(path) + views[-1].degrees) / 90) % 4)
                categories.append(category)
    glances = np.array([[glance(models, view.turned(turn)) for turn in range(4)] for view in tqdm(views, "glances")])
    # The close looks are turned as they would be for a kind of thing that the probe has never met.
    turns, folds = np.array(upright), np.array(categories) % FOLDS
    probes = [upright_probe(glances[folds != fold], turns[folds != fold]) for fold in range(FOLDS)]
    best = [uprightness(dict(enumerate(own)), probes[fold]).argmax() for own, fold in zip(glances, folds, strict=True)]
    close = [
        close_look(models, view.turned(int(turn))) for view, turn in zip(tqdm(views, "close looks"), best, strict=True)
    ]
    return glances, np.array(close), turns, np.array(categories)


def shape_of(view: View, models: Models, probe: dict[str, Vector]) -> Vector:
    glances = {turn: glance(models, view.turned(turn)) for turn in range(4)}
    return blended(glances, close_look(models, view.turned(int(uprightness(glances, probe).argmax()))), probe)


def main(data: Path) -> None:
    glances, close, upright, categories = observe(data)
    probe, models = upright_probe(glances, upright), Models()
    shapes = np.array([blended(dict(enumerate(own)), near, probe) for own, near in zip(glances, close, strict=True)])
    restyled = [
        np.array([shape_of(view, models, probe) for view in tqdm(views, "restyled")])
        for views in restyled_views(data, Segmenter())
    ]
    weights = {
        "mean": (probe["mean"] + shapes.mean(axis=0)).astype(np.float32),
        "upright": probe["upright"].astype(np.float32),
        "metric": np.ascontiguousarray(metric(shapes, categories, restyled), np.float16),
    }
    save_file(weights, WEIGHTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
