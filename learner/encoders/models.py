"""The folder of built encoders, and running them."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ..errors import Refused

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import, and reports home without it

import onnxruntime

SYSTEM_FOLDER = Path("/opt/showtell/models")


@dataclass(frozen=True)
class Encoder:
    """Where an encoder's weights come from, and how they become a graph."""

    name: str  # of the built file: change it whenever `build` changes
    repository: str  # on Hugging Face
    revision: str  # its commit
    tensors: tuple[str, ...]  # how the names begin of those in its model.safetensors that `build` uses
    sha256: str  # over those tensors; a download that does not match says what it found
    build: Callable[[Mapping[str, NDArray[Any]], bool], bytes]  # weights, int8 -> ONNX
    probe: Callable[[], dict[str, NDArray[Any]]]  # an input on which the int8 graph must agree with the float one
    files: tuple[tuple[str, str], ...] = ()  # name and sha256 of small files that `build` finds among the weights


def default_folder() -> Path:
    """`$SHOWTELL_MODELS`, else the installed service's folder where there is one, else the user's cache."""
    if chosen := os.environ.get("SHOWTELL_MODELS"):
        return Path(chosen)
    if SYSTEM_FOLDER.is_dir():
        return SYSTEM_FOLDER
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "showtell" / "models"


def open_graph(graph: bytes | Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # each graph's would keep the most that it has ever needed: 70 MB in all
    # Two encoders take turns, and one's spinning threads would starve the other's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def run_once(build: Callable[[], bytes], inputs: Mapping[str, NDArray[Any]]) -> list[Any]:
    """Build a graph and run it in the least memory. Loaded from bytes, it would be held three times over."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level, options.enable_cpu_mem_arena = 1, 3, False
    options.add_session_config_entry("session.disable_prepacking", "1")
    with tempfile.NamedTemporaryFile(dir="/var/tmp" if os.access("/var/tmp", os.W_OK) else None) as file:
        file.write(build())  # /tmp may be memory
        file.flush()
        session = onnxruntime.InferenceSession(file.name, options, providers=["CPUExecutionProvider"])
    return session.run(None, inputs)


class Models:
    """Loads each encoder once, on first use, after checking its file."""

    def __init__(self, folder: Path | None = None, threads: int = 1, beat: Callable[[], None] = lambda: None) -> None:
        """`beat` is called before each pass through an encoder, as a sign of progress."""
        self._beat = beat
        self.folder = folder or default_folder()
        self.threads = threads
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def unwatched(self) -> Models:
        """The same sessions, for a thread whose progress says nothing of the one that `beat` speaks for."""
        other = Models(self.folder, self.threads)
        other._sessions = self._sessions
        return other

    def session(self, encoder: Encoder) -> onnxruntime.InferenceSession:
        self._beat()
        if encoder.name not in self._sessions:
            self._sessions[encoder.name] = open_graph(self.checked(encoder), self.threads)
        return self._sessions[encoder.name]

    def checked(self, encoder: Encoder) -> Path:
        """The built graph's file, if it matches the checksum beside it. A session made from bytes would keep them."""
        path = self.folder / f"{encoder.name}.onnx"
        cure = f"run `showtell models --folder {self.folder}`"
        try:
            with path.open("rb") as file:
                found, expected = hashlib.file_digest(file, "sha256"), path.with_suffix(".sha256").read_bytes()[:64]
        except OSError as error:
            raise Refused("no_models", f"cannot read the model {error.filename}: {error.strerror}; {cure}") from error
        if found.hexdigest().encode() != expected:
            raise Refused("no_models", f"the model {path} is damaged; {cure}")
        return path

    def write(self, encoder: Encoder, graph: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{encoder.name}.onnx"
        path.write_bytes(graph)
        path.with_suffix(".sha256").write_text(f"{hashlib.sha256(graph).hexdigest()}  {path.name}\n")
