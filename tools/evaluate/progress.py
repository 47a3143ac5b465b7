"""Progress bars. They go to standard error, and only where that is a terminal."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def bar(title: str, unit: str, items: Iterable[Any] | None = None, total: int | None = None) -> Any:
    return tqdm(items, desc=title, unit=f" {unit}", total=total, leave=False, disable=None)
