"""The teaching protocol on the running robot, with a person as the teacher. Prompts go to standard error."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ...learner import names
from ...learner.errors import Refused
from ..client import Client, NoDaemon, ShowtellError
from .protocol import Attempt, Run, follow

type Reply = dict[str, Any]

HELP = """\
Show one thing at a time: a new one of its kind, or one that lies in a new way. Keep one of each kind for the end.
At a prompt, Enter goes on, X,Y points at the thing, "n" means that you have none to show, and "q" stops.
These are real lessons: the robot keeps them."""


class Stopped(Exception):
    """The person has had enough."""


def guide(socket: str | None, threshold: Fraction, categories: int | None, listen: bool) -> tuple[Reply, Run]:
    """The robot's status, and what happened. However the session ends, what was measured until then is kept."""
    robot, run = Client(socket), Run()
    status = robot.status()
    teacher = LiveTeacher(robot, run, categories, listen)
    _say(f"{'(mock robot) ' * robot.is_mock}{HELP}")
    if status["lessons"]:
        _say("It has earlier lessons, which affect the figures. `showtell serve --state DIR` starts a fresh robot.")
    try:
        with suppress(Stopped, EOFError, KeyboardInterrupt):
            for _ in follow(teacher, run, threshold):
                _say(f"  Precision {float(run.steps[-1].precision):.0%}; it must be over {float(threshold):.0%}.")
            teacher.finish()
        teacher.note_filing()
    except NoDaemon as error:
        _say(error.message)
    return status, run


class LiveTeacher:
    def __init__(self, robot: Client, run: Run, categories: int | None, listen: bool) -> None:
        self._robot, self._run, self._categories, self._listen = robot, run, categories, listen
        self._truths: dict[int, str] = {}
        self._stopping = False

    def introduce(self) -> str | None:
        while len(self._run.names) != self._categories:
            purpose = " for the report" * self._listen
            typed = self._read(f"Name category {len(self._run.names) + 1}{purpose}, or press Enter to finish:")
            if not typed:
                break
            try:
                name = names.clean(typed)
            except Refused as error:
                _say(f"  {error}")
                continue
            if self._introduced(name):
                _say("  That one has been introduced already.")
            elif self._lesson(name, f'Show "{name}" to teach it', self._robot.teach):
                return name
        return None

    def question(self, name: str) -> Attempt | None:
        asked = None if name in self._run.ran_out else self._attempt(f'Show another "{name}"', self._robot.ask)
        if asked is None:
            return None
        outcome = self._judge(name, asked["answer"])
        if not outcome.right:
            try:
                self._correct(name, asked["question"])
            except Stopped, EOFError, KeyboardInterrupt:
                self._stopping = True  # at the next prompt, so that this miss still counts
        return outcome

    def finish(self) -> None:
        """Ask about the things that were kept for the end, correcting nothing."""
        for name in self._run.names:
            if asked := self._attempt(f'Show the "{name}" that you kept for the end', self._robot.ask):
                self._run.final.append(self._judge(name, asked["answer"]))

    def note_filing(self) -> None:
        """A matcher may have moved lessons since they were given."""
        words = {lesson: word["id"] for word in self._robot.words()["words"] for lesson in word["lessons"]}
        self._run.filed = [(name, words.get(lesson)) for lesson, name in self._truths.items()]

    def _correct(self, name: str, question: int) -> None:
        def correct(name: str | None, **_: object) -> Reply:
            return self._robot.correct(name, question=question)

        self._lesson(name, "Correct it", correct, at_once=not self._listen)

    def _lesson(self, name: str, prompt: str, give: Callable[..., Reply], at_once: bool = False) -> bool:
        if self._listen:
            prompt += f'; after Enter, say "{name}"'
        taught = self._attempt(prompt, lambda at: give(None if self._listen else name, at=at), at_once)
        if taught:
            self._truths[taught["lesson"]] = name
            self._run.filed.append((name, taught["word"]["id"]))
        return taught is not None

    def _judge(self, name: str, word: Reply | None) -> Attempt:
        """A spoken answer is the name that its recording was given for."""
        said = None
        if word is not None:
            typed = [word["name"], *word["aliases"]] if word["name"] else []
            ours = [self._introduced(one) for one in typed] + [self._truths.get(word["example"])]
            said = name if name in ours else next(filter(None, ours), word["name"] or f"word {word['id']}")
        _say("  It does not know." if said is None else f'  {"Right" if said == name else "Wrong"}: it said "{said}".')
        return Attempt(name, said)

    def _introduced(self, name: str) -> str | None:
        return next((known for known in self._run.names if names.key(known) == names.key(name)), None)

    def _attempt(self, prompt: str, request: Callable[..., Reply], at_once: bool = False) -> Reply | None:
        """Try until the robot accepts, or the person gives it up. A refusal, as of a bare table, is not a miss."""
        while (typed := "" if at_once else self._read(f"{prompt}:").lower()) != "n":
            at_once = False
            point = re.fullmatch(r"(\d{1,6})\s*,\s*(\d{1,6})", typed)
            if typed and not point:
                _say('  Type X,Y, "n", "q" or nothing.')
                continue
            try:
                return request(at=point and [int(point[1]), int(point[2])])
            except NoDaemon:
                raise
            except ShowtellError as error:
                _say(f"  {error.message}")
        return None

    def _read(self, prompt: str) -> str:
        if not self._stopping:
            print(prompt, end=" ", file=sys.stderr, flush=True)
            if (typed := input().strip()).lower() != "q":
                return typed
        raise Stopped


def _say(text: str) -> None:
    print(text, file=sys.stderr)
