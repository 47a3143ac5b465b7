"""The plots of a report. Each is saved as PNG, and as SVG, whose viewer can draw names in any script."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .protocol import Run

MOST_PAIRS = 15
LONGEST_LABEL = 28


def precision(run: Run, threshold: float, path: Path) -> None:
    """As the spoken-words paper's Fig. 5: a circle marks each question at which a category was learned."""
    figure, axes = _canvas("question/correction iterations", "classification precision (%)")
    heights = [100 * float(step.precision) for step in run.steps]
    passes = [asked for asked in run.passes if asked]
    axes.plot(range(1, len(heights) + 1), heights, linewidth=0.8, label="last 3n questions")
    axes.plot(passes, [heights[asked - 1] for asked in passes], "o", fillstyle="none", label="category learned")
    axes.axhline(100 * threshold, color="grey", linestyle="--", linewidth=0.8, label="threshold")
    axes.set(ylim=(-2, 103), xlim=(0, None))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    _save(figure, path)


def categories(runs: Sequence[Run], path: Path) -> None:
    figure, axes = _canvas("question/correction iterations", "categories learned")
    for number, run in enumerate(runs, 1):
        learned = [*range(1, len(run.passes) + 1), len(run.passes)]
        axes.step([*run.passes, len(run.steps)], learned, where="post", label=f"run {number}")
    axes.set(ylim=(0, None), xlim=(0, None))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if 1 < len(runs) <= 10:
        axes.legend(loc="lower right", frameon=False)
    _save(figure, path)


def confusions(pairs: Sequence[tuple[str, str, int]], path: Path) -> None:
    """`pairs` are (truth, answer, times), commonest first."""
    figure, axes = _canvas("times", "")
    shown = pairs[:MOST_PAIRS]
    axes.barh(range(len(shown)), [times for _, _, times in shown])
    labels = [f"{_short(truth)} → {_short(said)}" for truth, said, _ in shown]
    axes.set_yticks(range(len(shown)), labels, parse_math=False)
    axes.invert_yaxis()
    axes.set_title("Most confused pairs (truth → answer)" if shown else "No name was taken for another")
    _save(figure, path)


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"


def _canvas(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure, axes


def _save(figure: Figure, path: Path) -> None:
    with warnings.catch_warnings(), matplotlib.rc_context({"svg.fonttype": "none"}):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for suffix in (".png", ".svg"):
            figure.savefig(path.with_suffix(suffix))
