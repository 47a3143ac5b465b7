"""A small U-shaped network, written once and run either by JAX, to fit it, or into an ONNX graph."""

from typing import Any, Protocol

import jax
import jax.numpy as jnp
import numpy as np

from ....learner.encoders.transformer import Graph
from ....learner.vision.clicks import CHANNELS, SIDE

Weights = dict[str, Any]


class Parts(Protocol):
    def conv(self, name: str, x: Any, width: int, size: int = 3, stride: int = 1, last: bool = False) -> Any: ...

    def add(self, x: Any, y: Any) -> Any: ...

    def doubled(self, x: Any) -> Any: ...


def network(parts: Parts, x: Any) -> Any:
    """Four log odds for each square of two by two pixels."""
    skips = [x := parts.conv("in", x, 20, stride=2)]
    for level, (width, depth) in enumerate(((32, 1), (64, 1), (96, 3))):
        x = parts.conv(f"down{level}", x, width, stride=2)
        for index in range(depth):
            x = parts.add(x, parts.conv(f"down{level}.{index}", x, width))
        skips.append(x)
    for level, (width, after) in enumerate(((64, 64), (32, 32), (20, 12))):
        x = parts.add(parts.doubled(parts.conv(f"narrow{level}", x, width, size=1)), skips[2 - level])
        x = parts.conv(f"up{level}", x, after)
    return parts.conv("out", x, 4, size=1, last=True)


class Fitted:
    """Normalises by the batch, and notes each layer's moments. It makes any weights that are missing."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.moments: Weights = {}

    def __call__(self, layers: Any) -> Any:
        odds = network(self, layers).reshape(-1, SIDE // 2, SIDE // 2, 2, 2)
        return odds.transpose(0, 1, 3, 2, 4).reshape(-1, SIDE, SIDE)

    def conv(self, name: str, x: Any, width: int, size: int = 3, stride: int = 1, last: bool = False) -> Any:
        if name not in self.weights:
            shape = (size, size, x.shape[-1], width)
            kernel = np.random.default_rng(len(self.weights)).normal(0, np.prod(shape[:3]) ** -0.5, shape)
            self.weights[name] = jnp.asarray(kernel), jnp.ones(width), jnp.zeros(width)
        kernel, gain, bias = self.weights[name]
        padding = [(size // 2,) * 2] * 2
        x = jax.lax.conv_general_dilated(x, kernel, (stride,) * 2, padding, dimension_numbers=("NHWC", "HWIO", "NHWC"))
        mean, spread = (0, 1) if last else (x.mean(axis=(0, 1, 2)), jnp.sqrt(x.var(axis=(0, 1, 2)) + 1e-5))
        self.moments[name] = mean, spread
        x = (x - mean) * (gain / spread) + bias
        return x if last else jax.nn.relu(x)

    def add(self, x: Any, y: Any) -> Any:
        return x + y

    def doubled(self, x: Any) -> Any:
        return x.repeat(2, axis=1).repeat(2, axis=2)


class Exported(Graph):
    """Folds each layer's moments into its weights."""

    def __init__(self, weights: Weights, moments: Weights) -> None:
        super().__init__(heads=0, epsilon=0, int8=False)
        self._weights, self._moments = weights, moments

    def __call__(self) -> bytes:
        odds = self.op("DepthToSpace", network(self, "layers"), blocksize=2)
        return self.finish({"layers": ["batch", CHANNELS, SIDE, SIDE]}, {"odds": odds})

    def conv(self, name: str, x: Any, width: int, size: int = 3, stride: int = 1, last: bool = False) -> Any:
        (kernel, gain, bias), (mean, spread) = self._weights[name], self._moments[name]
        kernel = np.asarray(kernel * gain / spread, np.float16).transpose(3, 2, 0, 1)
        bias = np.asarray(bias - mean * gain / spread, np.float32)
        x = self.op("Conv", x, self.op("Cast", kernel, to=1), bias, pads=[size // 2] * 4, strides=[stride] * 2)
        return x if last else self.op("Relu", x)

    def add(self, x: Any, y: Any) -> Any:
        return self.op("Add", x, y)

    def doubled(self, x: Any) -> Any:
        return self.op("Resize", x, "", np.array([1, 1, 2, 2], np.float32), coordinate_transformation_mode="asymmetric",
                       nearest_mode="floor")  # fmt: skip
