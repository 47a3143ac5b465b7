"""Fetches the tensors that an encoder uses, and no others, from its safetensors file on Hugging Face.

Such a file is 8 bytes that give its header's length, a JSON header with each tensor's place, and then the tensors.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ..learner.encoders.models import Encoder
from ..learner.errors import Refused

FILE = "model.safetensors"
PIECE_BYTES = 16 * 2**20  # what one request asks for, and so the most that a dropped connection loses
MOST_HEADER_BYTES = 2**22
_TYPES = {"F32": "<f4", "F16": "<f2"}

type Read = Callable[[int, int], bytes]  # the file's bytes from a start up to an end


class Tensor(NamedTuple):
    start: int
    end: int
    dtype: str
    shape: list[int]


class Weights(Mapping[str, NDArray[Any]]):
    """Keeps the tensors whose names have these prefixes in a scratch file, and reads each when it is asked for."""

    def __init__(self, read: Read, prefixes: tuple[str, ...], scratch: IO[bytes]) -> None:
        self._file = scratch
        self._tensors = {name: tensor for name, tensor in _header(read).items() if name.startswith(prefixes)}
        size = sum(tensor.end - tensor.start for tensor in self._tensors.values())
        with tqdm(total=size, unit="B", unit_scale=True, disable=None, leave=False) as progress:
            for start, end in _spans(sorted(self._tensors.values())):
                scratch.seek(start)  # the gaps take no room
                for at in range(start, end, PIECE_BYTES):
                    progress.update(scratch.write(read(at, min(end, at + PIECE_BYTES))))

    def __getitem__(self, name: str) -> NDArray[Any]:
        tensor = self._tensors[name]
        values = np.frombuffer(self._bytes(tensor), _TYPES[tensor.dtype])
        return values.reshape(tensor.shape).astype(np.float32, copy=False)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)

    def sha256(self) -> str:
        """Over each tensor's name, type, shape and bytes, in the order of their names."""
        digest = hashlib.sha256()
        for name, tensor in sorted(self._tensors.items()):
            digest.update(json.dumps([name, tensor.dtype, tensor.shape]).encode())
            digest.update(self._bytes(tensor))
        return digest.hexdigest()

    def _bytes(self, tensor: Tensor) -> bytes:
        self._file.seek(tensor.start)
        return self._file.read(tensor.end - tensor.start)


def fetch_weights(encoder: Encoder, scratch: IO[bytes]) -> Weights:
    """From Hugging Face's cache if a sound copy of the whole file is there, else from the hub."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read on import
    from huggingface_hub import hf_hub_url, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(encoder.repository, FILE, revision=encoder.revision), str):
        with open(cached, "rb") as file:  # noqa: PTH123
            try:
                return _verified(encoder, lambda start, end: os.pread(file.fileno(), end - start, start), scratch)
            except Refused:
                pass
    return download_weights(encoder, hf_hub_url(encoder.repository, FILE, revision=encoder.revision), scratch)


def fetch_files(encoder: Encoder) -> dict[str, NDArray[Any]]:
    """The bytes of the small files that go with the weights."""
    from huggingface_hub import hf_hub_download

    found = {}
    for name, sha256 in encoder.files:
        try:
            found[name] = np.fromfile(hf_hub_download(encoder.repository, name, revision=encoder.revision), np.uint8)
        except Exception as error:
            raise _no_download(encoder, error) from error
        if hashlib.sha256(found[name].tobytes()).hexdigest() != sha256:
            raise _bad_download(encoder, f"a damaged {name}")
    return found


def download_weights(encoder: Encoder, url: str, scratch: IO[bytes]) -> Weights:
    from huggingface_hub import constants, utils

    def read(start: int, end: int) -> bytes:
        headers = {**utils.build_hf_headers(), "Range": f"bytes={start}-{end - 1}"}
        request: dict[str, Any] = {"headers": headers, "timeout": constants.HF_HUB_DOWNLOAD_TIMEOUT}
        try:
            if start == 0:  # as a stream, which can be dropped if it turns out to be the whole file
                with utils.http_stream_backoff("GET", url, max_retries=1, **request) as reply:
                    piece = reply.read() if reply.raise_for_status().status_code == 206 else None
            else:
                piece = utils.http_backoff("GET", url, **request).raise_for_status().content
        except Exception as error:  # the hub raises its HTTP library's errors, and that library differs by version
            raise _no_download(encoder, error) from error
        if piece is None:
            cure = f"first run `hf download {encoder.repository} {FILE} --revision {encoder.revision}`"
            raise Refused("no_download", f"the server of {encoder.repository} sends only whole files; {cure}")
        return piece

    return _verified(encoder, read, scratch)


def _verified(encoder: Encoder, read: Read, scratch: IO[bytes]) -> Weights:
    try:
        weights = Weights(read, encoder.tensors, scratch)
        problem = None if (found := weights.sha256()) == encoder.sha256 else f"the wrong checksum, {found}"
    except ValueError, KeyError, TypeError, AttributeError:
        problem = "a damaged header"
    if problem:
        raise _bad_download(encoder, problem)
    return weights


def _no_download(encoder: Encoder, error: Exception) -> Refused:
    cure = "check the network, or run `showtell models` on another computer and copy its folder here"
    cause = str(error).partition("\n")[0]
    return Refused("no_download", f"cannot download {encoder.repository}: {cause}; {cure}")


def _bad_download(encoder: Encoder, problem: str) -> Refused:
    cure = "try again, and check any proxy or HF_ENDPOINT"
    return Refused("bad_download", f"{encoder.repository} arrived with {problem}; {cure}")


def _header(read: Read) -> dict[str, Tensor]:
    first = 8 + int.from_bytes(read(0, 8), "little")
    if not 8 < first < MOST_HEADER_BYTES:
        raise ValueError
    return {
        name: Tensor(first + entry["data_offsets"][0], first + entry["data_offsets"][1], entry["dtype"], entry["shape"])
        for name, entry in json.loads(read(8, first)).items()
        if name != "__metadata__"
    }


def _spans(tensors: list[Tensor]) -> list[list[int]]:
    """Neighbours joined, so that there are few requests."""
    spans: list[list[int]] = []
    for tensor in tensors:
        if spans and spans[-1][1] == tensor.start:
            spans[-1][1] = tensor.end
        else:
            spans.append([tensor.start, tensor.end])
    return spans
