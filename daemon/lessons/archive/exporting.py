"""Writing every lesson into a zip as it is sent, so that neither memory nor the robot's disk has to hold it."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ....learner.lexicon import DENIED, PERSON
from .. import records
from ..jobs import Jobs
from ..store import Store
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


class _Index(NamedTuple):
    words: dict[int, records.WordRow]
    members: dict[int, list[tuple[int, str]]]  # each word's lessons and counter-examples, with who filed them
    rejections: dict[int, int]


def export_archive(jobs: Jobs) -> Iterator[bytes]:
    with jobs.alone(writes=False), jobs.store.reading() as database:
        index = _Index(records.read_words(database), defaultdict(list), records.read_rejections(database))
        for lesson, entry in records.read_entries(database).items():
            index.members[entry.word].append((lesson, entry.by))
    return _pack(jobs.store, index)


def _pack(store: Store, index: _Index) -> Iterator[bytes]:
    """No transaction is held between lessons, so a client that stalls holds up neither the log nor a purge."""
    outbox, words, packed = _Outbox(), {}, {}
    with zipfile.ZipFile(outbox, "w") as archive:
        for number, (word, row) in enumerate(index.words.items(), 1):
            own: dict[bool, list[PackedLesson]] = {False: [], True: []}
            for lesson, by in sorted(index.members[word], key=lambda pair: pair[0] != row.example):
                with store.reading() as database:
                    stored = records.read_lesson(database, lesson)
                if stored:
                    kind = "not" if by == DENIED else "lesson"
                    packed[lesson] = _add(archive, f"word-{number:04}/{kind}-{lesson}", stored, by)
                    own[by == DENIED].append(packed[lesson])
                if len(outbox.unsent) > CHUNK_BYTES:
                    yield outbox.take()
            if own[False]:
                words[word] = PackedWord(names=list(row.names), lessons=own[False], counterexamples=own[True])
        places = {word: place for place, word in enumerate(words)}
        for lesson in packed.keys() & index.rejections.keys():
            packed[lesson].rejected = places.get(index.rejections[lesson])
        manifest = Manifest(format=FORMAT, words=list(words.values()))
        _write(archive, MANIFEST, manifest.model_dump_json(indent=1).encode())
    yield outbox.take()


def _add(archive: zipfile.ZipFile, stem: str, lesson: records.Lesson, by: str) -> PackedLesson:
    return PackedLesson(
        key=lesson.key,
        picture=_write(archive, f"{stem}.png", lesson.picture),
        mask=_write(archive, f"{stem}-mask.png", lesson.mask),
        recording=None if lesson.recording is None else _write(archive, f"{stem}.flac", lesson.recording),
        utterance=None if lesson.utterance is None else _write(archive, f"{stem}-utterance.flac", lesson.utterance),
        name=lesson.name,
        taught_at=max(0, lesson.taught_at),
        filed_by=PERSON if by == DENIED else by,
        origin=(lesson.x, lesson.y),
        scale=lesson.scale,
    )


def _write(archive: zipfile.ZipFile, path: str, data: bytes) -> str:
    entry = zipfile.ZipInfo(path)  # with no date: a robot whose clock says 1970 could not write one
    entry.external_attr = 0o644 << 16
    archive.writestr(entry, data)
    return path
