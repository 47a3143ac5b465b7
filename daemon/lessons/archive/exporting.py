"""Writing every lesson into a zip as it is sent, so that neither memory nor the robot's disk has to hold it."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...mind import Mind
from .. import records
from .format import FORMAT, MANIFEST, Manifest, PackedLesson, PackedWord

CHUNK_BYTES = 2**20


class _Outbox(io.RawIOBase):
    def __init__(self) -> None:
        self.unsent = bytearray()

    def write(self, data: Any) -> int:
        self.unsent += data
        return len(data)

    def take(self) -> bytes:
        taken, self.unsent = bytes(self.unsent), bytearray()
        return taken


def export_archive(mind: Mind) -> Iterator[bytes]:
    def index(_: object) -> list[tuple[records.WordRow, list[tuple[int, str]]]]:
        with mind.store.reading() as database:
            entries, words = records.read_entries(database), records.read_words(database)
        lessons = defaultdict(list)
        for lesson, entry in entries.items():
            lessons[entry.word].append((lesson, entry.by))
        return [(row, sorted(lessons[word], key=lambda pair: pair[0] != row.example)) for word, row in words.items()]

    return _pack(mind, mind.run(index))


def _pack(mind: Mind, index: list[tuple[records.WordRow, list[tuple[int, str]]]]) -> Iterator[bytes]:
    """No transaction is held between lessons, so a client that stalls holds up neither the log nor a purge."""
    outbox, words = _Outbox(), []
    with zipfile.ZipFile(outbox, "w") as archive:
        for number, (row, lessons) in enumerate(index, 1):
            with mind.store.reading() as database:
                present = [(i, by) for i, by in lessons if records.has_lesson(database, i)]
            packed = []
            for lesson, by in present:
                packed.append(_add(archive, f"word-{number:04}/lesson-{lesson}", mind.store.lesson(lesson), by))
                if len(outbox.unsent) > CHUNK_BYTES:
                    yield outbox.take()
            if packed:
                words.append(PackedWord(names=list(row.names), lessons=packed))
        _write(archive, MANIFEST, Manifest(format=FORMAT, words=words).model_dump_json(indent=1).encode())
    yield outbox.take()


def _add(archive: zipfile.ZipFile, stem: str, lesson: records.Lesson, by: str) -> PackedLesson:
    return PackedLesson(
        key=lesson.key,
        picture=_write(archive, f"{stem}.png", lesson.picture),
        mask=_write(archive, f"{stem}-mask.png", lesson.mask),
        recording=None if lesson.recording is None else _write(archive, f"{stem}.flac", lesson.recording),
        name=lesson.name,
        taught_at=max(0, lesson.taught_at),
        filed_by=by,
        origin=(lesson.x, lesson.y),
        scale=lesson.scale,
    )


def _write(archive: zipfile.ZipFile, path: str, data: bytes) -> str:
    entry = zipfile.ZipInfo(path)  # with no date: a robot whose clock says 1970 could not write one
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, data)
    return path
