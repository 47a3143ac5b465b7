"""Lessons' features: cached in the store under the key of what made them, and made again when it changes."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...learner.errors import Refused
from ...learner.learner import Described, Learner
from ...learner.memory import Features
from . import records, schema
from .store import Store

BATCH = 20  # lessons described between commits, so that an interrupted rebuild carries on where it was


class FeatureCache:
    def __init__(self, store: Store, learner: Learner) -> None:
        self._store = store
        self._learner = learner
        self._look = f"look {learner.engine_name} {learner.engine.cache_key()}"
        self._sound = f"sound {learner.matcher_name} {learner.matcher.cache_key()}"

    def fill(self, lessons: Sequence[int], described: dict[int, Described]) -> Iterator[tuple[int, int]]:
        """Put each lesson's features into `described`, yielding (done, total) over those that are not cached."""
        only = lessons[0] if len(lessons) == 1 else None
        with self._store.reading() as database:
            looks, sounds = (records.read_features(database, version, only) for version in (self._look, self._sound))
            # `typeof` does not read the recording. Only lessons with no sound in the cache need asking about.
            is_recorded = "SELECT 1 FROM lessons WHERE id = ? AND typeof(recording) = 'blob'"
            unheard = {i for i in lessons if i not in sounds and database.execute(is_recorded, (i,)).fetchone()}
        missing = [lesson for lesson in lessons if lesson not in looks or lesson in unheard]
        described.update((i, Described(looks[i], sounds.get(i))) for i in lessons if i in looks)
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            for done, lesson in enumerate(batch, start):
                yield done, len(missing)
                described[lesson] = self.describe(self._read(lesson), looks.get(lesson), sounds.get(lesson))
            with suppress(Refused), self._store.writing(changes_lessons=False) as database:  # the disk may be full
                for lesson in batch:
                    self.write(database, lesson, described[lesson])

    def describe(
        self, lesson: records.Lesson, look: Features | None = None, sound: Features | None = None
    ) -> Described:
        self._store.beat()
        if sound is None and (recording := lesson.sound()) is not None:
            with suppress(Refused):  # another matcher took this recording for a word; the lesson stays
                sound = self._learner.matcher.describe_taught(recording)
        return Described(self._learner.engine.describe(lesson.sighting()) if look is None else look, sound)

    def write(self, database: sqlite3.Connection, lesson: int, described: Described) -> None:
        for version, features in zip((self._look, self._sound), described, strict=True):
            if features is not None:
                records.write_features(database, lesson, version, features)

    def _read(self, lesson: int) -> records.Lesson:
        try:
            return self._store.lesson(lesson)
        except Refused as error:
            raise schema.Damaged(f"lesson {lesson} is missing") from error
