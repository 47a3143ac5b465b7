"""What is on the table, and how does it look with nothing on it?"""

import base64
from collections.abc import Sequence

from ...learner import media
from ...learner.memory import Ranking
from ...learner.percepts import Box, Sighting
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.overlay import draw_answers
from ..perception.selection import Selector, Target
from ..perception.table import TableRecord
from ..perception.tracker import TrackedSighting, Tracker
from ..perception.views import View, Views
from ..runtime import replies
from .questions import Questions


class Looking:
    def __init__(
        self, jobs: Jobs, views: Views, tracker: Tracker, selector: Selector, table: TableRecord, questions: Questions
    ) -> None:
        self._jobs, self._views, self._tracker, self._table = jobs, views, tracker, table
        self._selector, self._questions = selector, questions

    def look(self, image: bytes | None = None, draw: bool = False) -> replies.Looked:
        view = self._views.take(image)

        def name_all(vocabulary: Vocabulary) -> list[replies.NamedSighting]:
            named = []
            for seen, ranking in self._tracker.look(vocabulary, view):
                self._questions.say(seen, ranking.answer)
                named.append(named_sighting(vocabulary, seen, ranking))
            return named

        objects = self._jobs.run(name_all)
        return replies.Looked(objects=objects, size=view.size, picture=_drawn(view, objects) if draw else None)

    def outline(self, target: Target, draw: bool = False) -> replies.Outlined:
        """What would be learned. It can then be taught by its id."""
        seen, view = self._selector.select_with_view(target)
        sighting = seen.reply()
        return replies.Outlined(sighting=sighting, size=view.size, picture=_drawn(view, [sighting]) if draw else None)

    def sightings(self, view: View) -> list[Sighting]:
        """The things in view, unnamed."""
        return [seen.sighting for seen in self._jobs.run(lambda vocabulary: self._tracker.survey(vocabulary, view))]

    def take_in(self, view: View) -> list[Sighting]:
        """The same, after the robot itself has moved things: none of them counts as just put down."""

        def survey(vocabulary: Vocabulary) -> list[Sighting]:
            scene, self._tracker.put_down = self._tracker.survey(vocabulary, view), None
            return [seen.sighting for seen in scene]

        return self._jobs.run(survey)

    def record_table(self, region: Box | None, clear: bool, image: bytes | None) -> replies.TableState:
        view = None if clear else self._views.take(image)

        def record(_: Vocabulary) -> None:
            self._table.record(view, region)
            self._tracker.reset()

        self._jobs.run(record)
        return replies.TableState(region=self._table.region)


def named_sighting(vocabulary: Vocabulary, seen: TrackedSighting, ranking: Ranking) -> replies.NamedSighting:
    said = vars(vocabulary.verdict(ranking))
    del said["candidates"]
    return replies.NamedSighting(**vars(seen.reply()), **said)


def _drawn(view: View, objects: Sequence[replies.Sighting]) -> str:
    return base64.b64encode(media.jpeg(draw_answers(view, objects))).decode()
