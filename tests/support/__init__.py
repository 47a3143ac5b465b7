"""What several tests share."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("SHOWTELL_DATA") or ROOT.parent / "shared" / "data")
