"""Where is the thing of that name?"""

from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.tracker import TrackedSighting, Tracker
from ..perception.views import View, Views
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.events import Events
from .hear import Hearing, Naming
from .questions import Questions


class Finder:
    def __init__(
        self, jobs: Jobs, views: Views, tracker: Tracker, questions: Questions, hearing: Hearing, events: Events
    ) -> None:
        self._jobs, self._views, self._tracker, self._questions = jobs, views, tracker, questions
        self._hearing, self._events = hearing, events

    def find(self, naming: Naming, caller: Caller, image: bytes | None = None) -> replies.Found:
        word, sureness = self._hearing.which_word(naming, caller)
        matches = []
        if word is not None:
            view = self._views.take(image)
            for seen, chance in self._jobs.run(lambda vocabulary: self.search(vocabulary, word.id, view)):
                matches.append(replies.Match(**vars(seen.reply()), confidence=chance))
        found = replies.Found(word=word, word_confidence=sureness, matches=matches)
        self._events.publish("found", **vars(found))
        return found

    def search(self, vocabulary: Vocabulary, word: int, view: View) -> list[tuple[TrackedSighting, float]]:
        """The things in view that go by this word, each with its chance, best first. Worker only."""
        matches = self._tracker.find(vocabulary, view, word)
        for seen, _ in matches:
            self._questions.say(seen, word)
        return matches
