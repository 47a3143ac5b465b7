"""What the robot has lately said things are, so that it can be corrected after they have gone. Worker only."""

from ...learner.errors import Refused
from ..perception.recent import Held, Recent
from ..perception.tracker import TrackedSighting


class Claim(Held[TrackedSighting]):
    """The answer to a question, or what `look` or `find` said of an object."""

    def __init__(self, seen: TrackedSighting, word: int | None, question: int | None = None) -> None:
        super().__init__(seen)
        self.word, self.question = word, question
        self.correction: int | None = None  # the lesson that corrected it
        self.gave_name = False  # whether that lesson put a typed name to a word that had none


class Questions:
    def __init__(self, minutes: float) -> None:
        self._asked: Recent[Claim] = Recent(minutes)
        self._said: Recent[Claim] = Recent(minutes)
        self._latest: dict[int, int] = {}

    def ask(self, question: int, user: int, seen: TrackedSighting, word: int | None) -> None:
        claim = Claim(seen, word, question)
        self._asked.keep(question, claim)
        self._latest[user] = question
        self.say(seen, word)

    def say(self, seen: TrackedSighting, word: int | None) -> None:
        claim = self.about(seen)
        if claim.correction is None:  # a second correction still answers the first mistake
            claim.word = word

    def has_said(self, seen: TrackedSighting) -> bool:
        return self._said.get(seen.id) is not None

    def about(self, seen: TrackedSighting) -> Claim:
        claim = self._said.get(seen.id) or Claim(seen, None)
        self._said.keep(seen.id, claim)
        return claim

    def find(self, question: int | None, user: int) -> Claim:
        """That question, or else this user's latest."""
        if question is None and user not in self._latest:
            raise Refused("no_question", "there is no question to correct; run `showtell ask` first, or use `teach`")
        question = self._latest[user] if question is None else question
        if (claim := self._asked.get(question)) is None:
            raise Refused("expired", f"question {question} has expired, or never was; ask again, then correct")
        return claim
