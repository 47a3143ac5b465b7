"""The Muon optimiser (Jordan et al. 2024). torch's own works in bfloat16, at which many processors are very slow."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM, DECAY = 0.9, 0.05
NEWTON_SCHULZ = [(3.4445, -4.775, 2.0315)] * 4  # each step's polynomial


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            mean = self.state[weight].setdefault("mean", torch.zeros_like(weight)).lerp_(weight.grad, 1 - MOMENTUM)
            change, (rows, columns) = weight.grad.lerp(mean, MOMENTUM), weight.shape
            change = _orthogonal(change.T).T * (rows / columns) ** 0.5 if rows > columns else _orthogonal(change)
            weight -= group["lr"] * (change + DECAY * weight)


def _orthogonal(wide: Tensor) -> Tensor:
    """The matrix with its singular values brought near to 1."""
    wide = wide / wide.norm().clamp(min=1e-7)
    for first, third, fifth in NEWTON_SCHULZ:
        gram = wide @ wide.T
        wide = first * wide + (third * gram + fifth * gram @ gram) @ wide
    return wide
