import cv2
import numpy as np
import pytest

from showtell.daemon.arm.grasping import fingers, grown, opened, ranked
from showtell.learner.grasp import Jaws

JAWS = Jaws(widest=64, room=20, breadth=14)
NOTHING = np.zeros((401, 401), bool)


def block(left, top, right, bottom):
    return cv2.rectangle(NOTHING.astype(np.uint8), (left, top), (right, bottom), 1, -1) > 0


def test_a_long_thing_with_a_neighbour_at_its_middle_is_taken_by_its_end_and_not_lengthwise():
    neighbour = block(190, 212, 210, 236)
    best = ranked(block(170, 190, 230, 211), JAWS, neighbour)[0]
    assert best.width < 30 and not (grown(fingers(best, JAWS.room, JAWS.breadth), 1) & neighbour).any()


def test_the_jaws_open_past_the_whole_outline_unless_a_neighbour_is_there():
    foot, outline = block(160, 190, 240, 209), block(160, 190, 240, 223)
    grasp = ranked(foot, JAWS, NOTHING)[0]
    wider = opened(grasp, outline, NOTHING, JAWS, 8)
    assert (wider.centre[1] - wider.width / 2, wider.centre[1] + wider.width / 2) == pytest.approx((190, 219), abs=1)
    assert opened(grasp, outline, block(160, 234, 240, 260), JAWS, 8) == grasp
