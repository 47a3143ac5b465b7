"""The fitted weights and thresholds that ship with showtell."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

THRESHOLDS = Path(__file__).with_name("thresholds.json")


@cache
def load_weights(path: Path) -> Mapping[str, NDArray[np.float32]]:
    """Read once and shared, so not to be changed."""
    return {name: array.astype(np.float32) for name, array in load_file(path).items()}


@cache
def thresholds(part: str) -> Mapping[str, Any]:
    """The fitted numbers that decide an answer. Each part is written by the script of that name in `tools/fit`."""
    return json.loads(THRESHOLDS.read_text())[part]
