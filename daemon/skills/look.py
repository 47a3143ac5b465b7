"""What is on the table, and how does it look with nothing on it?"""

import base64

from ...learner import media
from ...learner.percepts import Box, Sighting
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.overlay import draw_answers
from ..perception.table import TableRecord
from ..perception.tracker import Tracker
from ..perception.views import View, Views
from ..runtime import replies
from .questions import Questions


class Looking:
    def __init__(self, jobs: Jobs, views: Views, tracker: Tracker, table: TableRecord, questions: Questions) -> None:
        self._jobs, self._views, self._tracker, self._table = jobs, views, tracker, table
        self._questions = questions

    def look(self, image: bytes | None = None, draw: bool = False) -> replies.Looked:
        view = self._views.take(image)

        def name_all(vocabulary: Vocabulary) -> list[replies.NamedSighting]:
            named = []
            for seen in self._tracker.survey(vocabulary, view):
                ranking = self._tracker.ranking(vocabulary, seen)
                self._questions.say(seen, ranking.answer)
                answer = vocabulary.answer(ranking)
                named.append(replies.NamedSighting(**vars(seen.reply()), answer=answer, confidence=ranking.confidence))
            return named

        objects = self._jobs.run(name_all)
        picture = base64.b64encode(media.jpeg(draw_answers(view, objects))).decode() if draw else None
        return replies.Looked(objects=objects, size=view.size, picture=picture)

    def sightings(self, view: View) -> list[Sighting]:
        """The things in view, unnamed."""
        return [seen.sighting for seen in self._jobs.run(lambda vocabulary: self._tracker.survey(vocabulary, view))]

    def record_table(self, region: Box | None, clear: bool, image: bytes | None) -> replies.TableState:
        view = None if clear else self._views.take(image)

        def record(_: Vocabulary) -> None:
            self._table.record(view, region)
            self._tracker.reset()

        self._jobs.run(record)
        return replies.TableState(region=self._table.region)
