"""What an engineer would write instead: a pretrained network on torch, and the nearest class mean or neighbour."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from ...learner.encoders.dinov2 import DINOV2
from ...learner.encoders.siglip import SIGLIP
from ...learner.engines.base import Engine
from ...learner.memory import Features, Ranking, Setup
from ...learner.percepts import Sighting
from ...learner.vector_index import VectorIndex

SIDE = 224
MEAN, SPREAD = np.array([0.485, 0.456, 0.406], np.float32), np.array([0.229, 0.224, 0.225], np.float32)


class Peer(Engine):
    """Is given our segmenter's crop, made square. Its confidence is a cosine, so it has no "I don't know"."""

    version = "peer"
    width: int
    mean, spread = MEAN, SPREAD

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._vectors = VectorIndex(self.width)

    def describe(self, percept: Sighting) -> Features:
        import torch

        height, width = percept.mask.shape
        down, across = max(0, width - height), max(0, height - width)
        borders = down // 2, down - down // 2, across // 2, across - across // 2
        square = cv2.copyMakeBorder(percept.picture, *borders, cv2.BORDER_REPLICATE)
        pixels = cv2.resize(
            square, (SIDE, SIDE), interpolation=cv2.INTER_AREA if len(square) > SIDE else cv2.INTER_CUBIC
        )
        with torch.inference_mode():
            batch = torch.from_numpy((pixels[..., ::-1] / np.float32(255) - self.mean) / self.spread).permute(2, 0, 1)[
                None
            ]
            vector = self._embed(batch)[0].numpy()
        return vector / np.linalg.norm(vector)

    def learn(self, lesson: int, word: int, features: Features) -> None:
        self._vectors.add(lesson, word, features)

    def forget(self, lesson: int) -> None:
        self._vectors.drop(lesson)

    def rank(self, features: Features) -> Ranking:
        return Ranking.of(self._vectors.index[0], self._vectors.best(self._vectors.products(features)), known=True)

    def _embed(self, batch: Any) -> Any:
        raise NotImplementedError


class MobileNet(Peer):
    width = 1280

    def _embed(self, batch: Any) -> Any:
        return _mobilenet()(batch)


class Dino(Peer):
    width = 384
    _means: tuple[int, Features] = (0, np.zeros(0))

    def rank(self, features: Features) -> Ranking:
        taught = self._vectors
        if self._means[0] != (state := hash(tuple(taught.word_of))):
            sums = np.array([taught.vectors(taught.rows(taught.lessons[word])).sum(axis=0) for word in taught.index[0]])
            self._means = state, sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return Ranking.of(taught.index[0], self._means[1] @ features, known=True)

    def _embed(self, batch: Any) -> Any:
        return _dino()(batch).pooler_output


class Siglip(Dino):
    width = 768
    mean = spread = np.full(3, 0.5, np.float32)

    def _embed(self, batch: Any) -> Any:
        return _siglip()(batch).pooler_output


PEERS: dict[str, type[Peer]] = {
    "DINOv2-small, class means": Dino,
    "SigLIP-base, class means": Siglip,
    "MobileNetV2, nearest neighbour": MobileNet,
}


@cache
def _siglip() -> Any:
    from transformers import SiglipVisionModel

    return SiglipVisionModel.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision).eval()


@cache
def _dino() -> Any:
    from transformers import AutoModel

    return AutoModel.from_pretrained(DINOV2.repository, revision=DINOV2.revision).eval()


@cache
def _mobilenet() -> Any:
    import timm

    return timm.create_model("hf_hub:timm/mobilenetv2_100.ra_in1k", pretrained=True, num_classes=0).eval()
