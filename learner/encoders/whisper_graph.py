"""Builds Whisper's encoder as a graph that spends time only on the word.

Whisper expects 30 s of sound, and hears much worse without the silence that fills them. That silence is the same
after every word, so its keys and values are worked out once, pooled into a few, and kept in the graph.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..percepts import Array
from .mel import BANDS, SILENCE
from .models import run_once
from .transformer import Affine, Block, Graph

_HEAD = 64  # numbers in one attention head
_FULL = 3000  # spectrogram steps in 30 s
_AFTER = 75  # the frame by which most words are over
_POOLS = 32


class Silence(NamedTuple):
    """What one layer's attention finds after the word."""

    keys: Array
    values: Array
    log_counts: Array  # how many frames each key stands for, head by head


class _WhisperGraph(Graph):
    def __init__(self, weights: Mapping[str, Array], int8: bool, silences: Sequence[Silence] = ()) -> None:
        self._weights = weights
        self._width = len(weights["model.encoder.conv1.bias"])
        super().__init__(heads=self._width // _HEAD, epsilon=1e-5, int8=int8)
        self._silences = iter(silences)
        self.attended: list[tuple[str, str]] = []  # each layer's keys and values

    def encode(self, depth: int) -> list[str]:
        """Each layer's output."""
        x = self.gelu(self.op("Conv", "mel", *self._affine("conv1"), pads=[1, 1]))
        x = self.gelu(self.op("Conv", x, *self._affine("conv2"), pads=[1, 1], strides=[2]))
        x = self.op("Transpose", x, perm=[0, 2, 1])
        self._frames = self.op("Shape", x, start=1, end=2)
        positions = self._weights["model.encoder.embed_positions.weight"]
        outputs = [self.op("Add", x, self.op("Slice", positions, np.array([0]), self._frames))]
        projections = [f"self_attn.{part}_proj" for part in ("q", "k", "v", "out")]
        for index in range(depth):
            parts = ["self_attn_layer_norm", *projections, "final_layer_norm", "fc1", "fc2"]
            outputs.append(self.block(outputs[-1], Block(*(self._affine(f"layers.{index}.{p}") for p in parts))))
        return outputs[1:]

    def attend(self, query: str, key: str, value: str) -> str:
        self.attended.append((key, value))
        bias = ""
        if silence := next(self._silences, None):
            key, value = self.op("Concat", silence.keys, key, axis=1), self.op("Concat", silence.values, value, axis=1)
            bias = self.op("Pad", silence.log_counts, self.op("Concat", np.zeros(7, np.int64), self._frames, axis=0))
            bias = self.op("Expand", bias, self.op("Concat", self._frames, np.array([1]), axis=0))
        inputs = query, key, value, "", "", bias
        return self.op("MultiHeadAttention", *inputs, domain="com.microsoft", num_heads=self._width // _HEAD)

    def publish(self, outputs: dict[str, str]) -> bytes:
        return self.finish({"mel": [1, BANDS, "steps"]}, outputs)

    def _affine(self, name: str) -> Affine:
        unbiased = name.endswith("k_proj")
        bias = np.zeros(self._width, np.float32) if unbiased else self._weights[f"model.encoder.{name}.bias"]
        return self._weights[f"model.encoder.{name}.weight"], bias


def build(weights: Mapping[str, Array], int8: bool, layers: Sequence[int], example: Array) -> bytes:
    """`example` is the spectrogram of any short sound; the silence is heard as it is after that."""
    depth = max(layers) + 1
    graph = _WhisperGraph(weights, int8, _silences(weights, depth, example))
    outputs = graph.encode(depth)
    return graph.publish({"layers": graph.op("Concat", *(outputs[layer] for layer in layers), axis=2)})


def silent_frames(weights: Mapping[str, Array], depth: int, example: Array) -> Array:
    """The last layer's output for the silence that follows the example."""
    graph = _WhisperGraph(weights, int8=False)
    outputs = {"last": graph.encode(depth)[-1]}
    return run_once(lambda: graph.publish(outputs), {"mel": _filled(example)})[0][0, example.shape[2] // 2 :]


def pools(rows: Array) -> Array:
    """Pools by rows: 1 where the row is in the pool. Like rows share one."""
    rounds = (cv2.TERM_CRITERIA_MAX_ITER, 10, 0.0)
    found = cv2.kmeans(rows.copy(), _POOLS, np.empty(0), rounds, 1, cv2.KMEANS_PP_CENTERS)[1].ravel()
    return np.eye(_POOLS, dtype=np.float32)[:, found]


def _filled(mel: Array) -> Array:
    return np.pad(mel, [(0, 0), (0, 0), (0, _FULL - mel.shape[2])], constant_values=SILENCE)


def _silences(weights: Mapping[str, Array], depth: int, example: Array) -> list[Silence]:
    graph = _WhisperGraph(weights, int8=False)
    graph.encode(depth)
    outputs = {f"{name}_": name for pair in graph.attended for name in pair}
    found = [output[0, _AFTER:] for output in run_once(lambda: graph.publish(outputs), {"mel": _filled(example)})]
    return [_pooled(keys, values) for keys, values in zip(found[::2], found[1::2], strict=True)]


def _pooled(keys: Array, values: Array) -> Silence:
    """Like keys draw like attention, so their mean can stand for them all, given a bias for their number."""
    cv2.setRNGSeed(1)
    heads: list[Any] = []
    for start in range(0, keys.shape[1], _HEAD):
        own = slice(start, start + _HEAD)
        members = pools(keys[:, own])
        counts = members.sum(axis=1, keepdims=True)
        heads.append((members @ keys[:, own] / counts, members @ values[:, own] / counts, np.log(counts.T)))
    pooled_keys, pooled_values, log_counts = zip(*heads, strict=True)
    return Silence(np.hstack(pooled_keys)[None], np.hstack(pooled_values)[None], np.array([log_counts]))
