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
    assert found(named(LABEL, 0.9), named(BOTTLE, 0.85), named(OTHER, 0.6)) == [(BOTTLE, 0.9), (OTHER, 0.6)]


def test_a_whole_that_matches_only_as_the_very_object_is_still_found_in_place_of_its_part():
    bottle = named(BOTTLE, 0.5, word=2)._replace(chance=0.7)
    assert found(named(LABEL, 0.72), bottle) == [(BOTTLE, 0.72)]


def test_a_thing_is_not_found_as_the_unlikely_or_otherwise_named_thing_that_it_lies_on():
    assert found(named(LABEL, 0.9), named(BOTTLE, 0.05)) == [(LABEL, 0.9)]
    assert found(named(LABEL, 0.6), named(BOTTLE, 0.3, word=2)) == [(LABEL, 0.6)]


def test_twins_side_by_side_are_two_matches_and_not_one():
    twin, pair = (50, 10, 30, 100), (20, 10, 60, 100)
    assert found(named(BOTTLE, 0.995), named(twin, 0.99), named(pair, 0.99)) == [(BOTTLE, 0.995), (twin, 0.99)]


def test_a_detail_of_a_thing_with_another_name_is_no_match_unless_it_is_sure():
    chip, board = (30, 30, 20, 20), named((20, 20, 100, 60), 0.99, word=2)._replace(chance=0.01)
    assert found(named(chip, 0.8), board) == []
    assert found(named(chip, 0.98), board) == [(chip, 0.98)]


def searched(promises, joined=None):
    engine = SimpleNamespace(resemblance=lambda embeddings, word: np.array(embeddings))
    candidates = [ObjectCandidate.of(each.sighting, promise) for promise, each in promises.items()]
    rankings = {each.sighting: each.ranking for each in (*promises.values(), *filter(None, [joined]))}
    scene = Segmentation(np.zeros((200, 200, 3)), None, candidates, lambda box: joined.sighting)
    return [each.sighting.box for each in find(engine, scene, 1, rankings.get)]


def test_a_less_promising_thing_is_named_too_unless_the_first_is_sure():
    results = [searched({0.6: named(OTHER, chance), 0.4: named(BOTTLE, 0.99)}) for chance in (0.1, 0.9, 0.98)]
    assert results == [[BOTTLE], [BOTTLE, OTHER], [OTHER]]


def test_a_part_that_sticks_out_of_a_match_is_joined_to_it_if_it_resembles_the_word():
    body, end, sweet = named((50, 50, 60, 40), 0.9), named((105, 55, 30, 30), 0.1), named((50, 50, 85, 40), 0.9)
    assert searched({0.8: body, 0.6: end}, sweet) == [sweet.sighting.box]
    assert searched({0.8: body, 0.2: end}, sweet) == [body.sighting.box]


def test_a_sliver_at_the_frames_edge_needs_more_evidence():
    sliver = (0, 10, 15, 100)
    assert searched({0.8: named(sliver, 0.95), 0.79: named(OTHER, 0.9)}) == [OTHER]
