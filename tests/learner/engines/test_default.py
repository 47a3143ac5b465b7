import itertools

import numpy as np
import pytest

from showtell.hal.mock import DRAWINGS, World
from showtell.learner.engines.default import DefaultEngine
from showtell.learner.finding import MATCH


class Robot:
    def __init__(self, setup):
        self.engine, self.world, self._lessons = DefaultEngine(setup), World(0), itertools.count(1)

    def see(self, thing, **how):
        self.world.clear()
        self.world.place(thing, **how)
        return self.engine.segmenter.portrait(self.world.render())

    def teach(self, word, thing, **how):
        self.engine.learn(next(self._lessons), word, self.engine.describe(self.see(thing, **how)))

    def ask(self, thing, **how):
        return self.engine.recognise(self.see(thing, **how))


@pytest.fixture
def robot(setup):
    return Robot(setup)


def test_with_one_word_known_other_things_in_the_same_style_are_unknown(robot):
    robot.teach(1, "cup")
    assert [thing for thing in DRAWINGS if robot.ask(thing).known] == ["cup"]


def test_colour_parts_two_names_but_does_not_split_one(robot):
    robot.teach(1, "cup", colour="red")
    assert robot.ask("cup", colour="blue").answer == 1
    robot.teach(2, "cup", colour="blue")
    robot.world.set_table("darkgreen", light=0.7)
    assert [robot.ask("cup", colour=colour).answer for colour in ("red", "blue")] == [1, 2]
    assert robot.ask("cup", colour="blue").chance(1) < 0.05


def test_the_right_colour_does_not_find_a_thing_of_another_shape(robot):
    robot.teach(1, "cup", colour="red")
    robot.teach(2, "ball", colour="blue")
    ranking = robot.ask("cup", colour="blue")
    assert ranking.chance(1) > MATCH > ranking.chance(2)


def test_a_search_stops_early_at_what_is_plainly_not_its_word_and_at_nothing_else(robot):
    for word, (thing, colour) in enumerate((("cup", "red"), ("cup", "blue"), ("horse", None))):
        robot.teach(word, thing, colour=colour)
    cup = robot.see("cup", colour="green", variant=1)
    whole, as_horse = robot.engine.recognise(cup), robot.engine.recognise_as(cup, 2)
    as_first = robot.engine.recognise_as(cup, whole.first)
    assert (as_horse.only_for, as_first.only_for) == (2, None) and np.array_equal(as_first.scores, whole.scores)


@pytest.mark.long
def test_a_word_covers_unlike_looks(robot):
    for word, thing in ((1, "horse"), (1, "fork"), (1, "ball"), (2, "key")):
        robot.teach(word, thing)
    assert [robot.ask(thing).answer for thing in ("horse", "fork", "ball", "key", "star")] == [1, 1, 1, 2, None]


@pytest.mark.long
def test_things_of_one_kind_share_their_concepts_and_other_things_do_not(robot):
    for word, thing in enumerate(things := ("cup", "horse", "car", "key")):
        robot.teach(word, thing, variant=0)
    for word, thing in enumerate(things):
        compared = robot.engine.compare(list(robot.engine.queries(robot.see(thing, variant=1)))[-1])
        own = compared.words[compared.shortlist] == word
        assert compared.likeness.concepts[own].min() > compared.likeness.concepts[~own].max() + 0.2


@pytest.mark.long
def test_lessons_of_one_object_reach_as_far_together_as_one_does(robot):
    robot.teach(1, "cup", variant=0)
    other = robot.engine.describe(robot.see("cup", variant=1))
    before = robot.engine.rank(other).confidence
    for _ in range(2):
        robot.teach(1, "cup", variant=0)
    assert robot.engine.rank(other).confidence > before - 0.05


@pytest.mark.long
def test_the_newest_name_of_a_thing_is_its_answer_and_the_older_still_finds_it(robot):
    for word in (1, 1, 1, 2):
        robot.teach(word, "boy")
    for ranking in (robot.ask("boy") for _ in range(4)):
        assert ranking.answer == 2 and min(ranking.chance(word) for word in (1, 2)) > 0.9


def test_a_counterexample_narrows_a_word_to_the_very_object_until_it_is_forgotten(robot):
    robot.teach(1, "cup", variant=0)
    cups = {"variant": 0}, {"variant": 1}, {"variant": 2, "colour": "gold"}
    assert [robot.ask("cup", **cup).answer for cup in cups] == [1, 1, 1]
    robot.engine.learn_counterexample(99, 1, robot.engine.describe(robot.see("cup", variant=1)))
    assert [robot.ask("cup", **cup).answer for cup in cups] == [1, None, None]
    robot.engine.forget_counterexample(99)
    assert robot.ask("cup", variant=1).answer == 1


def test_a_thing_between_two_close_words_gets_no_answer_and_both_are_named(robot):
    robot.teach(1, "cup", colour="red")
    robot.teach(2, "cup", colour="blue")
    robot.teach(3, "star")
    red, blue = (robot.engine.describe(robot.see("cup", colour=colour)).astype(float) for colour in ("red", "blue"))
    torn = min(
        (robot.engine.rank(red + share * (blue - red)) for share in np.linspace(0, 1, 41)), key=lambda r: r.confidence
    )
    assert (torn.answer, sorted(torn.close)) == (None, [1, 2])
    assert robot.ask("star").close == robot.ask("fork").close == []
