"""Builds Whisper's decoder as two graphs: one prepares a recording, and one takes a step through a tree of texts."""

import json
from collections.abc import Mapping

import cv2
import numpy as np
import onnx

from ..percepts import Array
from .transformer import Affine, Graph
from .whisper_graph import pools, silent_frames
from .whisper_tokens import VOCABULARY, read_vocabulary

DEPTH, HEADS, HEAD = 6, 8, 64
WIDTH = HEADS * HEAD
# The (layer, head) pairs whose attention follows the sound, from the model's generation_config.json.
ALIGNING = (3, 1), (4, 2), (4, 3), (4, 7), (5, 1), (5, 2), (5, 4), (5, 6)
_KEYS, _ROWS = [1, 2, 0], [1, 0, 2]  # from rows by heads by numbers, to what a product wants on its right and left


class _DecoderGraph(Graph):
    def __init__(self, weights: Mapping[str, Array], int8: bool) -> None:
        super().__init__(heads=HEADS, epsilon=1e-5, int8=int8)
        self._weights = weights

    def affine(self, name: str) -> Affine:
        bias = np.zeros(WIDTH, np.float32) if name.endswith("k_proj") else self._weights[f"model.{name}.bias"]
        return self._weights[f"model.{name}.weight"], bias

    def project(self, x: str, weights: Affine) -> str:
        """Each row is scaled to one range first, so that int8 treats a token alike whatever shares its step."""
        peak = self.op("Add", self.op("ReduceMax", self.op("Abs", x), np.array([-1])), np.array([1e-6], np.float32))
        product = self.linear(self.op("Div", x, peak), (weights[0], np.zeros_like(weights[1])))
        return self.op("Add", self.op("Mul", product, peak), weights[1])

    def heads(self, x: str, name: str, order: list[int]) -> str:
        split = self.op("Reshape", self.project(x, self.affine(name)), np.array([-1, HEADS, HEAD]))
        return self.op("Transpose", split, perm=order)

    def attention(self, x: str, name: str, keys: str, values: str, bias: str) -> tuple[str, str]:
        """The result, and the weights of each head."""
        query = self.op("Mul", self.heads(x, f"{name}.q_proj", _ROWS), np.array([HEAD**-0.5], np.float32))
        weights = self.op("Softmax", self.op("Add", self.op("MatMul", query, keys), bias))
        mixed = self.op("Transpose", self.op("MatMul", weights, values), perm=_ROWS)
        return self.project(self.op("Reshape", mixed, np.array([-1, WIDTH])), self.affine(f"{name}.out_proj")), weights

    def embed(self, table: Array) -> str:
        tokens, places = (self.op("Cast", name, to=onnx.TensorProto.INT64) for name in ("tokens", "places"))
        step = np.maximum(table.max(axis=1), -table.min(axis=1))[:, None] / 127
        levels = np.vstack([np.rint(a / b).astype(np.int8) for a, b in zip(_parts(table), _parts(step), strict=True)])
        rows = self.op("Cast", self.op("Gather", levels, tokens), to=onnx.TensorProto.FLOAT)
        positions = self.op("Gather", self._weights["model.decoder.embed_positions.weight"], places)
        return self.op("Add", self.op("Mul", rows, self.op("Gather", step, tokens)), positions)


def build_memory(weights: Mapping[str, Array], int8: bool, example: Array) -> bytes:
    """From the encoder's last layer to what each of the decoder's layers attends to. It carries the vocabulary too.

    Whisper cannot tell that speech has ended without the silence that fills its 30 s. A few frames stand for that, as
    it is heard after the spectrogram `example`.
    """
    cv2.setRNGSeed(1)
    members = pools(silence := silent_frames(weights, DEPTH, example))
    counts = members.sum(axis=1)
    graph = _DecoderGraph(weights, int8)
    outputs = {"counts": graph.op("Log", counts)}
    frames = graph.op("Concat", "frames", members @ silence / counts[:, None], axis=0)
    frames = graph.norm(frames, graph.affine("encoder.layer_norm"))
    for layer in range(DEPTH):
        name = f"decoder.layers.{layer}.encoder_attn"
        outputs[f"heard_keys{layer}"] = graph.heads(frames, f"{name}.k_proj", _KEYS)
        outputs[f"heard_values{layer}"] = graph.heads(frames, f"{name}.v_proj", _ROWS)
    pieces = [piece.hex() for piece in read_vocabulary(json.loads(weights[VOCABULARY].tobytes()))]
    note = onnx.ModelProto(metadata_props=[onnx.StringStringEntryProto(key=VOCABULARY, value=",".join(pieces))])
    return graph.finish({"frames": ["frames", WIDTH]}, outputs) + note.SerializeToString()


def build_step(weights: Mapping[str, Array], int8: bool) -> bytes:
    """`mask` says which tokens, old and new, each new one follows. `counts` is the log of each frame's weight."""
    graph, outputs, aligned = _DecoderGraph(weights, int8), dict[str, str](), []
    inputs: dict[str, list[int | str]] = {"tokens": ["new"], "places": ["new"], "mask": ["new", "all"]}
    inputs["counts"] = ["frames"]
    table = weights["model.decoder.embed_tokens.weight"]
    x = graph.embed(table)
    for layer in range(DEPTH):
        name = f"decoder.layers.{layer}"
        for kind, length in (("", "old"), ("heard_", "frames")):
            inputs[f"{kind}keys{layer}"], inputs[f"{kind}values{layer}"] = [HEADS, HEAD, length], [HEADS, length, HEAD]
        normed = graph.norm(x, graph.affine(f"{name}.self_attn_layer_norm"))
        keys = graph.op("Concat", f"keys{layer}", graph.heads(normed, f"{name}.self_attn.k_proj", _KEYS), axis=2)
        values = graph.op("Concat", f"values{layer}", graph.heads(normed, f"{name}.self_attn.v_proj", _ROWS), axis=1)
        outputs |= {f"all_keys{layer}": keys, f"all_values{layer}": values}
        x = graph.op("Add", x, graph.attention(normed, f"{name}.self_attn", keys, values, "mask")[0])
        normed = graph.norm(x, graph.affine(f"{name}.encoder_attn_layer_norm"))
        heard = f"heard_keys{layer}", f"heard_values{layer}"
        found, attention = graph.attention(normed, f"{name}.encoder_attn", *heard, "counts")
        aligned += [graph.op("Gather", attention, np.array([head])) for own, head in ALIGNING if own == layer]
        x = graph.op("Add", x, found)
        hidden = graph.project(graph.norm(x, graph.affine(f"{name}.final_layer_norm")), graph.affine(f"{name}.fc1"))
        x = graph.op("Add", x, graph.project(graph.gelu(hidden), graph.affine(f"{name}.fc2")))
    # What all tokens' vectors share changes no chance, and would only use up int8's range.
    x, shared = graph.norm(x, graph.affine("decoder.layer_norm")), table.mean(axis=0)
    parts = [graph.project(x, (part - shared, np.zeros(len(part), np.float32))) for part in _parts(table)]
    logits = graph.op("Concat", *parts, axis=1)
    del table
    results = {"log_chances": graph.op("LogSoftmax", logits), "attention": graph.op("Concat", *aligned, axis=0)}
    return graph.finish(inputs, results | outputs)


def _parts(table: Array) -> list[Array]:
    """The table of tokens is 100 MB, and is worked on in parts to spare memory."""
    return np.array_split(table, 8)
