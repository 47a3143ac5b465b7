"""The fitted weights that ship with showtell."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file


@cache
def load_weights(path: Path) -> Mapping[str, NDArray[np.float32]]:
    """Read once and shared, so not to be changed."""
    return {name: array.astype(np.float32) for name, array in load_file(path).items()}
