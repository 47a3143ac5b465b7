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


def searched(promises, rivals=(), asked=None, lesser=()):
    """`rivals` gives, for some promises, how like another word that candidate is."""

    def resemblance(embeddings, word):
        return np.array([own if word else dict(rivals).get(own, own) for own in embeddings])

    def rank(sighting):
        (asked if asked is not None else []).append(sighting.box)
        return next(each.ranking for each in promises.values() if each.sighting is sighting)

    candidates = [ObjectCandidate.of(each.sighting, promise) for promise, each in promises.items()]
    for candidate in candidates:
        candidate.stands_out = candidate.embedding not in lesser
    scene = Segmentation(np.zeros((200, 200, 3)), None, candidates)
    return [each.sighting.box for each in find(SimpleNamespace(resemblance=resemblance), scene, 1, rank)]


def test_a_less_promising_thing_is_named_too_unless_the_first_is_sure():
    results = [searched({0.6: named(OTHER, chance), 0.4: named(BOTTLE, 0.99)}) for chance in (0.1, 0.9, 0.98)]
    assert results == [[BOTTLE], [BOTTLE, OTHER], [OTHER]]


def test_a_thing_is_not_named_twice_nor_a_sure_match_in_its_parts():
    again, asked = (20, 12, 30, 96), []
    promises = {0.8: named(BOTTLE, 0.99), 0.79: named(again, 0.99), 0.78: named(LABEL, 0.99), 0.77: named(OTHER, 0.9)}
    assert searched(promises, asked=asked, lesser=[0.79, 0.78]) == asked == [BOTTLE, OTHER]


def test_only_a_thing_that_was_plainly_taught_under_another_name_is_passed_over():
    results = [searched({0.15: named(BOTTLE, 0.9)}, {0.15: rival}) for rival in (0.15, 0.55, 0.9)]
    assert results == [[BOTTLE], [BOTTLE], []]


def test_a_sliver_at_the_frames_edge_needs_more_evidence():
    sliver = (0, 10, 15, 100)
    assert searched({0.8: named(sliver, 0.95), 0.79: named(OTHER, 0.9)}) == [OTHER]
