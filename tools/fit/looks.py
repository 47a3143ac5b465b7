"""Fits the default engine's metric on the first third of everyday150: `python -m showtell.tools.fit.looks DATA`."""

import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tqdm import tqdm

from ...learner.encoders.models import Models
from ...learner.engines.default import DefaultEngine
from ...learner.engines.default.study import WEIGHTS, Vector, blended, close_look, glance, uprightness
from ...learner.engines.default.views import View
from ...learner.memory import Setup
from ..bench.labelled import thirds
from ..evaluate.material import Pictures, angle_of
from ..folders import PICTURES, by_name

RIDGE = 3000
BETWEEN = 0.4  # the weight of all variation beside that within a category
SHRINKAGE = 2.0
FOLDS = 10


def upright_probe(glances: Vector, upright: Vector) -> dict[str, Vector]:
    """Ridge regression from one glance to how many more quarter turns would stand the thing up."""
    flat = glances.reshape(-1, glances.shape[-1])
    mean = flat.mean(axis=0)
    wanted = np.eye(4)[(upright[:, None] - np.arange(4)).ravel() % 4]
    gram = (flat - mean).T @ (flat - mean) + RIDGE * np.eye(len(mean))
    return {"mean": mean, "upright": np.linalg.solve(gram, (flat - mean).T @ wanted)}


def metric(shapes: Vector, categories: Vector) -> Vector:
    """Shrinks the directions in which things of one kind differ, and those that all things share."""
    centres = np.array([shapes[categories == category].mean(axis=0) for category in categories])
    values, directions = np.linalg.eigh(np.cov((shapes - centres).T) + BETWEEN * np.cov(shapes.T))
    return directions / np.sqrt(values + SHRINKAGE * values.mean())


def observe(data: Path) -> tuple[Vector, Vector, Vector, Vector]:
    """Each picture's four glances, its close look, the quarter turn that stands it up, and its category."""
    models = Models()
    files = dict(thirds(list(by_name(data / "objects/everyday150", PICTURES).items()))[0])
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
    close = [close_look(models, view.turned(turn)) for view, turn in zip(tqdm(views, "close looks"), best, strict=True)]
    return glances, np.array(close), turns, np.array(categories)


def fit(glances: Vector, close: Vector, upright: Vector, categories: Vector) -> dict[str, Vector]:
    probe = upright_probe(glances, upright)
    shapes = np.array([blended(dict(enumerate(own)), near, probe) for own, near in zip(glances, close, strict=True)])
    return {
        "mean": (probe["mean"] + shapes.mean(axis=0)).astype(np.float32),
        "upright": probe["upright"].astype(np.float32),
        "metric": np.ascontiguousarray(metric(shapes, categories), np.float16),
    }


if __name__ == "__main__":
    save_file(fit(*observe(Path(sys.argv[1]))), WEIGHTS)
