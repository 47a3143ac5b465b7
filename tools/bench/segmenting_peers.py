"""What an engineer would write for a room: SAM 2.1-tiny at 512 pixels on torch, and DINOv2-small on each piece."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from ...learner.memory import Features
from ...learner.percepts import Box, Mask, Picture, Point, Sighting
from ...learner.vision.shapes import box_overlaps, corners
from .picture_peers import MEAN, SPREAD, Dino

SAM, REVISION = "facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5"
SIDE = 512
GRID = 16  # clicks along each side, to segment everything
LEAST_IOU, LEAST_STABILITY, SAME_BOX = 0.7, 0.85, 0.7  # which of those masks are kept


def sam_mask(frame: Picture, point: Point | None = None, box: Box | None = None) -> Mask:
    """Its top-scored mask for a click or a box."""
    import torch

    scale = SIDE / np.array(frame.shape[1::-1])
    if box is None:
        prompt = {"input_points": torch.tensor(point * scale).float()[None, None, None]}
    else:
        prompt = {"input_boxes": torch.tensor(corners(box) * np.tile(scale, 2)).float()[None, None]}
    with torch.inference_mode():
        said = _sam()(_pixels(frame), **prompt)
    return _full_size(said.pred_masks[0, 0, said.iou_scores.argmax()].numpy(), frame)


def everything(dino: Dino, frame: Picture) -> list[tuple[Box, Features]]:
    """Every piece with its embedding, after CNOS (Nguyen et al. 2023)."""
    import torch

    along = (torch.arange(GRID) + 0.5) * SIDE / GRID
    scored: list[tuple[float, np.ndarray]] = []
    with torch.inference_mode():
        encoded = _sam().get_image_embeddings(_pixels(frame))
        for points in torch.cartesian_prod(along, along).split(32):
            said = _sam()(image_embeddings=encoded, input_points=points[None, :, None])
            odds, scores = said.pred_masks.flatten(0, 2), said.iou_scores.flatten()
            stable = (odds > 1).sum((1, 2)) > LEAST_STABILITY * (odds > -1).sum((1, 2))
            good = stable & (scores > LEAST_IOU) & ((odds > 0).sum((1, 2)) > 16)
            scored += zip(scores[good].tolist(), odds[good].numpy(), strict=True)
    boxes, pieces = [np.zeros(4, np.float32)], []
    for _, own in sorted(scored, key=lambda each: -each[0]):
        box = corners(cv2.boundingRect((own > 0).view(np.uint8)))
        if box_overlaps(box[None], np.array(boxes)).max() < SAME_BOX:
            boxes.append(box)
            mask = _full_size(own, frame)
            pieces.append((cv2.boundingRect(mask.view(np.uint8)), embedded(dino, frame, mask)))
    return pieces


def embedded(dino: Dino, frame: Picture, mask: Mask) -> Features:
    return dino.describe(Sighting.cut(frame * mask[..., None], mask))


def _full_size(odds: np.ndarray, frame: Picture) -> Mask:
    return cv2.resize(odds, frame.shape[1::-1]) > 0


def _pixels(frame: Picture) -> Any:
    import torch

    pixels = cv2.resize(frame, (SIDE, SIDE), interpolation=cv2.INTER_AREA)[..., ::-1] / np.float32(255)
    return torch.from_numpy((pixels - MEAN) / SPREAD).permute(2, 0, 1)[None]


@cache
def _sam() -> Any:
    from transformers import Sam2Config, Sam2Model

    config: Any = Sam2Config.from_pretrained(SAM, revision=REVISION)
    config.prompt_encoder_config.image_size = SIDE
    config.vision_config.backbone_feature_sizes = [[SIDE // stride] * 2 for stride in (4, 8, 16)]
    return Sam2Model.from_pretrained(SAM, revision=REVISION, config=config).eval()
