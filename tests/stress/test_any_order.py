"""Every command that changes the lessons, in any order, against a model that is as simple as can be."""

import copy
import itertools
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from showtell.tools.client import ShowtellError
from support import scale
from support.daemons import on_disk, plain_daemon, refused, speckles, trace_of

names = st.sampled_from(["name-cup", "name-fork", "name-key", "name-star"])
picks = st.integers(0, 11)


@dataclass
class Model:
    """A lesson is known by bytes of its picture, which last through an export."""

    names: dict = field(default_factory=dict)  # of each word that there is
    homes: dict = field(default_factory=dict)  # each lesson's word
    denied: dict = field(default_factory=dict)  # each counter-example's word
    forgotten: dict = field(default_factory=dict, compare=False)  # the word that each was forgotten from
    former: dict = field(default_factory=dict, compare=False)  # the names of words that have gone

    def word(self, name):
        return next((word for word, called in self.names.items() if name in called), None)

    def forget(self, lesson):
        self.forgotten[lesson] = self.homes.pop(lesson, None) or self.denied.pop(lesson)

    def drop_empty_words(self):
        for word in set(self.names) - set(self.homes.values()):
            self.former[word] = self.names.pop(word)
        for lesson in [lesson for lesson, word in self.denied.items() if word not in self.names]:
            self.forget(lesson)


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.daemon = plain_daemon(engine="support.denying:Denying", snapshots={"keep": 100}).start()
        self.robot, self.model, self.seeds = self.daemon.client, Model(), itertools.count()
        self.past, self.future = [], []  # None in the past is what lies behind a purge
        self.traces, self.purged, self.saved, self.exported = {}, set(), [], None
        self.nameless = set()  # words whose only name was purged from the snapshot that they came back from

    def teardown(self):
        log = self.daemon.log()
        self.daemon.kill()
        self.daemon.close()
        assert "Traceback" not in log

    def change(self):
        self.past, self.future = [*self.past, copy.deepcopy(self.model)], []
        return self.model

    def trace(self, lesson):
        return self.traces.get(lesson) or self.traces.setdefault(lesson, trace_of(self.robot, lesson))

    def observed(self):
        words = self.robot.words()["words"]
        return Model(
            {word["id"]: [word["name"], *word["aliases"]] if word["name"] else [] for word in words},
            {self.trace(lesson): word["id"] for word in words for lesson in word["lessons"]},
            {self.trace(lesson): word["id"] for word in words for lesson in word["counterexamples"]},
        )

    def a_lesson(self, pick, kinds=("lessons", "counterexamples")):
        lessons = sorted(lesson for word in self.robot.words()["words"] for kind in kinds for lesson in word[kind])
        return lessons[pick % len(lessons)]

    def a_name(self, pick):
        known = sorted(name for called in self.model.names.values() for name in called)
        return known[pick % len(known)]

    has_names = precondition(lambda self: any(self.model.names.values()))

    @initialize(first=st.lists(names, min_size=3, max_size=6))
    def begin(self, first):
        for name in first:
            self.teach(name)

    @rule(name=names)
    def teach(self, name):
        known = self.model.word(name)
        reply = self.robot.teach(f" {name.upper()} " if known else name, image=speckles(next(self.seeds)))
        self.change().homes[self.trace(reply["lesson"])] = word = known or reply["word"]["id"]
        self.model.names.setdefault(word, [name])
        self.purged.discard(name.encode())

    @has_names
    @rule(pick=picks)
    def deny(self, pick):
        reply = self.robot.teach(name := self.a_name(pick), image=speckles(next(self.seeds)), no=True)
        self.change().denied[self.trace(reply["lesson"])] = self.model.word(name)

    @has_names
    @rule(pick=picks, whole=st.booleans())
    def forget(self, pick, whole):
        model = self.change()
        if whole:
            self.robot.forget(name := self.a_name(pick))
            for lesson in [lesson for lesson, word in model.homes.items() if word == model.word(name)]:
                model.forget(lesson)
        else:
            self.robot.forget(lesson=(lesson := self.a_lesson(pick)))
            model.forget(self.traces[lesson])
        model.drop_empty_words()

    @has_names
    @rule(pick=picks, other=names)
    def merge_or_rename(self, pick, other):
        word, into = self.model.word(name := self.a_name(pick)), self.model.word(other)
        if into is None:
            self.robot.rename(name, other)
            self.change().names[word] = [other if old == name else old for old in self.model.names[word]]
            self.purged.discard(other.encode())
        elif into != word:
            self.robot.merge(name, other)
            model = self.change()
            model.names[into] += model.names.pop(word)
            for owned in (model.homes, model.denied, model.forgotten):
                owned.update({lesson: into for lesson, home in owned.items() if home == word})

    @has_names
    @rule(pick=picks, name=names)
    def move(self, pick, name):
        word = self.robot.move(lesson := self.a_lesson(pick, ["lessons"]), name)["word"]["id"]
        self.change().homes[self.traces[lesson]] = word = self.model.word(name) or word
        self.model.names.setdefault(word, [name])
        self.model.drop_empty_words()
        self.purged.discard(name.encode())

    @rule(name=names, pick=st.none() | picks)
    def purge(self, name, pick):
        model, by_lesson = self.model, pick is not None and bool(self.model.homes)
        if by_lesson:
            which = {"lesson": self.a_lesson(pick)}
            must, texts = {self.traces[which["lesson"]]}, []
        else:
            which = {"word": name}
            words = {model.word(name)} | {word for word, called in model.former.items() if name in called}
            must = {lesson for lesson, word in (model.homes | model.denied | model.forgotten).items() if word in words}
            texts = [name]
        try:
            preview = self.robot.forget(**which, purge=True, preview=True)
        except ShowtellError as error:
            assert error.code == "unknown_word" and not must and name.encode() not in on_disk(self.daemon).lower()
            return
        assert self.observed() == model
        reply = self.robot.forget(**which, purge=True)
        assert {**reply, "summary": ""} == {**preview, "summary": ""}
        erased = {self.traces[lesson] for lesson in reply["lessons"]}
        before = set(model.homes) | set(model.denied) | set(model.forgotten)
        for lesson in must.intersection(model.homes | model.denied):
            model.forget(lesson)
        model.drop_empty_words()
        if by_lesson and model.forgotten[min(must)] not in model.names:  # the word went with its last lesson
            must |= {lesson for lesson, word in model.forgotten.items() if word == model.forgotten[min(must)]}
        assert erased & before == must, (which, reply)
        self.purged |= erased | {text.lower().encode() for text in texts + reply["names"]}
        self.past, self.future, model.forgotten, model.former = [None], [], {}, {}
        self.saved = [(snapshot, None, [None], []) for snapshot, *_ in self.saved]

    @rule()
    def undo(self):
        if self.past and self.past[-1]:
            self.robot.undo()
            self.future = [*self.future, self.model]
            *self.past, self.model = self.past
        elif self.past:
            with suppress(ShowtellError):  # what it may not do is bring back anything that was purged
                self.robot.undo(past_purge=True)
                self.future, self.model = [*self.future, self.model], self.observed()
        else:
            with refused("nothing_to_undo"):
                self.robot.undo()

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.robot.redo()
        self.past = [*self.past, self.model]
        *self.future, self.model = self.future

    @rule(back=st.booleans())
    def export_or_import(self, back):
        if not (back and self.exported):
            self.robot.export(self.daemon.folder / "export.zip")
            self.exported = copy.deepcopy(self.model)
            return
        before, there = copy.deepcopy(self.model), self.exported
        if self.robot.import_(self.daemon.folder / "export.zip")["lessons"]:
            self.change()
            self.model = self.observed()
            here = self.model.homes | self.model.denied
            self.model.forgotten = {lesson: word for lesson, word in before.forgotten.items() if lesson not in here}
            self.model.former = dict(before.former)
            if not all(there.names.values()):
                self.nameless |= {word for word, called in self.model.names.items() if not called}
        assert self.model.homes.items() >= before.homes.items() and self.model.denied.items() >= before.denied.items()
        assert set(self.model.homes) == set(before.homes) | set(there.homes)
        for lesson in set(there.homes) - set(before.homes):
            called = there.names[there.homes[lesson]]
            assert len(called) != 1 or before.word(called[0]) in (None, self.model.homes[lesson])
        with zipfile.ZipFile(self.daemon.folder / "export.zip") as archive:
            carried = b"".join(map(archive.read, archive.namelist()))
        self.purged = {trace for trace in self.purged if trace not in carried and trace not in carried.lower()}

    @rule(pick=st.none() | picks)
    def snapshot_or_restore(self, pick):
        now = copy.deepcopy(self.model), self.past, self.future
        if pick is None or not self.saved:
            self.saved.append((self.robot.snapshot()["name"], *now))
            return
        snapshot, model, self.past, self.future = self.saved[pick % len(self.saved)]
        self.saved.append((self.robot.restore(snapshot)["previous"], *now))
        self.model = copy.deepcopy(model) or self.observed()
        self.nameless |= {word for word, called in self.model.names.items() if not called}

    @rule(kill=st.booleans())
    def restart(self, kill):
        self.daemon.kill() if kill else self.daemon.stop()
        self.daemon.start()

    @invariant()
    def agrees_and_holds_nothing_that_was_purged(self):
        self.past, self.future = copy.deepcopy((self.past, self.future))
        assert self.observed() == self.model and self.robot.status()["notices"] == []
        called = [name for each in self.model.names.values() for name in each]
        assert len(called) == len(set(called))
        assert {word for word, each in self.model.names.items() if not each} <= self.nameless
        stored = on_disk(self.daemon).lower() if self.purged else b""
        assert [trace for trace in self.purged if trace.lower() in stored] == []


def test_commands_in_any_order_agree_with_a_simple_model_and_a_purge_leaves_no_byte():
    run_state_machine_as_test(Machine, settings=settings(max_examples=scale(4, 150), stateful_step_count=40))
