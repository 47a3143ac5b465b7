"""The record of the empty table. It belongs to the set-up, not to the lessons, so no restore changes it."""

import logging
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from ..learner.percepts import Box, Table
from . import files

log = logging.getLogger(__name__)

FILE = "table.safetensors"


def read_table(folder: Path) -> tuple[Table | None, Box | None]:
    try:
        stored = load((folder / FILE).read_bytes())
        return Table(tuple(stored["region"].tolist()), stored["empty"]), tuple(stored["given"].tolist())
    except FileNotFoundError:
        return None, None
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        log.warning("cannot read %s (%s); clear the table and run `showtell table`", folder / FILE, error)
        return None, None


def write_table(folder: Path, table: Table | None, given: Box | None) -> None:
    """`given` is the region as the user gave it, before a large frame was shrunk."""
    if table is None:
        (folder / FILE).unlink(missing_ok=True)
        files.sync(folder)
    else:
        arrays = {"region": np.array(table.region), "given": np.array(given), "empty": table.empty}
        files.write_durably(folder / FILE, save(arrays))
