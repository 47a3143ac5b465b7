"""This is a cup, from every side."""

import threading
import time

from ...learner import names
from ...learner.errors import Refused
from ...learner.percepts import Sighting
from ..lessons import records
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.appearance import is_undisturbed
from ..perception.selection import Selector, Target
from ..perception.table import TableRecord
from ..perception.tracker import TrackedSighting
from ..perception.turning import Turning, unlike_views
from ..perception.views import Views
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.events import Events
from .hear import Hearing, Naming

GLANCE_S = 0.15
MOST_GLANCES = 40  # which bounds the memory


class ViewTeaching:
    def __init__(
        self,
        jobs: Jobs,
        views: Views,
        selector: Selector,
        table: TableRecord,
        hearing: Hearing,
        closing: threading.Event,
        events: Events,
    ) -> None:
        self._jobs, self._views, self._selector, self._table = jobs, views, selector, table
        self._hearing, self._closing, self._events = hearing, closing, events

    def teach(self, target: Target, naming: Naming, seconds: float, caller: Caller) -> replies.Taught:
        """Nothing is learned until the time is up, and then all the views are one change."""
        if (naming.name is None and naming.word is None) or naming.audio is not None or naming.listen:
            raise Refused("bad_request", "several views need a typed name or a word's id; teach the recording apart")
        if target.image is not None:
            raise Refused("bad_request", "several views come from the camera; for a video, run `showtell feed FILE`")
        self._hearing.check(naming)
        seen, view = self._selector.select_with_view(target)
        if target.object is not None and not (seen.live and is_undisturbed(seen.sighting, view.picture)):
            raise Refused("expired", f"object {seen.id} is not where it was; `showtell look` gives fresh ids")
        turning, end = Turning(seen.sighting, view), time.monotonic() + seconds
        while time.monotonic() < end:
            if caller.gone.wait(max(GLANCE_S, seconds / MOST_GLANCES)) or self._closing.is_set():
                raise Refused("cancelled", "the lesson was stopped before its time was up, and nothing was learned")
            self._glance(turning)
        sightings = unlike_views(turning.sightings)
        return self._jobs.change(lambda vocabulary: self._learn(vocabulary, seen, sightings, naming))

    def _glance(self, turning: Turning) -> None:
        view = self._views.take()
        self._jobs.run(lambda known: turning.add(known.learner.engine.segmenter, view, self._table.seen_in(view)))

    def _learn(
        self, vocabulary: Vocabulary, seen: TrackedSighting, sightings: list[Sighting], naming: Naming
    ) -> replies.Taught:
        learner, name = vocabulary.learner, None if naming.name is None else names.clean(naming.name)
        lessons = []
        with vocabulary.changing("teach") as edit:
            for sighting in sightings:
                lessons.append(taught := learner.teach(described := learner.describe(sighting), name, naming.word))
                lesson = records.Lesson.of(sighting, None, name)
                vocabulary.store_lesson(edit, taught.lesson, taught.word, lesson, described)
                vocabulary.store.beat()
            numbers = [each.lesson for each in lessons]
            which = f"lessons {numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else f"lesson {numbers[0]}"
            edit.summary = f"taught {which} as {vocabulary.label(taught.word)}"
        reply = replies.Taught(
            lesson=numbers[0],
            word=vocabulary.word(taught.word),
            new_word=lessons[0].new_word,
            unsure=[],
            sighting=seen.reply(),
            views=numbers,
        )
        self._events.publish("taught", **vars(reply))
        return reply
