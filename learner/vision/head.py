"""The mask head: a small fitted network on DINOv2's patch features, in which each patch proposes a thing."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..encoders.dinov2 import PATCH, WIDTH, patch_features
from ..encoders.models import Models, open_graph
from ..percepts import Array, Picture

HEAD, DECODER = (Path(__file__).with_name(f"mask_{part}.onnx") for part in ("head", "decoder"))
FINE = 8  # pixels along a patch's side, in the picture that the head is given
CELLS = 4  # cells of a mask along a patch's side


@cache
def network(path: Path, threads: int) -> Any:
    return open_graph(path, threads)


class Window(NamedTuple):
    """A part of a frame, and the patches that it is divided into. It may stick out of the frame."""

    left: int
    top: int
    width: int
    height: int
    columns: int
    rows: int

    @classmethod
    def whole(cls, frame: Picture, patches: int) -> Window:
        height, width = frame.shape[:2]
        columns = int(np.clip(round(np.sqrt(patches * width / height)), 4, patches // 4))
        return cls(0, 0, width, height, columns, round(patches / columns))

    @classmethod
    def about(cls, box: Array, zoom: float, patches: int) -> Window:
        """A square about a box, given as left, top, right and bottom."""
        side = round(max(32, zoom * (box[2:] - box[:2]).max()))
        left, top = ((box[:2] + box[2:] - side) / 2).round().astype(int).tolist()
        return cls(left, top, side, side, patches, patches)

    def part(self, box: Array) -> Window:
        """The window on a box, with patches of about the same size as here."""
        left, top, right, bottom = box.round().astype(int).tolist()
        columns, rows = np.maximum(((box[2:] - box[:2]) / self.step[:2]).round(), 4).astype(int).tolist()
        return Window(left, top, right - left, bottom - top, columns, rows)

    @property
    def box(self) -> Array:
        return self.corner + np.array([0, 0, self.width, self.height])

    @property
    def step(self) -> Array:
        """The frame's pixels for each patch, across and down, twice over to suit a box."""
        return np.array([self.width / self.columns, self.height / self.rows] * 2, np.float32)

    @property
    def corner(self) -> Array:
        return np.array([self.left, self.top] * 2, np.float32)

    @property
    def middles(self) -> Array:
        """Of its patches, row by row, in the frame."""
        return (np.mgrid[: self.rows, : self.columns].reshape(2, -1).T[:, ::-1] + 0.5) * self.step[:2] + self.corner[:2]

    @property
    def cell_middles(self) -> Array:
        """Rows x columns of cells x (x, y), in the frame."""
        cells = np.mgrid[: CELLS * self.rows, : CELLS * self.columns][::-1].transpose(1, 2, 0)
        return (cells + 0.5) * self.step[:2] / CELLS + self.corner[:2]

    def of(self, frame: Picture, side: int) -> Picture:
        """Its part of the frame, with `side` pixels for each patch. The frame's rim runs on past its edge."""
        (height, width), (left, top, across, down) = frame.shape[:2], self[:4]
        part = frame[max(top, 0) : top + down, max(left, 0) : left + across]
        beyond = (max(0, length) for length in (-top, top + down - height, -left, left + across - width))
        part = cv2.copyMakeBorder(part, *beyond, cv2.BORDER_REPLICATE)
        size = self.columns * side, self.rows * side
        return cv2.resize(part, size, interpolation=cv2.INTER_AREA if across > size[0] else cv2.INTER_LINEAR)


@dataclass(frozen=True, eq=False)
class Prediction:
    """What the head says of each patch of a window, row by row."""

    window: Window
    tokens: Array  # the encoder's last
    thing: Array  # the chance that the patch is on a thing
    person: Array  # and that this is a person or a hand
    quality: Array  # the overlap that its mask is expected to have with that thing
    boxes: Array  # of its thing: left, top, right and bottom in the frame's pixels
    kernels: Array
    cells: Array

    @classmethod
    def of(cls, models: Models, frame: Picture, window: Window) -> Prediction:
        picture = window.of(frame, PATCH)
        features = patch_features(models, picture)
        small = cv2.resize(picture, (window.columns * FINE, window.rows * FINE), interpolation=cv2.INTER_AREA)
        given = {"features": features[None], "picture": small[None].astype(np.float32)}
        *said, cells = network(HEAD, models.threads).run(None, given)
        chances, boxes, kernels = (each.reshape(window.rows * window.columns, -1) for each in said)
        tokens = features[..., -WIDTH:].reshape(-1, WIDTH)
        thing, person, quality = chances.T
        return cls(window, tokens, thing, person, quality, boxes * window.step + window.corner, kernels, cells)

    def draw(self, kernels: Array, boxes: Array) -> Array:
        """For each kernel and its box, the log odds that each cell of the window is part of that thing."""
        window = self.window
        wanted, own = ((each - window.corner) / window.step for each in (boxes, self.boxes))
        given = {"kernels": kernels, "wanted": wanted, "boxes": own.reshape(window.rows, window.columns, 4)}
        given = {name: array[None].astype(np.float32) for name, array in given.items()}
        return network(DECODER, 1).run(None, {**given, "cells": self.cells})[0][0]
