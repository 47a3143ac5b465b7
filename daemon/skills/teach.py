"""This is a cup; no, that was a fork; that is not my mug."""

from ...learner import names
from ...learner.errors import Refused
from ...learner.lexicon import PERSON
from ...learner.sentences.naming import NameFinder
from ...learner.sentences.utterance import Speech
from ..lessons import records
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.selection import Selector, Target
from ..perception.tracker import TrackedSighting, Tracker
from ..runtime import replies
from ..runtime.caller import Caller
from ..runtime.events import Events
from .hear import Hearing, Naming
from .questions import Claim, Questions


class Teaching:
    def __init__(
        self, jobs: Jobs, selector: Selector, tracker: Tracker, questions: Questions, hearing: Hearing, events: Events
    ) -> None:
        self._jobs, self._selector, self._tracker, self._questions = jobs, selector, tracker, questions
        self._hearing, self._events, self._names = hearing, events, NameFinder(hearing.listener)

    def teach(self, target: Target, naming: Naming, caller: Caller) -> replies.Taught:
        self._hearing.check(naming)
        seen = self._selector.select(target)
        sound = self._hearing.sound(naming, caller)
        return self._jobs.change(lambda vocabulary: self._learn(vocabulary, seen, naming, sound))

    def correct(self, question: int | None, target: Target, naming: Naming, caller: Caller) -> replies.Taught:
        self._hearing.check(naming)
        claim = self._claim(question, target, caller)
        sound = self._hearing.sound(naming, caller)
        return self._jobs.change(lambda vocabulary: self._learn(vocabulary, claim.seen, naming, sound, claim))

    def deny(self, target: Target, naming: Naming, caller: Caller) -> replies.Taught:
        """This thing is not that word."""
        if (naming.name is not None or naming.word is not None) and (naming.audio is not None or naming.listen):
            raise Refused("bad_request", "a counter-example keeps no recording; type the word or say it, not both")
        self._hearing.check(naming)
        seen = self._selector.select(target)
        word, _ = self._hearing.which_word(naming, caller)
        if word is None:
            raise Refused("unknown_word", "that word is not known; teach it before saying what it is not")
        return self._jobs.change(lambda vocabulary: self._deny(vocabulary, seen, word.id))

    def deny_answer(self, question: int | None, target: Target, caller: Caller) -> replies.Taught:
        """The answer was wrong, and no name is offered."""
        claim = self._claim(question, target, caller)
        if (word := claim.word) is None:
            cure = "give its name, or use `showtell teach NAME --no`"
            raise Refused("bad_request", f'the answer was "I don\'t know", so there is nothing to deny; {cure}')
        return self._jobs.change(lambda vocabulary: self._deny(vocabulary, claim.seen, word, claim))

    def _claim(self, question: int | None, target: Target, caller: Caller) -> Claim:
        """A question, or what is said of an object; with neither, the caller's latest question."""
        if target == Target():
            return self._jobs.run(lambda _: self._questions.find(question, caller.user))
        if question is not None:
            raise Refused("bad_request", "give the question or the object to correct, not both")
        seen = self._selector.select(target)

        def claim(vocabulary: Vocabulary) -> Claim:
            if target.object is None or not self._questions.has_said(seen):  # it has only been outlined
                self._questions.say(seen, self._tracker.ranking(vocabulary, seen).answer)
            return self._questions.about(seen)

        return self._jobs.run(claim)

    def _learn(
        self,
        vocabulary: Vocabulary,
        seen: TrackedSighting,
        naming: Naming,
        sound: Speech | None,
        claim: Claim | None = None,
    ) -> replies.Taught:
        learner, name = vocabulary.learner, None if naming.name is None else names.clean(naming.name)
        described, named = learner.describe(seen.sighting), None
        if sound is not None:
            named = self._names.find(learner, sound, described.look, vocabulary.said)
            described = described._replace(sound=named.features(learner))
        was_named = name is not None and learner.lexicon.named(name) is not None
        with vocabulary.changing("correct" if claim else "teach") as edit:
            replaced = _withdraw(vocabulary, claim, keep=naming.word) if claim else None
            taught = learner.teach(
                described, name, naming.word, claim.word if claim else None, named.spelt if named else None
            )
            recording, utterance = (named.name.sound, named.utterance) if named else (None, None)
            lesson = records.Lesson.of(seen.sighting, recording, name, utterance)
            vocabulary.store_lesson(edit, taught.lesson, taught.word, lesson, described)
            if named:
                vocabulary.note(edit, taught.lesson, named)
            if claim and claim.word is not None:
                records.write_rejection(edit.database, taught.lesson, claim.word)
            edit.summary = f"taught lesson {taught.lesson} as {vocabulary.label(taught.word)}"
        if claim:
            claim.correction, claim.gave_name = taught.lesson, name is not None and not was_named
        reply = replies.Taught(
            lesson=taught.lesson,
            word=vocabulary.word(taught.word),
            new_word=taught.new_word,
            unsure=[vocabulary.word(word) for word in taught.unsure],
            sighting=seen.reply(),
            question=claim.question if claim else None,
            replaced=replaced,
        )
        self._events.publish("corrected" if claim else "taught", **vars(reply))
        return reply

    def _deny(
        self, vocabulary: Vocabulary, seen: TrackedSighting, word: int, claim: Claim | None = None
    ) -> replies.Taught:
        learner = vocabulary.learner
        described = learner.describe(seen.sighting)
        with vocabulary.changing("correct" if claim else "teach") as edit:
            replaced = _withdraw(vocabulary, claim, keep=None) if claim else None
            lesson = learner.deny(described.look, word)
            vocabulary.store_lesson(edit, lesson, -word, records.Lesson.of(seen.sighting, None, None), described)
            edit.summary = f"taught lesson {lesson} as not {vocabulary.label(word)}"
        if claim:
            claim.correction, claim.gave_name = lesson, False
        reply = replies.Taught(
            lesson=lesson,
            word=vocabulary.word(word),
            new_word=False,
            unsure=[],
            sighting=seen.reply(),
            question=claim.question if claim else None,
            replaced=replaced,
            no=True,
        )
        self._events.publish("denied", **vars(reply))
        return reply


def _withdraw(vocabulary: Vocabulary, claim: Claim, keep: int | None) -> int | None:
    """Drop the claim's earlier correction, and any name that only it vouched for."""
    lexicon, lesson = vocabulary.learner.lexicon, claim.correction
    if lesson is None or lexicon.get(lesson) is None:
        return None
    word = lexicon.entry(lesson).word
    if word == keep and lexicon.lessons(word) == [lesson]:
        raise Refused("same_word", f"it has been corrected to {vocabulary.label(word)} already")
    vocabulary.learner.put(lesson, None)
    if claim.gave_name and word in lexicon and all(lexicon.entries[i].by != PERSON for i in lexicon.lessons(word)):
        lexicon.call(word, ())
    return lesson
