"""The spoken-words paper's parts, against values worked out by hand."""

import cv2
import numpy as np
from pytest import approx

from showtell.learner.engines.ensemble.classifiers import BASE, best_of_category, cluster_averages, memberships
from showtell.learner.engines.ensemble.colours import colour_match, main_colours
from showtell.learner.engines.ensemble.combinations import COMBINATIONS, dempster_shafer, majority_vote
from showtell.learner.engines.ensemble.metacognition import CLASSIFIERS, Metacognition
from showtell.learner.engines.ensemble.spaces import SPACES, inverse_distance
from showtell.learner.engines.extraction import EdgeSegmenter
from showtell.learner.engines.neighbours import clusters, key_instance, nearest_neighbours
from showtell.learner.engines.pyramid import pyramid, pyramid_match
from showtell.learner.engines.shape import shape_of
from showtell.learner.percepts import Prompt, Sighting


def test_there_are_as_many_parts_as_the_paper_has():
    kinds = [name.partition("-")[0] for name in BASE]
    assert (len(SPACES), kinds.count("nn"), kinds.count("nc"), kinds.count("colour"), len(COMBINATIONS)) == (
        7,
        6,
        10,
        1,
        7,
    )


def test_pyramid_match_weighs_new_matches_by_one_over_the_bin_size():
    # Of 4 units, 1 matches in bins of 1, 1 more in bins of 2, and the other 2 in the bin of 4.
    one, other = (pyramid(np.array(vector, float))[None] for vector in ([3, 0, 1, 0], [0, 1, 2, 1]))
    assert pyramid_match(one, other)[0, 0] == approx((1 + 1 / 2 + 2 / 4) / 4)


def test_eq_3_and_4_normalise_each_categorys_nearest_instance():
    similar = inverse_distance(np.array([[0.0, 0]]), np.array([[3.0, 4], [0, 2], [1, 0]]))  # 1/5, 1/2 and 1
    assert memberships(best_of_category(similar, np.array([0, 0, 1])))[0] == approx([1 / 3, 2 / 3])


def test_eq_5_takes_the_best_cluster_average():
    similar, cluster, category = (
        np.array([[0.9, 0.1, 0.6, 0.8, 0.3]]),
        np.array([[0, 0, 2, 2, 0]]),
        np.array([0, 0, 0, 0, 1]),
    )
    assert best_of_category(cluster_averages(similar, cluster, category), category)[0] == approx([0.7, 0.3])


def test_dempsters_rule_and_the_vote_can_disagree():
    members = np.array([[0.6, 0.4], [0.6, 0.4], [0.1, 0.9]])
    assert dempster_shafer(members) == approx([0.036 / 0.18, 0.144 / 0.18])
    assert majority_vote(members).argmax() == 0


def test_success_is_a_mean_and_then_exponential_and_chooses_who_answers():
    record, only_last = Metacognition(), np.arange(len(CLASSIFIERS)) == len(CLASSIFIERS) - 1
    for right in [only_last] * 10 + [only_last | True] * 40:
        record.record(right)
    assert (record.success[0], record.best) == (approx(0.8), "colour")
    record.record(~only_last)
    assert (record.success[0], record.success[-1]) == approx((0.804, 0.98))


def test_clusters_are_the_components_of_the_nearest_neighbour_graph():
    line = np.array([0, 1, 2.5, 10, 11])
    nearest = nearest_neighbours(np.abs(line[:, None] - line))
    assert (nearest.tolist(), clusters(nearest).tolist()) == ([1, 0, 1, 4, 3], [0, 0, 0, 3, 3])
    assert key_instance(nearest, np.arange(3)) == 1


def test_the_shape_spaces_of_a_circle_and_a_square():
    blank = np.zeros((401, 401), np.uint8)
    circle = shape_of(cv2.circle(blank.copy(), (200, 200), 180, 1) > 0)
    assert circle.radii == approx(1, abs=0.01) and circle.slices == approx(1 / 40, rel=0.25) and circle.layers[-1] == 1
    square = shape_of(cv2.rectangle(blank.copy(), (50, 50), (350, 350), 1) > 0)
    assert square.radii.min() == approx(np.cos(np.radians(40.5)), abs=0.02)  # the slices beside a corner are longest
    assert square.spread[0] == approx(np.std(0.76 / np.cos(np.radians([4.5, 13.5, 22.5, 31.5, 40.5]))), abs=0.005)


def test_colours_match_by_the_share_that_they_have_in_common():
    def colours(*pixels):
        return main_colours(Sighting(np.array([pixels], np.uint8), np.ones((1, len(pixels)), bool)))[None]

    red, blue, black = (0, 0, 200), (200, 0, 0), (0, 0, 0)
    assert colour_match(colours(red, red, red, blue), colours(red, blue, blue, black))[0, 0] == approx(0.5)


def test_a_click_extracts_what_the_edges_around_it_enclose():
    frame = np.full((240, 320, 3), 30, np.uint8)
    cv2.rectangle(frame, (40, 50), (119, 109), (200, 200, 200), -1)
    cv2.circle(frame, (240, 150), 40, (0, 0, 220), -1)
    assert EdgeSegmenter().outline(frame, Prompt((60, 60))).box == approx((40, 50, 80, 60), abs=2)
