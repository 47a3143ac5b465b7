import cv2
import numpy as np
import pytest

from showtell.daemon.arm.calibration import Calibration
from showtell.daemon.arm.grasping import among_neighbours, fingers, opened, ranked, with_margin
from showtell.daemon.arm.overhead import Overhead
from showtell.daemon.arm.viewpoint import Viewpoint
from showtell.learner.grasp import Jaws

JAWS = Jaws(widest=64, room=20, breadth=14)
NOTHING = np.zeros((401, 401), bool)


def block(left, top, right, bottom):
    return cv2.rectangle(NOTHING.astype(np.uint8), (left, top), (right, bottom), 1, -1) > 0


def test_a_long_thing_with_a_neighbour_at_its_middle_is_taken_by_its_end_and_not_lengthwise():
    neighbour = block(190, 212, 210, 236)
    best = ranked(block(170, 190, 230, 211), JAWS, neighbour)[0]
    assert best.width < 30 and not (with_margin(fingers(best, JAWS.room, JAWS.breadth), 1) & neighbour).any()


def test_the_jaws_open_past_the_whole_outline_unless_a_neighbour_is_there():
    foot, outline = block(160, 190, 240, 209), block(160, 190, 240, 223)
    grasp = ranked(foot, JAWS, NOTHING)[0]
    wider = opened(grasp, outline, NOTHING, JAWS, 8)
    assert (wider.centre[1] - wider.width / 2, wider.centre[1] + wider.width / 2) == pytest.approx((190, 219), abs=1)
    assert opened(grasp, outline, block(160, 234, 240, 260), JAWS, 8) == grasp


@pytest.mark.parametrize("thing_is_nearer", [False, True])
def test_a_slanted_camera_shows_tops_over_feet_and_the_fingers_keep_to_the_feet(thing_is_nearer):
    """Two blocks, 20 mm tall, touch along row 200. The camera sees each top 14 mm further down than its foot."""
    viewpoint = Viewpoint(projection=np.c_[np.eye(3), (0, 406, -600)].tolist(), focal=900)
    here = Overhead(Calibration.model_construct(fitted_viewpoint=viewpoint), np.zeros(2))
    if thing_is_nearer:
        outline, foot = block(185, 174, 215, 213), block(160, 200, 240, 229)
        other = block(160, 200, 240, 243) & ~outline
    else:
        other, foot = block(160, 170, 240, 213), block(160, 170, 240, 199)
        outline = block(185, 200, 215, 235) & ~other
    best = among_neighbours(here, outline, other, JAWS)[2][0]
    assert not (fingers(best, JAWS.room, JAWS.breadth) & foot).any()
    assert best.centre == pytest.approx((200, 187 if thing_is_nearer else 211), abs=6)
