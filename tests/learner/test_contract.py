"""What every engine and every word matcher must do."""

from functools import cache

import numpy as np
import pytest

from showtell.learner.learner import Described, Learner
from showtell.learner.media import read_picture
from showtell.learner.memory import Setup
from showtell.learner.registry import ENGINES, MATCHERS, make_engine, make_matcher
from showtell.learner.speech.word import isolate_word
from support.daemons import photo
from support.voices import joined, said

NAMES = ("cup", "screwdriver", "star", "horse")
KINDS = [(make_engine, name) for name in (*ENGINES, "support.plain:ByColour")]
KINDS += [(make_matcher, name) for name in MATCHERS]
SETUP = Setup()

each_kind = pytest.mark.parametrize(("make", "name"), KINDS, ids=[f"{m.__name__[5:]} {n}" for m, n in KINDS])


def percept(memory, thing):
    if hasattr(memory, "segmenter"):
        return memory.segmenter.portrait(read_picture(photo(thing))[0])
    return isolate_word(joined(0.2, said(thing), 0.2))


@cache
def features(make, name, thing):
    memory = make(name, SETUP)
    return memory.describe(percept(memory, thing))


def taught(make, name):
    memory = make(name, SETUP)
    for number, thing in enumerate(NAMES, 1):
        memory.learn(number, 10 * number, features(make, name, thing))
    return memory


def outcome(memory, given):
    ranking = memory.rank(given)
    return ranking.words.tolist(), ranking.scores.tolist(), ranking.known


@each_kind
def test_an_empty_one_has_no_answer(make, name):
    memory = make(name, SETUP)
    assert outcome(memory, features(make, name, "cup")) == ([], [], False)
    assert memory.recognise(percept(memory, "cup")).answer is None


@each_kind
def test_it_knows_what_it_was_taught_and_ranks_every_word(make, name):
    memory = taught(make, name)
    for number, thing in enumerate(NAMES, 1):
        words, scores, _ = outcome(memory, features(make, name, thing))
        assert memory.recognise(percept(memory, thing)).answer == words[0] == 10 * number
        assert sorted(words) == [10, 20, 30, 40] and scores == sorted(scores, reverse=True) and sum(scores) < 1 + 1e-9


@each_kind
def test_asking_changes_nothing_and_a_seed_repeats(make, name):
    memory, stranger = taught(make, name), features(make, name, "banana")
    assert outcome(memory, stranger) == outcome(memory, stranger) == outcome(taught(make, name), stranger)


@each_kind
def test_features_do_not_depend_on_lessons_and_survive_storing(make, name):
    memory, first = taught(make, name), features(make, name, "cup")
    stored = np.ndarray(first.shape, first.dtype.str, memory.describe(percept(memory, "cup")).tobytes())
    assert outcome(memory, stored) == outcome(memory, first)


@each_kind
def test_a_word_goes_with_its_last_lesson_and_a_lesson_can_move(make, name):
    memory, cup = taught(make, name), features(make, name, "cup")
    memory.forget(1)
    assert 10 not in outcome(memory, cup)[0]
    memory.learn(1, 50, cup)
    assert memory.rank(cup).answer == 50
    for lesson in (1, 2, 3, 4):
        memory.forget(lesson)
    assert outcome(memory, cup)[0] == []


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("matcher", MATCHERS)
def test_any_engine_goes_with_any_matcher_and_none_overrules_a_typed_name(engine, matcher):
    learner = Learner(SETUP, engine, matcher)

    def teach(thing, name=None):
        return learner.teach(
            Described(features(make_engine, engine, thing), features(make_matcher, matcher, thing)), name
        )

    typed = [teach("cup", "cup"), teach("cup", "mug"), teach("horse", "cup")]
    for thing in NAMES * 2:
        teach(thing)
    assert [learner.lexicon.names(learner.lexicon.entry(one.lesson).word) for one in typed] == [
        ("cup",),
        ("mug",),
        ("cup",),
    ]
    assert len(learner.lexicon.entries) == 11
