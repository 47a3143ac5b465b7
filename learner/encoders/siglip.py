"""The second picture encoder, the vision half of SigLIP-base (Zhai et al. 2023): a picture in, one embedding out."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..percepts import Picture
from .models import Encoder, Models

PATCH = 16
GRID = 14  # patches along a side
SIDE = GRID * PATCH
WIDTH = 768
_LAYERS = 12


def embedding(models: Models, picture: Picture) -> NDArray[np.float32]:
    """Of a picture SIDE pixels square. Unlike DINOv2, it is lost without the patches that show only ground."""
    return models.session(SIGLIP).run(None, _inputs(picture))[0].ravel()


def _inputs(picture: Picture) -> dict[str, NDArray[Any]]:
    patches = picture.reshape(GRID, PATCH, GRID, PATCH, 3).swapaxes(1, 2).reshape(1, GRID * GRID, -1)
    return {"patches": patches.astype(np.float32)}


def _build(weights: Mapping[str, NDArray[Any]], int8: bool) -> bytes:
    from .transformer import Affine, Block, Graph, Rotation  # here, so that the daemon never loads onnx

    def affine(name: str) -> Affine:
        return weights[f"vision_model.{name}.weight"], weights[f"vision_model.{name}.bias"]

    graph, turn = Graph(heads=12, epsilon=1e-6, int8=int8), Rotation(WIDTH)
    # Channel order and normalisation are folded into the projection, so that it takes OpenCV's pixels as they are.
    kernel, bias = affine("embeddings.patch_embedding")
    kernel = kernel[:, ::-1].transpose(0, 2, 3, 1).reshape(WIDTH, -1)
    positions = weights["vision_model.embeddings.position_embedding.weight"] + bias - kernel.sum(axis=1)
    x = graph.op(
        "Add", graph.op("MatMul", "patches", kernel.T @ turn.matrix / np.float32(127.5)), positions @ turn.matrix
    )
    for index in range(_LAYERS):
        layer = f"encoder.layers.{index}"
        block = Block(
            attention_norm=affine(f"{layer}.layer_norm1"),
            query=affine(f"{layer}.self_attn.q_proj"),
            key=affine(f"{layer}.self_attn.k_proj"),
            value=affine(f"{layer}.self_attn.v_proj"),
            attention_out=affine(f"{layer}.self_attn.out_proj"),
            mlp_norm=affine(f"{layer}.layer_norm2"),
            mlp_in=affine(f"{layer}.mlp.fc1"),
            mlp_out=affine(f"{layer}.mlp.fc2"),
        )
        x = graph.block(x, turn.block(block), levelled=True)
    x = graph.norm(x, turn.norm)
    packed = (np.split(weights[f"vision_model.head.attention.in_proj_{part}"], 3) for part in ("weight", "bias"))
    query, key, value = zip(*packed, strict=True)
    key, value = (turn.reading(affine("post_layernorm"), each) for each in (key, value))
    probe = graph.op("Identity", weights["vision_model.head.probe"] @ query[0].T + query[1])
    x = graph.linear(
        graph.attend(probe, graph.linear(x, key), graph.linear(x, value)), affine("head.attention.out_proj")
    )
    hidden = graph.gelu(graph.linear(graph.norm(x, affine("head.layernorm")), affine("head.mlp.fc1")))
    x = graph.op("Add", x, graph.linear(hidden, affine("head.mlp.fc2")))
    return graph.finish({"patches": [1, GRID * GRID, PATCH * PATCH * 3]}, {"embedding": x})


def _probe() -> dict[str, NDArray[Any]]:
    picture = np.full((SIDE, SIDE, 3), 225, np.uint8)
    cv2.circle(picture, (160, 112), 34, (40, 60, 190), 12, cv2.LINE_AA)
    cv2.rectangle(picture, (48, 48), (154, 180), (40, 60, 190), cv2.FILLED)
    return _inputs(picture)


SIGLIP = Encoder(
    name="siglip-base-1",
    repository="google/siglip-base-patch16-224",
    revision="7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    tensors=("vision_model.",),
    sha256="657a9c9359946f03d57a72922551ef4d76f1e01590f2ef0952fd4bccc08c0d34",
    build=_build,
    probe=_probe,
)
