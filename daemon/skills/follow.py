"""What has appeared, moved and gone? It looks only while somebody watches or asks."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ...hal.device import DeviceError
from ...hal.threads import RestartingThread
from ...learner.errors import Refused
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.table import TableRecord
from ..perception.things import Things, Update, WatchedThing
from ..perception.tracker import Tracker
from ..perception.views import View, Views
from ..runtime import replies
from ..runtime.events import Event, Events
from .look import named_sighting
from .questions import Questions

GLANCE_S = 0.25
REMEMBERED_S = 30  # with nobody watching, ids last this long after a look


@dataclass(eq=False)
class _Watcher:
    events: Events = field(default_factory=Events)
    told: dict[int, tuple[int, object]] = field(default_factory=dict)  # each thing's count of moves, and its name


class Following:
    def __init__(
        self,
        jobs: Jobs,
        views: Views,
        tracker: Tracker,
        table: TableRecord,
        questions: Questions,
        distracted: Callable[[], bool],
    ) -> None:
        """`tracker` is its own: it looks while hands move, which must not alter which thing was just put down."""
        self._jobs, self._views, self._tracker, self._table = jobs, views, tracker, table
        self._questions, self._distracted = questions, distracted
        self._watchers: list[_Watcher] = []
        self._looking, self._closing = threading.Lock(), threading.Event()
        self._things, self._looked_at = Things(), 0.0
        self._rules: object = None  # all that decides what counts as a thing
        self.thread = RestartingThread("scene follower", self._follow)

    def start(self) -> None:
        self.thread.start()

    def close(self) -> None:
        self._closing.set()
        if self.thread.is_alive():
            self.thread.join(3)

    @contextmanager
    def watched(self, offer: Callable[[Event], None]) -> Iterator[None]:
        """What is there already appears to each new watcher."""
        watcher = _Watcher()
        with watcher.events.watched(offer):
            self._watchers.append(watcher)
            try:
                yield
            finally:
                self._watchers.remove(watcher)

    def scene(self) -> replies.InView:
        def describe(vocabulary: Vocabulary) -> list[replies.Followed]:
            return [self._reply(vocabulary, thing) for thing in self._look(vocabulary, view).visible]

        with self._looking:
            view = self._views.take()
            return replies.InView(time=view.time, size=view.size, things=self._jobs.run(describe))

    def _follow(self) -> None:
        spent = 0.0
        while not self._closing.wait(min(max(GLANCE_S, spent), 2)):  # so that commands have half of the worker
            began = time.monotonic()
            with self._looking, suppress(DeviceError, Refused):
                if self._watchers and self._jobs.state == "ready" and not self._distracted():
                    view = self._views.take()
                    self._jobs.run(lambda vocabulary: self._look(vocabulary, view))  # noqa: B023
                elif not self._watchers and self._looked_at and began - self._looked_at > REMEMBERED_S:
                    self._things, self._looked_at = Things(), 0
                    self._tracker.reset()
            spent = time.monotonic() - began

    def _look(self, vocabulary: Vocabulary, view: View) -> Update:
        named = [(seen, ranking.answer) for seen, ranking in self._tracker.look(vocabulary, view)]
        for seen, word in named:
            self._questions.say(seen, word)
        rules, self._rules = self._rules, (vocabulary.store.revision, self._table.seen_in(view))
        update = self._things.update(named, view, afresh=rules != self._rules)
        self._looked_at = time.monotonic()
        for watcher in list(self._watchers):
            self._tell(vocabulary, watcher, update)
        return update

    def _tell(self, vocabulary: Vocabulary, watcher: _Watcher, update: Update) -> None:
        for thing in update.gone:
            if watcher.told.pop(thing.id, None):
                watcher.events.publish("gone", **vars(self._reply(vocabulary, thing, is_gone=True)))
        for thing in (thing for thing in update.visible if thing.settled):
            word = thing.last.word
            now = thing.moves, None if word is None else (word, vocabulary.word(word).name)
            before, watcher.told[thing.id] = watcher.told.get(thing.id), now
            if before != now:
                kind = "appeared" if before is None else "moved" if before[0] != now[0] else "named"
                watcher.events.publish(kind, **vars(self._reply(vocabulary, thing)))

    def _reply(self, vocabulary: Vocabulary, thing: WatchedThing, is_gone: bool = False) -> replies.Followed:
        seen = (thing.reported if is_gone and thing.reported else thing.last).seen
        sighting = named_sighting(vocabulary, seen, self._tracker.ranking(vocabulary, seen))
        return replies.Followed(thing=thing.id, sighting=sighting)
