"""A recording as it is kept, and how alike two are.

It is kept as frames by stages by bytes. The fast stage comes first, and a question that it settles has no other.
"""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...memory import Features
from ...percepts import Array
from ...weights import thresholds
from .head import DEPTH, head, reduced, smoothed
from .warp import cheapest, path

PLAIN = 112  # numbers in a frame from the linear view, after the network's
PLAIN_SHARE = 0.6
BIAS = 1.2  # what the head's bias counts for in a score
PARTS = 5
SUMMARY = 2 * PARTS * DEPTH
SHARES = {1: (1.0,), 2: (0.35, 0.65)}  # what each stage counts for, by the number that have listened
SLOPE, EVEN = 0.95, 11.3  # evidence for each unit of score, and the score that says nothing
DISMISSED = -3.0  # no decision is changed by going lower, so the worst stretch is not looked for
FRAME_S = 0.04

_NUMBERS, _SALIENCE, _BIAS, _WRITTEN = slice(-3), -3, -2, -1  # the bytes of a frame
_FULL_SALIENCE = 127
_SURENESS_STEP = 1 / 20
_STEP, _BIAS_STEP = 1 / 38, 1 / 24  # a frame's numbers have 16 levels, so that two fit in a byte
_PAIRS = ((np.stack(np.divmod(np.arange(256), 16), axis=1) - 7.5) * _STEP).astype(np.float32)
_PLACES = 4096  # through a word, at which each part's weight is worked out beforehand
_OFFSETS = (np.arange(_PLACES) + 0.5) / _PLACES * PARTS - np.arange(PARTS)[:, None] - 0.5
_NEARNESS = np.exp(-((1.3 * _OFFSETS) ** 2), dtype=np.float32)


class Packed(NamedTuple):
    features: Features  # one stage's frames, each with its salience and the recording's bias
    wordness: float  # the log odds that it is speech


def packed(layers: Array, weights: Mapping[str, Any]) -> Packed:
    x = reduced(layers, weights)[None]
    heard = head(x, np.ones(x.shape[:2], np.float32), weights)
    plain = smoothed(x)[0] @ weights["plain"] + weights["plain_bias"]
    plain *= PLAIN_SHARE**0.5 / np.linalg.norm(plain, axis=1, keepdims=True)
    levels = np.floor(np.hstack([heard.frames[0] * (1 - PLAIN_SHARE) ** 0.5, plain]) / _STEP + 8).clip(0, 15)
    salience = 8 + (_FULL_SALIENCE - 8) * heard.salience[0] / heard.salience.max()
    bias = np.repeat(128 + heard.bias / _BIAS_STEP, len(levels))
    rows = np.column_stack([16 * levels[:, ::2] + levels[:, 1::2], salience, bias, np.zeros(len(levels))])
    return Packed(np.rint(rows).clip(0, 255).astype(np.uint8)[:, None], float(heard.wordness[0]))


def with_transcript(both: Features, text: str, log_chance: float) -> Features:
    """A lesson also keeps a checksum of how it was written down, and how surely: a byte in each stage."""
    marked = both.copy()
    marked[:, :, _WRITTEN] = zlib.crc32(text.encode()) % 256, bool(text) * max(1, 255 + log_chance / _SURENESS_STEP)
    return marked


def written(one: Features, others: Sequence[Features]) -> Array:
    """What two lessons' transcripts add to their score. "Tree" sounds much like "three", and is written otherwise."""
    alike, unlike, sure = thresholds("hearing")["written"]
    checksums, sureness = np.array([each[0, :, _WRITTEN] for each in (one, *others)], np.float32).T
    least = np.minimum(sureness[0], sureness[1:])
    return np.where(checksums[1:] == checksums[0], alike * (least > 0), unlike * (least > 255 + sure / _SURENESS_STEP))


def summary(features: Features) -> Array:
    """The word in a few equal parts, as one unit vector: enough to pick the recordings that are worth warping."""
    salience = features[:, 0, _SALIENCE]
    ends = np.add.accumulate(salience, dtype=np.intp)
    weights = _NEARNESS.take((2 * ends - salience) * (_PLACES // 2) // ends[-1], axis=1) * salience
    parts = (weights @ _numbers(features[..., : DEPTH // 2].swapaxes(0, 1))).ravel()
    whole = np.zeros(SUMMARY, np.float32)
    whole[: len(parts)] = parts * (float(parts @ parts) + 1e-12) ** -0.5
    return whole


def scores(one: Features, others: Sequence[Features]) -> Array:
    """The log odds that each other is the same word: by the whole of their alignment, and by its worst stretch."""
    share, allowed, weight = thresholds("hearing")["mismatch"]
    whole, mismatch = compared(one, others, share)
    least = np.minimum(whole, DISMISSED + whole / 20)  # which keeps dismissed words in order
    return np.maximum(whole - weight * (mismatch - allowed).clip(0), least)


def compared(one: Features, others: Sequence[Features], share: float) -> tuple[Array, Array]:
    """The log odds from the mean cosine along the best alignment; and how far its worst stretch falls short.

    That is the most by which a run of cosines falls below a `share` of their mean.
    """
    stages, lengths = one.shape[1], np.array([len(other) for other in others])
    shares = np.array(SHARES[stages], np.float32)
    stack = np.zeros((lengths.max(), len(others), *one.shape[1:]), np.uint8)
    for place, other in enumerate(others):
        stack[: len(other), place] = other[:, :stages]
    rows = (_numbers(one[..., _NUMBERS]) * shares[:, None]).reshape(len(one), -1)
    cosines = rows @ _numbers(stack[..., _NUMBERS]).reshape(-1, rows.shape[1]).T
    saliences = one[:, None, :, _SALIENCE] @ shares, stack[..., _SALIENCE] @ shares
    down, across = (s / s.sum(axis=0) for s in saliences)
    costs = 1 - cosines.reshape(len(rows), *across.shape)
    totals = cheapest(costs, down, across)
    likeness = 1 - totals[-1, lengths - 1, np.arange(len(others))] / 2
    biases = one[0, :, _BIAS] @ shares + stack[0, ..., _BIAS] @ shares - 256
    whole = SLOPE * (20 * likeness + BIAS * _BIAS_STEP * biases - EVEN)
    mismatch = np.zeros_like(whole)
    for i in np.flatnonzero(whole > DISMISSED).tolist():
        own = slice(lengths[i])
        row, column, new_row, new_column = path(costs[:, own, i], down[:, 0], across[own, i], totals[:, own, i]).T
        weights = (new_row * saliences[0][row, 0] + new_column * saliences[1][column, i]) / _FULL_SALIENCE
        shortfall = np.cumsum(weights * (share * likeness[i] - 1 + costs[row, column, i]))
        mismatch[i] = (shortfall - np.minimum.accumulate(shortfall).clip(max=0)).max()
    return whole, mismatch


def fast_frames(features: Features) -> Array:
    """Unit vectors."""
    return _numbers(features[:, 0, _NUMBERS])


def spoken(features: Features) -> slice:
    """The frames between the air at either end."""
    salience = features[:, 0, _SALIENCE]
    salient = np.flatnonzero(salience >= min(_FULL_SALIENCE // 4, salience.max()))
    return slice(int(salient[0]), int(salient[-1]) + 1)


def _numbers(pairs: Array) -> Array:
    return _PAIRS.take(pairs, axis=0).reshape(*pairs.shape[:-1], -1)
