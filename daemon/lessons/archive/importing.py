"""Merging an export into this robot's lessons: all of it, or none."""

import errno
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from ....learner.errors import Refused
from ....learner.learner import Described
from ....learner.lexicon import Entry
from ... import replies
from ...caller import Caller
from ...mind import Mind
from .. import records
from ..snapshots import SPARE_BYTES
from ..vocabulary import Vocabulary
from .format import PackedLesson, PackedWord
from .reading import Archive

_importing = threading.Lock()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    if not _importing.acquire(blocking=False):
        raise Refused("busy", "another import is under way; try again when it ends")
    try:
        yield
    finally:
        _importing.release()


def require_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARE_BYTES // 4:
        raise OSError(errno.ENOSPC, "the disk is nearly full")


def import_archive(mind: Mind, file: IO[bytes], caller: Caller) -> replies.Imported:
    """Lessons are stored one job at a time, so that the robot goes on answering; one last commit files them all."""
    archive = Archive(file)
    merger = mind.run(partial(_Merger, mind))
    packed = [lesson for word in archive.manifest.words for lesson in word.lessons]
    try:
        for number, lesson in enumerate(packed):
            if caller.gone.is_set():
                raise Refused("cancelled", "the import was stopped, and nothing was added")
            mind.events.publish("importing", done=number, total=len(packed))
            mind.run(partial(merger.stage, archive, lesson))
        return mind.run(partial(merger.file, archive.manifest.words))
    finally:
        with suppress(Refused):
            mind.run(lambda vocabulary: vocabulary.store.drop_unfiled())


class _Merger:
    def __init__(self, mind: Mind, vocabulary: Vocabulary) -> None:
        self._snapshots = mind.snapshots
        self._vocabulary = vocabulary
        self._ids: dict[str, int] = {}
        self._described: dict[int, Described] = {}

    def stage(self, archive: Archive, packed: PackedLesson, vocabulary: Vocabulary) -> None:
        self._require_same(vocabulary)
        store = vocabulary.store
        with store.reading() as database:
            row = database.execute("SELECT id FROM lessons WHERE key = ?", (packed.key,)).fetchone()
        if row:
            self._ids[packed.key] = row[0]
            if row[0] not in vocabulary.learner.lexicon.entries:  # it was forgotten here, and comes back
                list(vocabulary.features.fill(row, self._described))
            return
        lesson, number = archive.lesson(packed), store.ids.take("lesson")
        self._ids[packed.key], self._described[number] = number, vocabulary.features.describe(lesson)
        with store.writing(changes_lessons=False) as database:
            require_room(store.folder, len(lesson.picture))
            records.write_lesson(database, number, None, lesson)
            vocabulary.features.write(database, number, self._described[number])

    def file(self, words: list[PackedWord], vocabulary: Vocabulary) -> replies.Imported:
        self._require_same(vocabulary)
        learner, lexicon = vocabulary.learner, vocabulary.learner.lexicon
        with vocabulary.store.reading() as database:  # a purge in the meantime has the last word
            new = {i for i in self._described if i not in lexicon.entries and records.has_lesson(database, i)}
        arriving = [word for word in words if any(self._ids[lesson.key] in new for lesson in word.lessons)]
        homes = self._homes(arriving)
        if arriving:
            self._snapshots.before("import")
            with vocabulary.changing("import") as edit:
                for word, found in zip(arriving, homes, strict=True):
                    home = found or self._by_name(word) or next(learner.word_ids)
                    for lesson in word.lessons:
                        if (number := self._ids[lesson.key]) in new:
                            learner.put(number, Entry(home, lesson.filed_by), self._described[number])
                    if not lexicon.names(home) or self._by_name(word) == home:
                        lexicon.call(home, (*lexicon.names(home), *word.names))
                edit.summary = f"imported {len(new)} lesson{'s' * (len(new) != 1)}"
        return replies.Imported(lessons=len(new), new_words=homes.count(None), already_here=len(self._ids) - len(new))

    def _homes(self, words: list[PackedWord]) -> list[int | None]:
        """Each word's twin here: by a typed name, else by a lesson they share, else by clearly the same sound."""
        learner = self._vocabulary.learner
        homes = [self._by_name(word) for word in words]
        for index, word in enumerate(words):
            self._vocabulary.store.beat()
            numbers = [self._ids[lesson.key] for lesson in word.lessons]
            shared = [learner.lexicon.entries[i].word for i in numbers if i in learner.lexicon.entries]
            if homes[index] is None and shared:
                homes[index] = shared[0]
            elif homes[index] is None and numbers[0] in self._described:
                sound = self._described[numbers[0]].sound
                twin = learner.unnamed_match(sound) if word.names else learner.clear_match(sound)
                homes[index] = None if twin in homes else twin  # two words there are never made one here
        return homes

    def _by_name(self, word: PackedWord) -> int | None:
        return next(filter(None, map(self._vocabulary.learner.lexicon.named, word.names)), None)

    def _require_same(self, vocabulary: Vocabulary) -> None:
        if vocabulary is not self._vocabulary:
            raise Refused("busy", "the lessons were reloaded during the import, and nothing was added; import again")
