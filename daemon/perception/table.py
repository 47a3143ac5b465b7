"""The record of the empty table. It belongs to the set-up, not to the lessons, so no restore changes it."""

import logging
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ...learner.errors import Refused
from ...learner.percepts import Box, Table
from ..lessons.store import Store
from ..runtime import files
from .views import View

log = logging.getLogger(__name__)

FILE = "table.safetensors"


class TableRecord:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._table, self.region, self._from_file = _read(store.folder)  # `region` is in the camera's own pixels

    def record(self, view: View | None, region: Box | None = None) -> None:
        """Take this view for the empty table, or with no view forget it."""
        table, from_file = None, view is not None and not view.live
        if view is not None:
            width, height = view.size
            region = x, y, across, down = region or (0, 0, width, height)
            if min(x, y) < 0 or min(across, down) < 16 or x + across > width or y + down > height:
                cure = f"give X,Y,WIDTH,HEIGHT, at least 16 pixels each way, within {width}x{height}"
                raise Refused("bad_region", f"the region does not fit the picture; {cure}")
            x, y, across, down = (int(value / view.scale) for value in (x, y, across, down))
            table = Table((x, y, across, down), view.picture)
        with self._store.unwritable():
            _write(self._store.folder, table, region, from_file)
        self._table, self.region, self._from_file = table, region, from_file

    def seen_in(self, view: View) -> Table | None:
        """A record from a file also serves files of its size, which are taken to come from the same camera."""
        if self._table is None:
            return None
        if not view.live:
            return self._table if self._from_file and self._table.empty.shape == view.picture.shape else None
        if self._table.empty.shape != view.picture.shape:
            cure = "clear the table and run `showtell table` again, or `showtell table --clear`"
            raise Refused("stale_table", f"the empty table was recorded at another picture size; {cure}")
        return self._table


def _read(folder: Path) -> tuple[Table | None, Box | None, bool]:
    try:
        stored = load((folder / FILE).read_bytes())
        table = Table(tuple(stored["region"].tolist()), stored["empty"])
        return table, tuple(stored["given"].tolist()), bool(stored.get("from_file", False))
    except FileNotFoundError:
        return None, None, False
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        log.warning("cannot read %s (%s); clear the table and run `showtell table`", folder / FILE, error)
        return None, None, False


def _write(folder: Path, table: Table | None, given: Box | None, from_file: bool) -> None:
    """`given` is the region as the user gave it, before a large frame was shrunk."""
    if table is None:
        (folder / FILE).unlink(missing_ok=True)
        files.sync(folder)
    else:
        arrays = {"region": np.array(table.region), "given": np.array(given), "empty": table.empty}
        files.write_durably(folder / FILE, save({**arrays, "from_file": np.array([from_file])}))
