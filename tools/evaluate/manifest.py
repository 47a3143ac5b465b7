"""A CSV file that lists a data set's files, as a spreadsheet or pandas saves one."""

import codecs
import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...learner.errors import Refused

HEADINGS = {
    "path": ("path", "file", "filename", "file_name", "filepath", "image", "audio"),
    "name": ("name", "label", "class", "category", "word"),
    "split": ("split",),
    "group": ("group", "speaker", "object"),
}
SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}


class Row(NamedTuple):
    path: Path
    name: str
    split: str | None = None  # one of the values of SPLITS
    group: str | None = None


def read_manifest(file: Path) -> list[Row]:
    """Relative paths start from the manifest's folder."""
    rows: list[Row] = []
    lines: dict[Path, int] = {}
    for line, cells in _records(file):
        if empty := [column for column, text in cells.items() if not text and column != "group"]:
            raise _bad(file, line, f"the {empty[0]} is empty; fill it in, or delete the line")
        if "split" in cells and cells["split"].lower() not in SPLITS:
            raise _bad(file, line, f"the split is {cells['split']!r}; use train, test or val")
        if "\0" in cells["path"]:
            raise _bad(file, line, "the path holds a zero byte; save the file as CSV again")
        path = (file.parent / cells["path"].replace("\\", "/")).resolve()
        if (first := lines.setdefault(path, line)) != line:
            raise _bad(file, line, f"{cells['path']!r} is on line {first} too; list each file once")
        rows.append(Row(path, cells["name"], SPLITS.get(cells.get("split", "").lower()), cells.get("group") or None))
    return rows


def _records(file: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line's number, and its cells under the keys of HEADINGS."""
    text = _text(file.read_bytes())
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        filled = (stripped for cells in reader if any(stripped := [cell.strip() for cell in cells]))
        headings = [heading.lower() for heading in next(filled, [])]
        found = {key: [headings.index(one) for one in usual if one in headings] for key, usual in HEADINGS.items()}
        if not (found["path"] and found["name"]):
            raise _bad(file, 1, "a manifest is a CSV file whose headings are path,name and perhaps split and group")
        for cells in filled:
            if any(cells[len(headings) :]):
                raise _bad(
                    file, reader.line_num, f"it has too many cells; put quotes round one with {delimiter!r} in it"
                )
            cells += [""] * len(headings)
            yield reader.line_num, {key: cells[places[0]] for key, places in found.items() if places}
    except csv.Error as error:
        raise _bad(file, reader.line_num, f"this is not CSV ({error}); save it as CSV again") from None


def _text(data: bytes) -> str:
    """Excel saves UTF-16, UTF-8 with a mark, or the code page of Windows."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _bad(file: Path, line: int, problem: str) -> Refused:
    return Refused("bad_manifest", f"{file}, line {line}: {problem}")
