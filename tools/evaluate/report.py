"""The report folder: a summary, CSV tables and plots."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ...learner.errors import Refused
from . import plots
from .measures import GradedAnswer
from .protocol import Run

OURS = ("summary.json", "runs.csv", "questions.csv", "final.csv", "answers.csv", "confusions.csv")
OUR_PLOTS = ("categories", "confusions", "precision-run[0-9]*")


def prepare(folder: Path) -> None:
    """Find out before a long run, not after it, that the report cannot be written or would replace other files."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Refused("bad_folder", f"cannot write a report in {folder}: {error.strerror}") from error
    if _earlier(folder) and not (folder / "confusions.svg").exists():
        raise Refused("bad_folder", f"a report would replace {_earlier(folder)[0]}; choose another folder")


def write_runs(folder: Path, summary: Mapping[str, Any], runs: Sequence[Run]) -> None:
    numbered = list(enumerate(runs, 1))
    _begin(folder, summary, ((step.outcome.truth, step.outcome.said) for run in runs for step in run.steps))
    _table(
        folder / "questions.csv",
        ["run", "question", "categories", "precision", "truth", "answer", "picture", "first_sight", "right"],
        (
            [number, asked, step.categories, float(step.precision), *astuple(step.outcome), step.outcome.right]
            for number, run in numbered
            for asked, step in enumerate(run.steps, 1)
        ),
    )
    _table(
        folder / "final.csv",
        ["run", "truth", "answer", "picture", "right"],
        ([number, one.truth, one.said, one.picture, one.right] for number, run in numbered for one in run.final),
    )
    plots.categories(runs, folder / "categories")
    for number, run in numbered:
        plots.precision(run, summary["threshold"], folder / f"precision-run{number}")


def write_answers(folder: Path, summary: Mapping[str, Any], answers: Mapping[str, list[GradedAnswer]]) -> None:
    _begin(folder, summary, ((one.truth, one.first) for test in answers.values() for one in test if one.taught))
    _table(
        folder / "answers.csv",
        ["test", "truth", "first", "known", "confidence", "taught"],
        ([name, *astuple(one)] for name, test in answers.items() for one in test),
    )


def _begin(folder: Path, summary: Mapping[str, Any], answers: Iterable[tuple[str, str | None]]) -> None:
    for stale in _earlier(folder):
        stale.unlink()
    counts = Counter((truth, said) for truth, said in answers if said is not None and said != truth)
    pairs = [(truth, said, times) for (truth, said), times in counts.most_common()]
    plots.confusions(pairs, folder / "confusions")
    _table(folder / "confusions.csv", ["truth", "answer", "times"], pairs)
    each = summary["runs"]
    _table(folder / "runs.csv", ["run", *each[0]], ([number, *one.values()] for number, one in enumerate(each, 1)))
    (folder / "summary.json").write_text(json.dumps(summary, indent=2) + "\n")


def _earlier(folder: Path) -> list[Path]:
    patterns = [*OURS, *(f"{plot}.{kind}" for plot in OUR_PLOTS for kind in ("png", "svg"))]
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *([_cell(value) for value in row] for row in rows)])


def _cell(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run the name as a formula
    if isinstance(value, float):
        return round(value, 6)
    return int(value) if isinstance(value, bool) else value
