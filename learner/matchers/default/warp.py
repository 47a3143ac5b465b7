"""Dynamic time warping of many pairs of recordings at once."""

import numpy as np

from ...percepts import Array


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


def path(costs: Array, down: Array, across: Array, totals: Array) -> Array:
    """The steps of one pair's cheapest path: the cell's row and column, and whether each was entered with it."""
    cost, total, rows, columns = costs.tolist(), totals.tolist(), down.tolist(), across.tolist()
    row, column, steps = len(rows) - 1, len(columns) - 1, []
    while row and column:
        by_row, by_column = cost[row][column] * rows[row], cost[row][column] * columns[column]
        _, new_row, new_column = min(
            (total[row - 1][column - 1] + by_row + by_column, 1, 1),
            (total[row - 1][column] + by_row, 1, 0),
            (total[row][column - 1] + by_column, 0, 1),
        )
        steps.append((row, column, new_row, new_column))
        row, column = row - new_row, column - new_column
    steps += [(i, 0, 1, 0) for i in range(row, 0, -1)] + [(0, j, 0, 1) for j in range(column, 0, -1)]
    return np.array([*steps, (0, 0, 1, 1)])
