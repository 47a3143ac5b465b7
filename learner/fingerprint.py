"""Keys for the cache of features that nobody has to remember to change.

A key holds the weights beside the class, and the features of fixed percepts. Those depend on every encoder, setting and
line of code that shapes features, and on nothing else.
"""

import hashlib
import inspect
from pathlib import Path
from typing import Any

import numpy as np

from .memory import Features, Memory
from .percepts import RATE, Sighting, Sound


def fingerprint(memory: Memory[Any], *features: Features) -> str:
    digest = hashlib.sha256()
    for weights in sorted(Path(inspect.getfile(type(memory))).parent.glob("*.safetensors")):
        digest.update(weights.read_bytes())
    for array in features:
        digest.update(f"{array.shape} {array.dtype}".encode() + array.tobytes())
    return f"{memory.version}+{digest.hexdigest()[:16]}"


def probe_sighting() -> Sighting:
    """A tilted, patterned, notched oval with a hole, so that no step of looking finds nothing to do."""
    y, x = np.mgrid[:360, :480]
    along, across = 4 * (x - 240) + 2 * (y - 180), 4 * (y - 180) - 2 * (x - 240)
    mask = (along**2 + 3 * across**2 < 800**2) & ((x - 300) ** 2 + (y - 200) ** 2 > 30**2) & ((x > 170) | (y > 150))
    pattern = np.dstack([x * y // 97, 3 * x - y, (x // 24 + y // 40) * 53]) % 256
    return Sighting.cut(np.where(mask[..., None], pattern, 200 + y[..., None] // 12).astype(np.uint8), mask)


def probe_sound() -> Sound:
    """Half a second of a buzz whose pitch falls, in 16-bit samples as a recording is."""
    time = np.linspace(0, 1, RATE // 2)
    phase = np.cumsum(150 - 50 * time) / RATE
    return (np.rint(8000 * (phase % 1 - 0.5) * time * (1 - time) * 4) / 2**15).astype(np.float32)
