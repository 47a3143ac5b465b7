"""Downloads the pretrained weights and builds the encoders from them. Nothing else in showtell uses the network."""

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from ..learner.encoders.catalogue import ENCODERS
from ..learner.encoders.models import Encoder, Models, open_graph
from ..learner.errors import Refused

LEAST_AGREEMENT = 0.8  # mean cosine between the int8 graph's outputs and the float one's


def fetch_models(folder: Path | None = None) -> list[str]:
    """Build every encoder that is missing or damaged in the folder, and return their names."""
    models = Models(folder)
    wanted = [encoder for encoder in ENCODERS if not _is_sound(models, encoder)]
    for encoder in wanted:
        try:
            models.folder.mkdir(parents=True, exist_ok=True)  # before the download, so that a bad folder fails at once
            models.write(encoder, build(encoder, _download(encoder)))
        except OSError as error:
            cure = "choose another with --folder, or free some space"
            raise Refused("bad_folder", f"cannot write to {models.folder}: {error.strerror}; {cure}") from error
    return [encoder.name for encoder in wanted]


def build(encoder: Encoder, checkpoint: Path) -> bytes:
    """The int8 graph where this processor computes it well, else the slower float one."""
    _tell(f"Building {encoder.name}")
    weights = _Weights(checkpoint)
    exact = _probed(encoder, encoder.build(weights, False))  # the graph is not kept, for a robot's memory is small
    fast = encoder.build(weights, True)
    if (found := agreement(exact, _probed(encoder, fast))) >= LEAST_AGREEMENT:
        return fast
    _tell(f"int8 is inexact on this processor (agreement {found:.2f}), so {encoder.name} stays in float and is slower")
    return encoder.build(weights, False)


def agreement(first: Sequence[Any], second: Sequence[Any]) -> float:
    """The mean cosine between two graphs' output vectors, for the output that fares worst."""
    cosines = [
        np.mean(np.vecdot(a, b) / (np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1)))
        for a, b in zip(first, second, strict=True)
    ]
    return float(np.min(cosines))


def _probed(encoder: Encoder, graph: bytes) -> Sequence[Any]:
    return open_graph(graph, threads=1).run(None, encoder.probe())


class _Weights(Mapping[str, NDArray[Any]]):
    """Reads each tensor when it is asked for, since most of a checkpoint may be a decoder that we do not use."""

    def __init__(self, checkpoint: Path) -> None:
        self._file = safe_open(checkpoint, framework="numpy")

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._file.keys():  # noqa: SIM118
            raise KeyError(name)
        return self._file.get_tensor(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._file.keys())

    def __len__(self) -> int:
        return len(self._file.keys())


def _is_sound(models: Models, encoder: Encoder) -> bool:
    try:
        models.checked(encoder)
    except Refused:
        return False
    return True


def _download(encoder: Encoder) -> Path:
    """The checkpoint in Hugging Face's cache. A damaged copy there is fetched again."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(encoder.repository, "model.safetensors")
    if isinstance(cached, str) and _sha256(cached) == encoder.sha256:
        return Path(cached)
    _tell(f"Downloading {encoder.repository}")
    try:
        path = hf_hub_download(encoder.repository, "model.safetensors", force_download=isinstance(cached, str))
    except Exception as error:  # the hub raises its HTTP library's errors too, and that library differs by version
        cure = "check the network, or run `showtell models` on another computer and copy its folder here"
        raise Refused("no_download", f"cannot download {encoder.repository}: {error}; {cure}") from error
    if _sha256(path) != encoder.sha256:
        cure = "try again, and check any proxy or HF_ENDPOINT"
        raise Refused("bad_download", f"{encoder.repository} arrived with the wrong checksum; {cure}")
    return Path(path)


def _sha256(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
