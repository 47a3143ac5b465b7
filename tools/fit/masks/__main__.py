"""Samples that are already in WORK are used again."""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from ....learner.encoders.models import Models
from .export import export
from .network import Head, MaskDecoder
from .samples import scale_of, write_samples
from .stock import Stock
from .training import train

FILES = 28
STEPS = 9000


def main(data: Path, work: Path) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    paths = [work / f"samples-{number}.npz" for number in range(FILES)]
    if missing := [(seed, path) for seed, path in enumerate(paths, 1) if not path.exists()]:
        stock, models = Stock(data), Models()
        np.save(work / "scale.npy", scale := scale_of(stock, models))
        for seed, path in tqdm(missing, "samples"):
            write_samples(path, seed, stock, models, scale)
    scale = np.load(work / "scale.npy")
    head, decoder = Head(scale.shape[1]), MaskDecoder()
    files = [dict(np.load(path)) for path in paths]
    train(head, decoder, files, STEPS, lambda: torch.save([head.state_dict(), decoder.state_dict()], work / "head.pt"))
    export(head, decoder, scale)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
