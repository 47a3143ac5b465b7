"""What is this?"""

from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.selection import Selector, Target
from ..perception.tracker import Tracker
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.events import Events
from ..speech.speech_output import SpeechOutput
from .questions import Questions


class Asking:
    def __init__(
        self,
        jobs: Jobs,
        selector: Selector,
        tracker: Tracker,
        questions: Questions,
        output: SpeechOutput,
        events: Events,
    ) -> None:
        self._jobs, self._selector, self._tracker, self._questions = jobs, selector, tracker, questions
        self._output, self._events = output, events

    def ask(self, target: Target, caller: Caller) -> replies.Asked:
        view = self._selector.camera_view(target)

        def answer(vocabulary: Vocabulary) -> replies.Asked:
            seen = self._selector.resolve(vocabulary, target, view)
            ranking, question = self._tracker.ranking(vocabulary, seen), self._jobs.store.ids.take("question")
            self._questions.ask(question, caller.user, seen, ranking.answer)
            return replies.Asked(**vars(vocabulary.verdict(ranking)), question=question, sighting=seen.reply())

        asked = self._jobs.run(answer)
        self._output.answer(asked.answer)
        self._events.publish("asked", **vars(asked))
        return asked
