"""The picture encoder, DINOv2-small (Oquab et al. 2023): pictures of any size in, one token for each patch out."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..percepts import Picture
from .models import Encoder, Models

PATCH = 14  # pixels along a patch's side
WIDTH = 384  # numbers in a token
TAPS = (4, 8)  # the layers whose tokens the mask head is given, beside the last
_LAYERS = 12
_GRID = 37  # patches along a side of the pictures that it was trained on
_MEAN = np.array([0.406, 0.456, 0.485], np.float32) * 255  # ImageNet's, in blue-green-red order
_SPREAD = np.array([0.225, 0.224, 0.229], np.float32) * 255


def tokens(models: Models, picture: Picture, keep: NDArray[np.bool_] | None = None) -> NDArray[np.float32]:
    """The class token, then the patches' tokens row by row. The picture's sides are multiples of PATCH.

    `keep` has one entry for each patch. Those that it leaves out cost no time and get no token.
    """
    return models.session(DINOV2).run(["tokens"], _inputs(picture, keep))[0][0]


def patch_features(models: Models, picture: Picture) -> NDArray[np.float32]:
    """Rows x columns x numbers: each patch's tokens from the layers in TAPS, and then from the last."""
    found = models.session(DINOV2).run(["layers"], _inputs(picture))[0]
    return found[0, 1:].reshape(picture.shape[0] // PATCH, picture.shape[1] // PATCH, -1)


def _inputs(picture: Picture, keep: NDArray[np.bool_] | None = None) -> dict[str, NDArray[Any]]:
    rows, columns = picture.shape[0] // PATCH, picture.shape[1] // PATCH
    places = np.arange(rows * columns) if keep is None else np.flatnonzero(keep)
    patches = picture.reshape(rows, PATCH, columns, PATCH, 3).swapaxes(1, 2).reshape(rows * columns, -1)
    return {
        "patches": patches[None, places].astype(np.float32),
        "places": places.astype(np.float32),
        "rows": _resampler(rows),
        "columns": _resampler(columns),
    }


@lru_cache(maxsize=128)
def _resampler(length: int) -> NDArray[Any]:
    """The matrix that resizes one axis of the position embeddings, bicubically as in training."""
    return cv2.resize(np.eye(_GRID, dtype=np.float32), (_GRID, length), interpolation=cv2.INTER_CUBIC)


def _build(weights: Mapping[str, NDArray[Any]], int8: bool) -> bytes:
    from .transformer import Affine, Block, Graph  # here, so that the daemon never loads onnx

    def affine(name: str) -> Affine:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def scaled(name: str, scale: str) -> Affine:
        (weight, bias), factor = affine(name), weights[f"{scale}.lambda1"]
        return weight * factor[:, None], bias * factor

    graph = Graph(heads=6, epsilon=1e-6, int8=int8)
    positions = weights["embeddings.position_embeddings"][0]
    grid = graph.op("MatMul", "rows", positions[1:].reshape(_GRID, -1))
    grid = graph.op("MatMul", "columns", graph.op("Reshape", grid, np.array([-1, _GRID, WIDTH])))
    grid = graph.op("Reshape", grid, np.array([-1, WIDTH]))
    places = graph.op("Gather", grid, graph.op("Cast", "places", to=7))  # 7 is int64

    # Channel order and normalisation are folded into the projection, so that it takes OpenCV's pixels as they are.
    kernel, bias = affine("embeddings.patch_embeddings.projection")
    kernel = kernel[:, ::-1].transpose(0, 2, 3, 1) / _SPREAD
    bias = bias - (kernel * _MEAN).sum(axis=(1, 2, 3))
    x = graph.op("Add", graph.op("MatMul", "patches", kernel.reshape(WIDTH, -1).T), bias)
    x = graph.op("Concat", weights["embeddings.cls_token"] + positions[0], graph.op("Add", x, places), axis=1)
    tapped = []
    for index in range(_LAYERS):
        layer = f"encoder.layer.{index}"
        block = Block(
            attention_norm=affine(f"{layer}.norm1"),
            query=affine(f"{layer}.attention.attention.query"),
            key=affine(f"{layer}.attention.attention.key"),
            value=affine(f"{layer}.attention.attention.value"),
            attention_out=scaled(f"{layer}.attention.output.dense", f"{layer}.layer_scale1"),
            mlp_norm=affine(f"{layer}.norm2"),
            mlp_in=affine(f"{layer}.mlp.fc1"),
            mlp_out=scaled(f"{layer}.mlp.fc2", f"{layer}.layer_scale2"),
        )
        x = graph.block(x, block, exact_mlp=index == 0)  # int8 there does more harm than in all the rest together
        if index in TAPS:
            tapped.append(graph.norm(x, (np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32))))
    shapes: dict[str, list[int | str]] = {
        "patches": [1, "kept", PATCH * PATCH * 3],
        "places": ["kept"],
        "rows": ["rows", _GRID],
        "columns": ["columns", _GRID],
    }
    x = graph.norm(x, affine("layernorm"))
    return graph.finish(shapes, {"tokens": x, "layers": graph.op("Concat", *tapped, x, axis=2)})


def _probe() -> dict[str, NDArray[Any]]:
    picture = np.full((12 * PATCH, 12 * PATCH, 3), 225, np.uint8)
    cv2.circle(picture, (120, 84), 26, (40, 60, 190), 9, cv2.LINE_AA)
    cv2.rectangle(picture, (36, 36), (116, 136), (40, 60, 190), cv2.FILLED)
    cv2.putText(picture, "tea", (48, 96), cv2.FONT_HERSHEY_SIMPLEX, 1.1, (250, 250, 250), 2, cv2.LINE_AA)
    return _inputs(picture)


DINOV2 = Encoder(
    name="dinov2-small-2",
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    tensors=("embeddings.", "encoder.", "layernorm."),
    sha256="ab9b620256e09cdd558d405fd6e6c31e9a42c4a1d1e20f3a5162fe6275c09ba5",
    build=_build,
    probe=_probe,
)
