"""Dynamic time warping of many pairs of recordings at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def cheapest(costs: Array, down: Array, across: Array) -> Array:
    """The cost of the best path to each cell of the first two axes. The other axes are pairs of recordings.

    Entering a row costs its weight in `down` times the cell's cost, and entering a column its weight in `across`. So
    every path pays for every frame once, as in Sakoe and Chiba's symmetric form.
    """
    by_row, by_column = costs * down[:, None], costs * across
    along = by_column.cumsum(axis=1)
    totals = np.empty_like(along)
    totals[0] = along[0] + by_row[0, 0]
    for row in range(1, len(costs)):
        entered = totals[row - 1].copy()
        np.minimum(entered[1:], totals[row - 1, :-1] + by_column[row, 1:], out=entered[1:])
        # Steps along the row add up as `along` does, so the best place to enter it is a running minimum.
        totals[row] = np.minimum.accumulate(entered + by_row[row] - along[row]) + along[row]
    return totals
