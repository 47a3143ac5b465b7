"""Going back to a snapshot. The copying is done on the caller's thread: changes wait for it, and questions do not."""

from contextlib import suppress

from ...learner.errors import Refused
from ..runtime import replies
from ..runtime.worker import in_background
from . import purge, schema
from .jobs import Jobs
from .snapshots import WAY_BACK


def restore(jobs: Jobs, name: str | None) -> replies.Restored:
    store, snapshots = jobs.store, jobs.snapshots
    with jobs.alone():
        purge.finish(store, snapshots)  # or the snapshot might bring back what was purged
        snapshot = snapshots.protected = snapshots.find(name)
        try:
            if problem := in_background(snapshot.problem, store.beat):
                raise Refused("bad_snapshot", f"the snapshot {snapshot.name} cannot be used: {problem}; choose another")
            previous = snapshots.begin(WAY_BACK).result()
            with snapshot.open() as source, store.connection() as database:
                in_background(source.backup, database, pages=256, progress=lambda *_: store.beat())
                store.outdated = schema.format_of(database, store.path) < schema.FORMAT
        finally:
            snapshots.protected = None
        with suppress(Refused):  # the lessons are back, whether or not the disk takes any more
            store.upgrade()
            store.drop_unfiled()
        jobs.catch_up("restore", snapshot.name)
        words, lessons = jobs.run(lambda vocabulary: (len(vocabulary.rows), vocabulary.lesson_count))
    return replies.Restored(restored=snapshot.name, previous=previous.name, words=words, lessons=lessons)
