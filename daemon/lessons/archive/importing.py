"""Merging an export into this robot's lessons: all of it, or none."""

import errno
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from ....learner import names
from ....learner.errors import Refused
from ....learner.learner import Described
from ....learner.lexicon import DENIED, Entry
from ...runtime import replies
from ...runtime.caller import Caller
from ...runtime.events import Events
from .. import records
from ..edits import counted
from ..jobs import Jobs
from ..snapshots import SPARE_BYTES, Snapshots
from ..vocabulary import Vocabulary
from .format import PackedLesson, PackedWord
from .homes import find_homes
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


def import_archive(jobs: Jobs, events: Events, file: IO[bytes], caller: Caller) -> replies.Imported:
    """Lessons are stored one job at a time, so that the robot goes on answering; one last commit files them all."""
    archive = Archive(file)
    merger = jobs.change(partial(_Merger, jobs.snapshots))
    packed = [(lesson, False) for word in archive.manifest.words for lesson in word.lessons]
    packed += [(lesson, True) for word in archive.manifest.words for lesson in word.counterexamples]
    try:
        for number, (lesson, denied) in enumerate(packed):
            if caller.gone.is_set():
                raise Refused("cancelled", "the import was stopped, and nothing was added")
            events.publish("importing", done=number, total=len(packed))
            jobs.change(partial(merger.stage, archive, lesson, denied))
        return jobs.change(partial(merger.file, archive.manifest.words))
    finally:
        with suppress(Refused):
            jobs.change(lambda vocabulary: vocabulary.store.drop_unfiled())


class _Merger:
    def __init__(self, snapshots: Snapshots, vocabulary: Vocabulary) -> None:
        self._snapshots = snapshots
        self._began_with = vocabulary, vocabulary.generation
        self._ids: dict[str, int] = {}
        self._described: dict[int, Described] = {}

    def stage(self, archive: Archive, packed: PackedLesson, denied: bool, vocabulary: Vocabulary) -> None:
        self._require_same(vocabulary)
        store = vocabulary.store
        with store.reading() as database:
            row = database.execute("SELECT id FROM lessons WHERE key = ?", (packed.key,)).fetchone()
        if row:
            self._ids[packed.key] = row[0]
            if not vocabulary.learner.lexicon.get(row[0]):  # it was forgotten here, and comes back
                store.pinned.add(row[0])
                list(vocabulary.features.fill(row, self._described))
            return
        lesson, number = archive.lesson(packed), store.ids.take("lesson")
        self._ids[packed.key], self._described[number] = number, vocabulary.features.describe(lesson)
        with store.writing(changes_lessons=False) as database:
            require_room(store.folder, len(lesson.picture))
            records.write_lesson(database, number, 0 if denied else None, lesson)
            vocabulary.features.write(database, number, self._described[number])

    def file(self, words: list[PackedWord], vocabulary: Vocabulary) -> replies.Imported:
        self._require_same(vocabulary)
        learner, lexicon = vocabulary.learner, vocabulary.learner.lexicon
        new = {lesson: described for lesson, described in self._described.items() if not lexicon.get(lesson)}
        before, added = len(lexicon), 0
        if new:
            homes = find_homes(learner, words, self._ids, new, vocabulary.store.beat)
            self._snapshots.before("import")
            with vocabulary.changing("import") as edit:
                for word, home in zip(words, homes, strict=True):
                    self._fill(vocabulary, word, home, new)
                for lesson in (lesson for word in words for lesson in word.lessons if self._ids[lesson.key] in new):
                    if lesson.rejected is not None and lesson.rejected < len(homes):
                        learner.rejections[self._ids[lesson.key]] = homes[lesson.rejected]
                        records.write_rejection(edit.database, self._ids[lesson.key], homes[lesson.rejected])
                added = len(edit.change.entries)
                edit.summary = f"imported {counted(added, 'lesson')}" if added else ""
        return replies.Imported(lessons=added, new_words=len(lexicon) - before, already_here=len(self._ids) - added)

    def _fill(self, vocabulary: Vocabulary, word: PackedWord, home: int, new: dict[int, Described]) -> None:
        learner, lexicon = vocabulary.learner, vocabulary.learner.lexicon
        is_new, entries = home not in lexicon, {lesson.key: lesson.filed_by for lesson in word.lessons}
        arriving = [lesson.key for lesson in word.everything if self._ids[lesson.key] in new]
        for key in arriving:
            if key in entries or home in lexicon:
                learner.put(self._ids[key], Entry(home, entries.get(key, DENIED)), new[self._ids[key]])
        called = [names.clean(name) for name in word.names]
        by_name = any(home in lexicon.bearers(name) for name in called)
        if arriving and home in lexicon and (by_name or not lexicon.names(home)):
            free = [name for name in called if lexicon.named(name) is None]
            lexicon.call(home, (*lexicon.names(home), *(free or called[:is_new])))

    def _require_same(self, vocabulary: Vocabulary) -> None:
        if (vocabulary, vocabulary.generation) != self._began_with:
            cause = "the lessons were restored, purged or reloaded during the import"
            raise Refused("busy", f"{cause}, and nothing was added; import again")
