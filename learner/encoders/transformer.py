"""Builds a pre-norm transformer as an ONNX graph, in float or with int8 weights."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ..percepts import Array

type Affine = tuple[Array, Array]  # weight (as torch lays it out) and bias

_CONTRIB = "com.microsoft"


@dataclass(frozen=True)
class Block:
    """The weights of one layer."""

    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    attention_out: Affine
    mlp_norm: Affine
    mlp_in: Affine
    mlp_out: Affine


class Rotation:
    """Turns the stream between the layers, which changes no result (QuaRot; Ashkboos et al. 2024).

    A few of its channels are far larger than the rest, and int8 loses the small ones. Turned, all are of one size.
    """

    def __init__(self, width: int) -> None:
        basis = np.linalg.qr(np.c_[np.ones(width), np.random.default_rng(0).normal(size=(width, width - 1))])[0]
        # It is its own inverse. It keeps a vector's mean and length, and so commutes with a norm that has no gain.
        self.matrix = (basis * np.r_[1, np.resize([1, -1], width - 1)] @ basis.T).astype(np.float32)
        self.norm = np.ones(width, np.float32), np.zeros(width, np.float32)

    def reading(self, norm: Affine, weights: Affine) -> Affine:
        """The weights that take over the norm's gain, and read the turned stream."""
        return (weights[0] * norm[0]) @ self.matrix, weights[1] + weights[0] @ norm[1]

    def writing(self, weights: Affine) -> Affine:
        return self.matrix @ weights[0], self.matrix @ weights[1]

    def block(self, block: Block) -> Block:
        query, key, value = (self.reading(block.attention_norm, each) for each in (block.query, block.key, block.value))
        mlp = self.reading(block.mlp_norm, block.mlp_in), self.writing(block.mlp_out)
        return Block(self.norm, query, key, value, self.writing(block.attention_out), self.norm, *mlp)


class Graph:
    """Collects nodes. Each method returns the name of its result."""

    def __init__(self, heads: int, epsilon: float, int8: bool) -> None:
        self._heads, self._epsilon, self._int8 = heads, epsilon, int8
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[str, Array] = {}

    def op(self, kind: str, *inputs: str | Array, domain: str = "", **attributes: Any) -> str:
        result = f"n{len(self._nodes)}"
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        self._nodes.append(helper.make_node(kind, names, [result], domain=domain, **attributes))
        return result

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=_CONTRIB)

    def norm(self, x: str, weights: Affine) -> str:
        return self.op("LayerNormalization", x, *weights, epsilon=self._epsilon)

    def linear(self, x: str, weights: Affine, exact: bool = False) -> str:
        weight, bias = weights[0].T, weights[1]
        if exact or not self._int8:
            return self.op("Add", self.op("MatMul", x, weight), bias)
        # Seven bits: with eight, the sums of products overflow on x86 processors that lack VNNI.
        step = np.maximum(np.abs(weight).max(axis=0), 1e-8) / 63
        return self.op(
            "DynamicQuantizeMatMul", x, np.rint(weight / step).astype(np.int8), step, "", bias, domain=_CONTRIB
        )

    def attend(self, query: str, key: str, value: str) -> str:
        return self.op("MultiHeadAttention", query, key, value, domain=_CONTRIB, num_heads=self._heads)

    def block(self, x: str, block: Block, exact_mlp: bool = False, levelled: bool = False) -> str:
        """One layer. `exact_mlp` keeps its MLP in float, for a layer that int8 would spoil.

        `levelled` scales each token's hidden values to one range, for a model in which a few tokens are far larger.
        """
        normed = self.norm(x, block.attention_norm)
        parts = [self.linear(normed, weights) for weights in (block.query, block.key, block.value)]
        x = self.op("Add", x, self.linear(self.attend(*parts), block.attention_out))
        hidden = self.gelu(self.linear(self.norm(x, block.mlp_norm), block.mlp_in, exact_mlp))
        if not (levelled and self._int8):
            return self.op("Add", x, self.linear(hidden, block.mlp_out, exact_mlp))
        (weight, bias), peak = block.mlp_out, self.op("ReduceMax", hidden, np.array([-1]))
        peak = self.op("Max", peak, np.array([0.2], np.float32))  # all may be negative, though GELU is above -0.17
        hidden = self.linear(self.op("Div", hidden, peak), (weight, np.zeros_like(bias)))
        return self.op("Add", x, self.op("Add", self.op("Mul", hidden, peak), bias))

    def finish(self, inputs: dict[str, list[int | str]], outputs: dict[str, str]) -> bytes:
        """Serialise the graph, given its float inputs' shapes and the results to publish under each name."""
        named = [helper.make_node("Identity", [result], [name]) for name, result in outputs.items()]
        graph = helper.make_graph(
            self._nodes + named,
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        )
        opsets = [helper.make_opsetid("", 19), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        # Protobuf merges messages that follow each other, so the weights go in one by one and are never held twice.
        file = io.BytesIO()
        file.write(model.SerializeToString())
        for name in list(self._constants):
            part = onnx.GraphProto(initializer=[numpy_helper.from_array(self._constants.pop(name), name)])
            file.write(onnx.ModelProto(graph=part).SerializeToString())
        return file.getvalue()

    def _constant(self, array: Array) -> str:
        name = f"c{len(self._constants)}"
        self._constants[name] = np.ascontiguousarray(array)
        return name
