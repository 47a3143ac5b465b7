import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showtell.learner.errors import Refused
from showtell.learner.grasp import Jaws, grasps
from showtell.tools.bench import grasps as bench
from showtell.tools.bench.report import Trial
from support import scale
from support.accuracy import assert_share

JAWS = Jaws(widest=50, room=14, breadth=12)


def boxes(*rectangles):
    mask = np.zeros((240, 240), np.uint8)
    for rectangle in rectangles:
        cv2.fillConvexPoly(mask, np.rint(cv2.boxPoints(rectangle)).astype(np.int32), 1)
    return mask > 0


def fingers(grasp):
    """A little inside where the two fingers come down."""
    reach = (grasp.width + JAWS.room) / 2 * np.array([math.cos(grasp.angle), math.sin(grasp.angle)])
    size = (JAWS.room - 5, JAWS.breadth - 4)
    return boxes(*((tuple(grasp.centre + side * reach), size, math.degrees(grasp.angle)) for side in (-1, 1)))


@settings(max_examples=scale(30, 300))
@given(st.floats(0, 180), st.floats(6, 40))
def test_a_bar_is_taken_across_its_middle(angle, width):
    best = grasps(boxes(((120, 110), (120, width), angle)), JAWS)[0]
    assert math.dist(best.centre, (120, 110)) < 10
    assert abs(math.remainder(math.degrees(best.angle) - angle - 90, 180)) <= 12
    assert best.width == pytest.approx(width, abs=5)


def test_a_cube_is_taken_by_its_faces():
    best = grasps(boxes(((120, 120), (32, 32), 30)), JAWS)[0]
    assert math.remainder(math.degrees(best.angle) - 30, 90) == pytest.approx(0, abs=1)


def test_a_wide_ring_is_taken_by_its_rim():
    ring = cv2.circle(np.zeros((240, 240), np.uint8), (120, 120), 60, 1, 10) > 0
    assert math.dist(grasps(ring, JAWS)[0].centre, (120, 120)) == pytest.approx(60, abs=3)


RECTANGLES = st.tuples(
    st.tuples(st.floats(80, 160), st.floats(80, 160)), st.tuples(st.floats(8, 90), st.floats(8, 40)), st.floats(0, 180)
)


@settings(max_examples=scale(30, 300))
@given(st.lists(RECTANGLES, min_size=1, max_size=2), RECTANGLES)
def test_no_finger_comes_down_on_the_thing_or_a_neighbour(parts, other):
    thing, neighbour = boxes(*parts), boxes(other)
    try:
        found = grasps(thing, JAWS, neighbour & ~thing)
    except Refused as error:
        assert error.code in ("crowded", "too_wide")
    else:
        assert not any((fingers(grasp) & (thing | neighbour)).any() or grasp.width > 50 for grasp in found[::5])


@pytest.mark.parametrize(
    "wide", [cv2.circle(np.zeros((240, 240), np.uint8), (120, 120), 40, 1, -1) > 0, boxes(((120, 120), (90, 70), 20))]
)
def test_a_wide_thing_is_refused_and_not_pinched_by_its_edge(wide):
    with pytest.raises(Refused, match="too wide"):
        grasps(wide, JAWS)


def test_a_thing_that_is_hemmed_in_is_refused():
    with pytest.raises(Refused, match="no room"):
        grasps(boxes(((120, 120), (30, 30), 0)), JAWS, ~boxes(((120, 120), (40, 40), 0)))


def test_the_cornell_rule_needs_both_the_angle_and_the_overlap():
    label = [((50, 50), (40, 20), 170)]
    assert bench.is_right(((52, 50), (40, 16), 10), label)
    assert not bench.is_right(((50, 50), (40, 20), 20), label)
    assert not bench.is_right(((50, 66), (40, 20), 170), label)


@pytest.mark.long
def test_most_grasps_on_a_sample_of_cornell_are_right(data, setup):
    (report,) = bench.run(Trial(data, setup, peers=False, quick=True))
    count = sum(row[1] for row in report.rows)
    assert_share(sum(row[1] * row[2] / 100 for row in report.rows) / count, count, usual=0.83)
