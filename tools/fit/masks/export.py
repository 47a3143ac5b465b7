"""Writes the fitted head and decoder as the ONNX graphs that ship."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from ....learner.vision.head import DECODER, FINE, HEAD
from .network import Head, MaskDecoder


class _Standardising(nn.Module):
    """Takes the encoder's features as they come."""

    def __init__(self, head: Head, scale: np.ndarray) -> None:
        super().__init__()
        self.head, self.mean, self.gain = head, torch.from_numpy(scale[0]), torch.from_numpy(1 / scale[1])

    def forward(self, features: Tensor, picture: Tensor) -> tuple[Tensor, ...]:
        odds, *rest = self.head(((features - self.mean) * self.gain).clamp(-5.3, 5.3), picture)
        return odds.sigmoid(), *rest


def export(head: Head, decoder: MaskDecoder, scale: np.ndarray) -> None:
    whole = _Standardising(head, scale)
    given = {"features": torch.zeros(1, 6, 8, scale.shape[1]), "picture": torch.zeros(1, 6 * FINE, 8 * FINE, 3)}
    with torch.no_grad():
        _, boxes, kernels, cells = whole(*given.values())
    _write(HEAD, whole, given, {"features": [1, 2], "picture": [1, 2]})
    given = {"kernels": kernels[:, 0], "wanted": boxes[:, 0], "boxes": boxes, "cells": cells}
    _write(DECODER, decoder, given, {"kernels": [1], "wanted": [1], "boxes": [1, 2], "cells": [2, 3]})


def _write(path: Path, network: nn.Module, given: dict[str, Tensor], varying: dict[str, list[int]]) -> None:
    """Large weights are stored in half precision."""
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(network, tuple(given.values()), file, input_names=list(given), dynamic_axes=varying,  # type: ignore[arg-type]
                          opset_version=19, dynamo=False)  # fmt: skip
    model = onnx.load_from_string(file.getvalue())
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and np.prod(weight.dims) > 5000:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name} half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    for node in model.graph.node:
        node.doc_string = ""
    path.write_bytes(model.SerializeToString())
