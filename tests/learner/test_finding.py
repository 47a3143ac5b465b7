from types import SimpleNamespace

import numpy as np

from showtell.learner.finding import RankedSighting, find, matches
from showtell.learner.memory import Ranking
from showtell.learner.percepts import Sighting
from showtell.learner.vision.segmentation import ObjectCandidate, Segmentation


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


def test_a_less_promising_thing_is_named_too_unless_the_first_is_sure():
    def search(first_chance):
        things = {0.6: named(OTHER, first_chance), 0.4: named(BOTTLE, 0.99)}
        engine = SimpleNamespace(resemblance=lambda embeddings, word: np.array(embeddings))
        scene = Segmentation(
            None, None, [ObjectCandidate.of(each.sighting, promise) for promise, each in things.items()]
        )
        rankings = {each.sighting: each.ranking for each in things.values()}
        return [each.sighting.box for each in find(engine, scene, 1, rankings.get)]

    assert [search(chance) for chance in (0.1, 0.9, 0.98)] == [[BOTTLE], [BOTTLE, OTHER], [OTHER]]
