"""A run that was stopped carries on from the samples and the checkpoint in WORK."""

import os
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm.contrib.concurrent import process_map

from .export import export
from .network import Head, MaskDecoder
from .samples import scale_of, write_samples
from .stock import Stock
from .training import train

FILES = 28
STEPS = 6000


def main(data: Path, work: Path) -> None:
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    paths = [work / f"samples-{number}.npz" for number in range(FILES)]
    if missing := {seed: path for seed, path in enumerate(paths, 1) if not path.exists()}:
        stock = Stock(data)
        np.save(work / "scale.npy", scale := scale_of(stock))
        process_map(partial(write_samples, stock, scale), missing, missing.values(), max_workers=os.process_cpu_count())
    scale = np.load(work / "scale.npy")
    head, decoder = Head(scale.shape[1]), MaskDecoder()
    files = [dict(np.load(path)) for path in paths]
    train(head, decoder, files, STEPS, work / "checkpoint.pt")
    export(head, decoder, scale)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
