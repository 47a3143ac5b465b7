"""What a benchmark is given, and the tables that it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...learner.memory import Setup


@dataclass(frozen=True)
class Trial:
    data: Path  # laid out as docs/benchmarks.md describes
    setup: Setup
    peers: bool  # False measures showtell alone
    quick: bool  # a small sample, to check that the benchmark runs
    kept: dict[str, Any] = field(default_factory=dict)  # what one benchmark has worked out and the next can use


@dataclass
class Report:
    title: str
    columns: list[str]
    rows: list[list[str | float]] = field(default_factory=list)
    digits: int = 1

    def markdown(self) -> str:
        cells = [
            [f"{cell:.{self.digits}f}" if isinstance(cell, float) else str(cell) for cell in row] for row in self.rows
        ]
        lines = [self.columns, ["---"] * len(self.columns), *cells]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def percent(outcomes: Iterable[object]) -> float:
    """The share that is true."""
    counted = [bool(outcome) for outcome in outcomes]
    return 100 * sum(counted) / max(1, len(counted))
