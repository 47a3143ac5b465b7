"""What the mask head is scored on, and the loop that fits it."""

from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import trange

from ...bench.labelled import IGNORED, TABLE
from .muon import Muon
from .network import CELLS, Head, MaskDecoder, box_overlap
from .samples import FINE, STEPS
from .stock import CLUTTER, PERSON

BATCH = {"whole": (2, 28), "close": (6, 14)}  # shots, and masks drawn in each
LEAST_COVER = 0.12  # of a patch, for it to speak for a thing
DOUBT = 0.12  # what a patch of unlabelled clutter counts for, as no thing
RATE, DROPOUT = 6e-3, 0.1


def targets(rng: Generator, labels: np.ndarray, masks: int) -> list[np.ndarray]:
    """For each patch: its thing (0 if none), that thing's box, and its weights. Then the patches whose masks count."""
    rows, columns = (side // FINE for side in labels.shape)

    def cover(label: int) -> np.ndarray:
        return cv2.resize((labels == label).astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA).ravel()

    owner, most = np.zeros(rows * columns, np.uint8), np.full(rows * columns, LEAST_COVER, np.float32)
    boxes = np.zeros((256, 4), np.float32)
    for label in np.flatnonzero(np.bincount(labels.ravel()) > 14).tolist():
        if TABLE < label < CLUTTER:
            x, y, width, height = cv2.boundingRect((labels == label).view(np.uint8))
            boxes[label] = np.array([x, y, x + width, y + height]) / FINE
            share = cover(label)
            owner[share > most], most = label, np.maximum(most, share)
    counted = np.where(owner > 0, 1, cover(TABLE) + DOUBT * cover(CLUTTER))
    weight = (owner > 0) * most / np.bincount(owner, most, 256)[owner] ** 0.65  # small things count nearly as much
    chosen = rng.choice(len(owner), masks, p=weight / weight.sum()) if weight.any() else np.zeros(masks, int)
    return [owner, boxes[owner], counted.astype(np.float32), weight.astype(np.float32), chosen]


def drawn_batch(rng: Generator, files: Sequence[Mapping[str, np.ndarray]], kind: str) -> list[Tensor]:
    """Shots, their targets, the features that dropout keeps, and the noise on the boxes that are told."""
    count, masks = BATCH[kind]
    shots = [(file := files[int(rng.integers(len(files)))], rng.integers(len(file[f"{kind} labels"])))
             for _ in range(count)]  # fmt: skip
    parts = [[file[f"{kind} {part}"][i] for file, i in shots] for part in ("features", "picture", "labels")]
    wanted = zip(*(targets(rng, labels, masks) for labels in parts[2]), strict=True)
    batch = [torch.from_numpy(np.array(part)) for part in (*parts, *wanted)]
    return [*batch, torch.rand(count, 1, 1, batch[0].shape[-1]) > DROPOUT, torch.randn(count, masks, 4)]


def loss(head: Head, decoder: MaskDecoder, batch: Sequence[Tensor]) -> Tensor:
    """Its terms, and last the mean overlap of the masks."""
    features, picture, labels, owner, true_boxes, counted, weight, chosen, kept, noise = batch
    odds, boxes, kernels, cells = head(features * (kept / ((1 - DROPOUT) * STEPS)), picture.float())
    odds, flat_boxes, on = odds.flatten(1, 2), boxes.flatten(1, 2), (owner > 0).float()
    thing = F.binary_cross_entropy_with_logits(odds[..., 0], on, counted)
    person = F.binary_cross_entropy_with_logits(odds[..., 1], (owner >= PERSON).float(), on)
    size = (true_boxes[..., 2:] - true_boxes[..., :2] + 1).repeat(1, 1, 2)
    astray = 1 - box_overlap(flat_boxes, true_boxes) + ((flat_boxes - true_boxes).abs() / size).clamp(max=2).mean(-1)
    box = (astray * weight).sum() / (weight.sum() + 1e-3)

    each = torch.arange(len(chosen))[:, None], chosen
    given = torch.arange(chosen.shape[1]) % 4 == 0  # these are told their box, roughly, as by a person
    told = true_boxes[each] + 0.04 * size[each] * noise
    asked = torch.where(given[:, None], told, flat_boxes[each].detach())
    drawn = decoder(kernels.flatten(1, 2)[each], asked, boxes.detach(), cells)
    step = FINE // CELLS
    parts = [labels[:, None, y::step, x::step].contiguous() for y in range(step) for x in range(step)]
    truth: Any = sum((part == owner[each][..., None, None]).view(torch.uint8) for part in parts) / step**2
    known: Any = sum((part != IGNORED).view(torch.uint8) for part in parts) / step**2
    chance, area = drawn.sigmoid() * known, truth.sum((2, 3))
    shared = (chance * truth).sum((2, 3))
    soft = (shared + 1) / (chance.sum((2, 3)) + area - shared + 1)
    entropy = F.binary_cross_entropy_with_logits(drawn, truth, known, reduction="none").sum((2, 3))
    with torch.no_grad():
        hard = (drawn > 0) * known
        shared = (hard * truth).sum((2, 3))
        overlap = shared / (hard.sum((2, 3)) + area - shared + 1e-3)
    real = on[each] / (on[each].sum() + 1e-3)
    mask = ((1 - soft + entropy / (2 * area + 0.08 * cells[0, 0].numel())) * real).sum()
    quality = F.binary_cross_entropy_with_logits(odds[each][..., 2], overlap, real * ~given, reduction="sum")
    return torch.stack([2 * thing, 2 * person, box, 1.5 * mask, 1.5 * quality, (overlap * real).sum()])


def train(
    head: Head, decoder: MaskDecoder, files: Sequence[Mapping[str, np.ndarray]], steps: int, checkpoint: Path
) -> None:
    """It carries on from the `checkpoint`, if there is one."""
    weights = list(nn.ModuleList([head, decoder]).parameters())
    optimisers = [
        Muon([w for w in weights if w.ndim == 2], RATE),
        torch.optim.AdamW([w for w in weights if w.ndim != 2], 2e-3, (0.9, 0.98), weight_decay=0),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 60, 1, 1.4 * (1.003 - step / steps)))
        for each in optimisers
    ]
    kept: list[Any] = [head, decoder, *optimisers, *schedules]
    for part, state in zip(kept, torch.load(checkpoint) if checkpoint.exists() else (), strict=False):
        part.load_state_dict(state)

    def slopes(batch: Sequence[Tensor]) -> tuple[Tensor, tuple[Tensor, ...]]:
        terms = loss(head, decoder, batch)
        return terms.detach(), torch.autograd.grad(terms[:-1].sum(), weights)

    torch.set_num_threads(1)  # the tensors are small, so a thread for each batch gains more than torch's own do
    threads, recent = ThreadPoolExecutor(len(BATCH)), deque[Tensor](maxlen=100)
    for step in (progress := trange(schedules[0].last_epoch, steps, mininterval=30)):
        rng = np.random.default_rng(step)
        torch.manual_seed(step)
        terms, gradients = zip(*threads.map(slopes, (drawn_batch(rng, files, kind) for kind in BATCH)), strict=True)
        for weight, *parts in zip(weights, *gradients, strict=True):
            weight.grad = sum(parts)
        nn.utils.clip_grad_norm_(weights, 5)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        recent.append(torch.stack(terms))
        progress.set_postfix(dict(zip(BATCH, np.mean(recent, axis=0).round(2), strict=True)), refresh=False)
        if (step + 1) % 100 == 0:
            torch.save([part.state_dict() for part in kept], unfinished := checkpoint.with_suffix(".unfinished"))
            unfinished.rename(checkpoint)
