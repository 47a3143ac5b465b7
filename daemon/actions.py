"""Teach, ask, correct, hear, look and find. Each waits for its senses on the caller's thread, then uses the worker."""

from __future__ import annotations

import base64
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..learner import media, names
from ..learner.errors import Refused
from ..learner.finding import match_chance
from ..learner.lexicon import PERSON
from ..learner.percepts import Point, Sound
from ..learner.speech.word import isolate_word
from . import replies
from .caller import Caller
from .eyes import Seen, View
from .lessons import records
from .lessons.vocabulary import Vocabulary
from .overlay import draw_answers
from .questions import Claim, Questions

if TYPE_CHECKING:
    from .robot import Robot


@dataclass(frozen=True)
class Target:
    """Which object a command means."""

    image: bytes | None = None
    at: Point | None = None
    object: int | None = None


@dataclass(frozen=True)
class Naming:
    """How a command gives a word. With none of these, the robot listens."""

    name: str | None = None
    word: int | None = None
    audio: bytes | Sound | None = None  # a file, or an utterance that the robot has heard
    listen: bool = False


class Actions:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._mind = robot.mind
        self._eyes = robot.eyes
        self._questions = Questions(robot.config.question_minutes)

    def teach(self, target: Target, naming: Naming, caller: Caller) -> replies.Taught:
        self._check(naming)
        seen = self.choose(target)
        sound = self._sound(naming, caller)
        return self._mind.change(lambda vocabulary: self._learn(vocabulary, seen, naming, sound))

    def correct(self, question: int | None, number: int | None, naming: Naming, caller: Caller) -> replies.Taught:
        self._check(naming)
        claim = self._claim(question, number, caller)
        sound = self._sound(naming, caller)
        return self._mind.change(lambda vocabulary: self._learn(vocabulary, claim.seen, naming, sound, claim))

    def deny(self, target: Target, naming: Naming, caller: Caller) -> replies.Taught:
        """This thing is not that word."""
        if (naming.name is not None or naming.word is not None) and (naming.audio is not None or naming.listen):
            raise Refused("bad_request", "a counter-example keeps no recording; type the word or say it, not both")
        self._check(naming)
        seen = self.choose(target)
        word, _ = self.which_word(naming, caller)
        if word is None:
            raise Refused("unknown_word", "that word is not known; teach it before saying what it is not")
        return self._mind.change(lambda vocabulary: self._deny(vocabulary, seen, word.id))

    def deny_answer(self, question: int | None, number: int | None, caller: Caller) -> replies.Taught:
        """The answer was wrong, and no name is offered."""
        claim = self._claim(question, number, caller)
        if (word := claim.word) is None:
            cure = "give its name, or use `showtell teach NAME --no`"
            raise Refused("bad_request", f'the answer was "I don\'t know", so there is nothing to deny; {cure}')
        return self._mind.change(lambda vocabulary: self._deny(vocabulary, claim.seen, word, claim))

    def ask(self, target: Target, caller: Caller) -> replies.Asked:
        view = self._camera_view(target)

        def answer(vocabulary: Vocabulary) -> replies.Asked:
            seen = self._choose(vocabulary, target, view)
            ranking, question = self._eyes.ranking(vocabulary, seen), self._mind.store.ids.take("question")
            self._questions.ask(question, caller.user, seen, ranking.answer)
            return replies.Asked(**vars(vocabulary.verdict(ranking)), question=question, sighting=seen.reply())

        asked = self._mind.run(answer)
        self._robot.voice.answer(asked.answer)
        self._robot.events.publish("asked", **vars(asked))
        return asked

    def hear(self, naming: Naming, caller: Caller) -> replies.Verdict:
        sound = self._sound(naming, caller)
        assert sound is not None
        heard = self._mind.run(lambda vocabulary: vocabulary.verdict(vocabulary.learner.matcher.recognise(sound)))
        self._robot.events.publish("heard", **vars(heard))
        return heard

    def look(self, image: bytes | None = None, draw: bool = False) -> replies.Looked:
        view = self.view(image)

        def name_all(vocabulary: Vocabulary) -> list[replies.NamedSighting]:
            named = []
            for seen in self._eyes.survey(vocabulary, view):
                ranking = self._eyes.ranking(vocabulary, seen)
                self._questions.say(seen, ranking.answer)
                answer = vocabulary.answer(ranking)
                named.append(replies.NamedSighting(**vars(seen.reply()), answer=answer, confidence=ranking.confidence))
            return named

        objects = self._mind.run(name_all)
        picture = base64.b64encode(media.jpeg(draw_answers(view, objects))).decode() if draw else None
        return replies.Looked(objects=objects, size=view.size, picture=picture)

    def find(self, naming: Naming, caller: Caller, image: bytes | None = None) -> replies.Found:
        word, sureness = self.which_word(naming, caller)
        matches = []
        if word is not None:
            view = self.view(image)
            for seen, chance in self._mind.run(lambda vocabulary: self.search(vocabulary, word.id, view)):
                matches.append(replies.Match(**vars(seen.reply()), confidence=chance))
        found = replies.Found(word=word, word_confidence=sureness, matches=matches)
        self._robot.events.publish("found", **vars(found))
        return found

    def which_word(self, naming: Naming, caller: Caller) -> tuple[replies.Word | None, float]:
        """The word that is meant, and the chance that it was understood. None is a spoken word that is not known."""
        if naming.name is None and naming.word is None:
            heard = self.hear(naming, caller)
            return heard.answer, heard.confidence
        return self._mind.run(lambda vocabulary: vocabulary.word(vocabulary.resolve(naming.name, naming.word))), 1.0

    def search(self, vocabulary: Vocabulary, word: int, view: View) -> list[tuple[Seen, float]]:
        """The things in view that go by this word, each with its chance, best first. Worker only."""
        matches = []
        for seen in self._eyes.survey(vocabulary, view):
            if chance := match_chance(self._eyes.ranking(vocabulary, seen), word):
                self._questions.say(seen, word)
                matches.append((seen, chance))
        return sorted(matches, key=lambda match: -match[1])

    def view(self, image: bytes | None = None) -> View:
        """Files are decoded on the worker, so that many large ones at once cannot fill the memory."""
        return self._eyes.view() if image is None else self._mind.run(lambda _: self._eyes.view(image))

    def choose(self, target: Target) -> Seen:
        view = self._camera_view(target)
        return self._mind.run(lambda vocabulary: self._choose(vocabulary, target, view))

    def _camera_view(self, target: Target) -> View | None:
        if target.object is not None and (target.at is not None or target.image is not None):
            raise Refused("bad_request", "an object's id already says which it is; leave out the point and the image")
        return self._eyes.view() if target.image is None and target.object is None else None

    def _choose(self, vocabulary: Vocabulary, target: Target, view: View | None) -> Seen:
        if target.object is not None:
            return self._eyes.recall(target.object)
        return self._eyes.choose(vocabulary, view or self._eyes.view(target.image), target.at)

    def _claim(self, question: int | None, number: int | None, caller: Caller) -> Claim:
        """A question, or what was said of the object with this number; with neither, the caller's latest question."""
        if question is not None and number is not None:
            raise Refused("bad_request", "give the question or the object to correct, not both")
        if number is None:
            return self._mind.run(lambda _: self._questions.find(question, caller.user))
        return self._mind.run(lambda _: self._questions.about(self._eyes.recall(number)))

    def _check(self, naming: Naming) -> None:
        """Refuse a bad name before anyone is asked to speak."""
        if naming.word is not None:
            self._mind.run(lambda vocabulary: vocabulary.resolve(naming.name, naming.word))
        elif naming.name is not None:
            names.clean(naming.name)

    def _sound(self, naming: Naming, caller: Caller) -> Sound | None:
        audio, robot = naming.audio, self._robot
        if audio is not None and naming.listen:
            raise Refused("bad_request", "give a recording or ask the robot to listen, not both")
        if audio is None:
            if not naming.listen and (naming.name is not None or naming.word is not None):
                return None
            robot.voice.hush()
            audio = robot.ears.listen(robot.config.listen_seconds, lambda: caller.gone.is_set() or robot.closing)
        return self._mind.run(lambda _: isolate_word(media.read_sound(audio) if isinstance(audio, bytes) else audio))

    def _learn(
        self, vocabulary: Vocabulary, seen: Seen, naming: Naming, sound: Sound | None, claim: Claim | None = None
    ) -> replies.Taught:
        learner, name = vocabulary.learner, None if naming.name is None else names.clean(naming.name)
        described = learner.describe(seen.sighting, sound)
        was_named = name is not None and learner.lexicon.named(name) is not None
        with vocabulary.changing("correct" if claim else "teach") as edit:
            replaced = _withdraw(vocabulary, claim, keep=naming.word) if claim else None
            taught = learner.teach(described, name, naming.word, claim.word if claim else None)
            records.write_lesson(
                edit.database, taught.lesson, taught.word, records.Lesson.of(seen.sighting, sound, name)
            )
            vocabulary.features.write(edit.database, taught.lesson, described)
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
        self._robot.events.publish("corrected" if claim else "taught", **vars(reply))
        return reply

    def _deny(self, vocabulary: Vocabulary, seen: Seen, word: int, claim: Claim | None = None) -> replies.Taught:
        learner = vocabulary.learner
        described = learner.describe(seen.sighting)
        with vocabulary.changing("correct" if claim else "teach") as edit:
            replaced = _withdraw(vocabulary, claim, keep=None) if claim else None
            lesson = learner.deny(described.look, word)
            records.write_lesson(edit.database, lesson, -word, records.Lesson.of(seen.sighting, None, None))
            vocabulary.features.write(edit.database, lesson, described)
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
        self._robot.events.publish("denied", **vars(reply))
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
