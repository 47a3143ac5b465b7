"""What several tests share."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("SHOWTELL_DATA") or ROOT.parent / "shared" / "data")
STRESS = float(os.environ.get("SHOWTELL_STRESS") or 0)  # the share of each trial that `make stress` runs


def scale(quick, full):
    """How much of a trial to run: a little in CI, and all of it under `make stress`."""
    return max(quick, round(full * STRESS))
