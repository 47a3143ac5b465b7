"""The probe for which way is up, and the metrics that shrink what does not tell things apart."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ....learner.encoders.models import Models
from ....learner.engines.default.crops import Crop
from ....learner.engines.default.embedding import glance
from ....learner.engines.default.patches import TOKEN, sampled
from ....learner.percepts import Array
from ...evaluate.material import angle_of
from ...evaluate.splits import grouped
from .pictures import Seen, tuning, turned_portrait

RIDGE = 3000
# Beside the variation within a kind, the weight of: all variation; what a camera changes; each style's offset; and
# the variation within the flat styles.
BETWEEN, FILMING, STYLE, FLAT = 0.4, 0.5, 10.0, 0.1
SHRINKAGE = 2.0


def upright_probe(data: Path, models: Models) -> dict[str, Array]:
    """Ridge regression from one glance to how many more quarter turns would stand the thing up."""
    glances, wanted = [], []
    for _, path in tqdm(tuning(data, "everyday150"), "which way is up", mininterval=20):
        crop = Crop.of(turned_portrait(path))
        glances += [glance(models, crop.turned(turn))[0] for turn in range(4)]
        wanted += [(-round((angle_of(path) + crop.degrees) / 90) - turn) % 4 for turn in range(4)]
    centred = glances - (mean := np.mean(glances, axis=0))
    gram = centred.T @ centred + RIDGE * np.eye(len(mean))
    return {"upright mean": mean, "upright": np.linalg.solve(gram, centred.T @ np.eye(4)[wanted]).astype(np.float32)}


def metrics(seen: Sequence[Seen]) -> dict[str, Array]:
    found = {}
    parts: dict[str, Callable[[Seen], Array]] = {
        "": lambda each: each.stages[-1].upright,
        "siglip ": lambda each: np.asarray(each.stages[-1].siglip),
        "context ": lambda each: each.context,
    }
    for name, part in parts.items():
        found[f"{name}mean"], found[f"{name}metric"] = _whitening(seen, part)
    tokens = np.concatenate([sampled(each.stages[-1].patches)[::4] for each in seen], dtype=np.float32)
    axes = np.linalg.eigh(np.cov(tokens.T))[1][:, -TOKEN:]
    return found | {"patch mean": tokens.mean(axis=0), "patch axes": axes.astype(np.float32)}


def _whitening(seen: Sequence[Seen], part: Callable[[Seen], Array]) -> tuple[Array, Array]:
    """Shrinks the directions in which things of one kind differ, those that all share, and those of mere style."""
    groups = grouped(seen, lambda each: each.group)

    def spread(some: Sequence[Seen], key: Callable[[Seen], str] = lambda _: "") -> Array:
        sets = [np.array(list(map(part, own))) for own in grouped(some, key).values()]
        return np.cov(np.concatenate([each - each.mean(axis=0) for each in sets]).T)

    def mean(some: Sequence[Seen]) -> Array:
        return np.mean(list(map(part, some)), axis=0)

    everyday = groups["everyday"]
    total = spread(everyday, lambda each: each.kind) + BETWEEN * spread(everyday + groups["photos"])
    total += 2 * FILMING * spread(groups["filmed"] + groups["packets"], lambda each: each.thing)
    shrinkage = SHRINKAGE * np.trace(total) / len(total)
    for style in ("filmed", "silhouettes", "drawings", "photos"):
        offset = mean(groups[style]) - mean(everyday)
        total += STYLE * np.outer(offset, offset)
    shots = grouped(groups["filmed"] + groups["packets"], lambda each: "whole" if len(each.stages) == 1 else "cut")
    offset = mean(shots["whole"]) - mean(shots["cut"])
    total += STYLE * np.outer(offset, offset)
    total += FLAT * (spread(groups["silhouettes"]) + spread(groups["drawings"]))
    values, directions = np.linalg.eigh(total)
    metric = directions * np.sqrt(shrinkage / (values + shrinkage))
    return mean(everyday).astype(np.float32), np.ascontiguousarray(metric, np.float16)
