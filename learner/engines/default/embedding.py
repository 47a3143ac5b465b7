"""A crop's embedding, in stages that cost more and say more. A question stops at the first stage that settles it.

The encoders know things best the right way up, and a thing on a table may lie any way. So DINOv2 glances at each
quarter turn, and each glance is weighted by how upright it looks. SigLIP, which costs as much as five glances, is shown
the turn that seemed best, and then any other that may be the right one.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ...encoders import dinov2, siglip
from ...encoders.models import Models
from ...percepts import Sighting
from ...vision.shapes import Array
from .crops import Crop

METRIC = Path(__file__).with_name("metric.safetensors")
GLANCE_PATCHES = 12
CONTEXT_PATCHES = 8  # about as many as a thing takes up in a whole frame
FAVOUR = 4.0  # how strongly upright turns outweigh the others
WORTH_A_LOOK = 0.7  # the weight that a turn needs, beside the best one's, to be shown to SigLIP
SHARES = {"kind": 0.32, "detail": 0.1, "siglip": 0.58}  # of the full embedding
QUICK, FULL = 2 * dinov2.WIDTH, 3 * dinov2.WIDTH + siglip.WIDTH  # numbers in each embedding
ONE_GLANCE, TWO_GLANCES, ALL_GLANCES, BOTH_ENCODERS = range(4)


class Tokens(NamedTuple):
    """What the encoders have made of a crop so far."""

    stage: int
    upright: Array  # DINOv2's class token and mean patch, weighted towards the upright turns
    all_round: Array  # the same, with all turns alike
    siglip: Array | None = None


def stages(models: Models, crop: Crop, weights: Mapping[str, Array]) -> Iterator[Tokens]:
    """Each is computed only when it is asked for."""
    if crop.is_whole:
        pooled = _pooled(dinov2.tokens(models, crop.picture))
        yield Tokens(BOTH_ENCODERS, pooled, pooled, unit(siglip.embedding(models, crop.picture)))
        return
    glances: dict[int, Array] = {}
    order = crop.likely_turns()
    for stage in (ONE_GLANCE, TWO_GLANCES, None, ALL_GLANCES):
        turn = next(turn for turn in order if turn not in glances)
        glances[turn] = glance(models, crop.turned(turn))
        favour = np.exp(FAVOUR * uprightness(glances, weights))
        order, seen = np.argsort(-favour).tolist(), np.array(list(glances.values()))
        blends = np.average(seen, axis=0, weights=favour[list(glances)]).astype(np.float32), seen.mean(axis=0)
        if stage is not None:
            yield Tokens(stage, *blends)
    total = np.zeros(siglip.WIDTH, np.float32)
    for turn in order:
        if favour[turn] >= WORTH_A_LOOK * favour.max():
            total += favour[turn] * unit(siglip.embedding(models, crop.turned(turn).picture))
            yield Tokens(BOTH_ENCODERS, *blends, unit(total))


def quick_embedding(tokens: Tokens, weights: Mapping[str, Array]) -> Array:
    """It leans less on which way is up, since a first glance may be any way up."""
    return unit(unit((np.array([tokens.upright, tokens.all_round]) - weights["mean"]) @ weights["metric"]).sum(axis=0))


def full_embedding(tokens: Tokens, weights: Mapping[str, Array]) -> Array:
    """The metric drops what varies within a kind, which is also what parts two look-alikes. So `detail` keeps it."""
    assert tokens.siglip is not None
    centred = tokens.upright - weights["mean"]
    parts = {
        "kind": centred @ weights["metric"],
        "detail": centred[: dinov2.WIDTH],
        "siglip": (tokens.siglip - weights["siglip mean"]) @ weights["siglip metric"],
    }
    return np.concatenate([np.float32(share**0.5) * unit(parts[name]) for name, share in SHARES.items()])


def in_context(models: Models, sighting: Sighting) -> Array:
    """The mean token of the thing where it lay, to compare with proposals in a frame before any is cut out."""
    height, width = sighting.mask.shape
    size = [max(2, round(CONTEXT_PATCHES * (share**0.5))) for share in np.clip([width / height, height / width], 0, 6)]
    picture = cv2.resize(sighting.picture, np.multiply(size, dinov2.PATCH).tolist(), interpolation=cv2.INTER_AREA)
    cover = cv2.resize(sighting.mask.astype(np.float32), size, interpolation=cv2.INTER_AREA).ravel() ** 2 + 1e-6
    return cover @ dinov2.tokens(models, picture)[1:] / cover.sum()


def context_embedding(tokens: Array, weights: Mapping[str, Array]) -> Array:
    return unit((tokens - weights["context mean"]) @ weights["context metric"])


def glance(models: Models, crop: Crop) -> Array:
    """Small, and without the patches that show only ground."""
    small = crop.resized(GLANCE_PATCHES)
    return _pooled(dinov2.tokens(models, small.picture, small.occupied))


def uprightness(glances: Mapping[int, Array], weights: Mapping[str, Array]) -> Array:
    """For each quarter turn, about the chance that it stands the thing up. Every glance has a say on all four."""
    votes = [np.roll((seen - weights["upright mean"]) @ weights["upright"], turn) for turn, seen in glances.items()]
    return np.mean(votes, axis=0)


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _pooled(found: Array) -> Array:
    return np.concatenate([found[0], found[1:].mean(axis=0)])
