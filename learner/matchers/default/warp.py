"""Dynamic time warping of many pairs of recordings at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def likeness(these: Sequence[NDArray[Any]], those: Sequence[NDArray[Any]]) -> NDArray[np.float32]:
    """For each of these against each of those, the mean cosine between frames along the best alignment."""
    (rows, heights), (columns, widths) = _stacked(these), _stacked(those)
    depth = rows.shape[2]
    costs = 1 - rows.reshape(-1, depth) @ columns.reshape(-1, depth).T
    costs = np.ascontiguousarray(costs.reshape(*rows.shape[:2], *columns.shape[:2]).transpose(0, 2, 1, 3))
    totals = cheapest(costs)[heights[:, None] - 1, widths - 1, np.arange(len(these))[:, None], np.arange(len(those))]
    return (1 - totals / (heights[:, None] + widths)).astype(np.float32)


def cheapest(costs: NDArray[np.float32]) -> NDArray[np.float32]:
    """The cost of the best path to each cell of the first two axes. A diagonal step counts twice (Sakoe and Chiba)."""
    along = costs.cumsum(axis=1)
    totals = np.empty_like(costs)
    totals[0] = along[0] + costs[0, 0]
    for row in range(1, len(costs)):
        entered = totals[row - 1] + costs[row]
        np.minimum(entered[1:], totals[row - 1, :-1] + 2 * costs[row, 1:], out=entered[1:])
        # Steps along the row add up as `along` does, so the best place to enter it is a running minimum.
        totals[row] = np.minimum.accumulate(entered - along[row]) + along[row]
    return totals


def _stacked(recordings: Sequence[NDArray[Any]]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Frames of unit length, time first, with zeros after each recording's end."""
    lengths = np.array([len(frames) for frames in recordings])
    stack = np.zeros((lengths.max(), len(recordings), recordings[0].shape[1]), np.float32)
    for place, frames in enumerate(recordings):
        stack[: len(frames), place] = frames
    stack /= np.sqrt(np.vecdot(stack, stack) + 1e-9)[..., None]
    return stack, lengths
