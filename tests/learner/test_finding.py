import numpy as np

from showtell.learner.finding import RankedSighting, matches
from showtell.learner.memory import Ranking
from showtell.learner.percepts import Sighting


def named(box, chance, word=1):
    frame, mask = np.zeros((200, 200, 3), np.uint8), np.zeros((200, 200), bool)
    mask[box[1] : box[1] + box[3], box[0] : box[0] + box[2]] = True
    return RankedSighting(Sighting.cut(frame, mask), Ranking.of([word], [chance], True, [0]), chance)


def found(*candidates):
    return [(each.sighting.box, each.chance) for each in matches(list(candidates), 1)]


LABEL, BOTTLE, OTHER = (20, 50, 30, 30), (20, 10, 30, 100), (120, 10, 30, 100)


def test_a_whole_that_is_nearly_as_likely_is_found_in_place_of_its_part():
    assert found(named(LABEL, 0.9), named(BOTTLE, 0.8), named(OTHER, 0.6)) == [(BOTTLE, 0.9), (OTHER, 0.6)]


def test_a_thing_is_not_found_as_the_unlikely_or_otherwise_named_thing_that_it_lies_on():
    assert found(named(LABEL, 0.9), named(BOTTLE, 0.05)) == [(LABEL, 0.9)]
    assert found(named(LABEL, 0.5), named(BOTTLE, 0.3, word=2)) == [(LABEL, 0.5)]
