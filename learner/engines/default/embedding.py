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
from scipy.special import softmax

from ...encoders import dinov2, siglip
from ...encoders.models import Models
from ...percepts import Array, Sighting
from .crops import Crop

METRIC = Path(__file__).with_name("metric.safetensors")
GLANCE_PATCHES = 12
CONTEXT_PATCHES = 8  # about as many as a thing takes up in a whole frame
FAVOUR = 4.0  # how strongly upright turns outweigh the others
WORTH_A_LOOK = 0.7  # the weight that a turn needs, beside the best one's, to be shown to SigLIP
SHARES = {"kind": 0.32, "detail": 0.1, "siglip": 0.58}  # of the full embedding
CONCEPT_SHARPNESS = 80  # log odds of a concept, for each unit of cosine with its text
QUICK, FULL = 2 * dinov2.WIDTH, 3 * dinov2.WIDTH + siglip.WIDTH  # numbers in each embedding
ONE_GLANCE, TWO_GLANCES, ALL_GLANCES, BOTH_ENCODERS = range(4)


class Tokens(NamedTuple):
    """What the encoders have made of a crop so far."""

    stage: int
    upright: Array  # DINOv2's class token and mean patch, weighted towards the upright turns
    all_round: Array  # the same, with all turns alike
    patches: Array  # the tokens of the patches that lie on the thing, with all turns alike
    pixels: Array  # and their colours
    siglip: Array | None = None


def stages(models: Models, crop: Crop, weights: Mapping[str, Array]) -> Iterator[Tokens]:
    """Each is computed only when it is asked for."""
    if crop.is_whole:
        yield _of_photograph(models, crop)
        return
    small, order = crop.resized(GLANCE_PATCHES), crop.likely_turns()
    on_thing = small.patch_cover >= min(0.5, small.patch_cover.max())
    glances: dict[int, Array] = {}
    pixels, patches = small.patch_colours[on_thing], []
    for stage in (ONE_GLANCE, TWO_GLANCES, None, ALL_GLANCES):
        turn = next(turn for turn in order if turn not in glances)
        glances[turn], grid = glance(models, crop.turned(turn))
        patches.append(np.rot90(grid, -turn)[on_thing])
        favour = np.exp(FAVOUR * uprightness(glances, weights))
        order, seen = np.argsort(-favour).tolist(), np.array(list(glances.values()))
        if stage is not None:
            upright = np.average(seen, axis=0, weights=favour[list(glances)]).astype(np.float32)
            yield (so_far := Tokens(stage, upright, seen.mean(axis=0), np.mean(patches, 0).astype(np.float16), pixels))
    total = np.zeros(siglip.WIDTH, np.float32)
    for turn in order:
        if favour[turn] >= WORTH_A_LOOK * favour.max():
            total += favour[turn] * unit(siglip.embedding(models, crop.turned(turn).picture))
            yield so_far._replace(stage=BOTH_ENCODERS, siglip=unit(total))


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


def concepts(tokens: Tokens, weights: Mapping[str, Array]) -> Array:
    """Which of some hundreds of everyday nouns SigLIP takes it for: a wooden spoon and a red one are both "spoon".

    The nouns are never answers, only a way to compare. The product of two such vectors is their overlap, from 0 to 1.
    """
    if tokens.siglip is None:
        return np.zeros(len(weights["concepts"]), np.float32)
    return np.sqrt(softmax(CONCEPT_SHARPNESS * (weights["concepts"] @ tokens.siglip)))


def in_context(models: Models, sighting: Sighting) -> Array:
    """The mean token of the thing where it lay, to compare with proposals in a frame before any is cut out."""
    height, width = sighting.mask.shape
    size = [max(2, round(CONTEXT_PATCHES * (share**0.5))) for share in np.clip([width / height, height / width], 0, 6)]
    picture = cv2.resize(sighting.picture, np.multiply(size, dinov2.PATCH).tolist(), interpolation=cv2.INTER_AREA)
    cover = cv2.resize(sighting.mask.astype(np.float32), size, interpolation=cv2.INTER_AREA).ravel() ** 2 + 1e-6
    return cover @ dinov2.tokens(models, picture)[1:] / cover.sum()


def context_embedding(tokens: Array, weights: Mapping[str, Array]) -> Array:
    return unit((tokens - weights["context mean"]) @ weights["context metric"])


def glance(models: Models, crop: Crop) -> tuple[Array, Array]:
    """Small, and without the patches that show only ground. Gives the pooled tokens, and the grid of all."""
    small, grid = crop.resized(GLANCE_PATCHES), np.zeros((GLANCE_PATCHES, GLANCE_PATCHES, dinov2.WIDTH), np.float32)
    found = dinov2.tokens(models, small.picture, occupied := small.occupied)
    grid[occupied] = found[1:]
    return _pooled(found), grid


def uprightness(glances: Mapping[int, Array], weights: Mapping[str, Array]) -> Array:
    """For each quarter turn, about the chance that it stands the thing up. Every glance has a say on all four."""
    votes = [np.roll((seen - weights["upright mean"]) @ weights["upright"], turn) for turn, seen in glances.items()]
    return np.mean(votes, axis=0)


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _of_photograph(models: Models, crop: Crop) -> Tokens:
    """It is the right way up, and its subject is about its middle."""
    found, side = dinov2.tokens(models, crop.picture), len(crop.picture) // dinov2.PATCH
    grids = found[1:].reshape(side, side, -1), crop.patch_colours
    halved = (grid.reshape(side // 2, 2, side // 2, 2, -1).mean(axis=(1, 3)) for grid in grids)
    patches, pixels = (np.concatenate(grid[1:-1, 1:-1]) for grid in halved)
    pooled = _pooled(found)
    return Tokens(BOTH_ENCODERS, pooled, pooled, patches, pixels, unit(siglip.embedding(models, crop.picture)))


def _pooled(found: Array) -> Array:
    return np.concatenate([found[0], found[1:].mean(axis=0)])
