"""Writes one part of the shipped thresholds."""

import json
from collections.abc import Mapping
from typing import Any

from ...learner.weights import THRESHOLDS, thresholds


def write_thresholds(part: str, values: Mapping[str, Any]) -> None:
    rounded = json.loads(json.dumps(values, default=float), parse_float=lambda text: round(float(text), 4))
    THRESHOLDS.write_text(json.dumps({**json.loads(THRESHOLDS.read_text()), part: rounded}, indent=1) + "\n")
    thresholds.cache_clear()
