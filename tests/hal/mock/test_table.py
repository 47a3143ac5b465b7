import time

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showtell.hal.mock import DRAWINGS, PAPER_NAMES, VARIANTS, World
from showtell.hal.mock.drawings import draw


def changed(before, after):
    return cv2.absdiff(before, after).max(axis=2) > 20


def test_every_drawing_is_one_piece_and_its_variants_differ():
    for name in DRAWINGS:
        variants = [draw(name, variant) for variant in range(VARIANTS)]
        assert [cv2.connectedComponents(each[..., 3].copy())[0] for each in variants] == [2] * VARIANTS, name
        assert len({each.tobytes() for each in variants}) == VARIANTS


@settings(max_examples=25)
@given(st.sampled_from(list(DRAWINGS)), st.floats(0, 639), st.floats(0, 479), st.floats(-720, 720), st.floats(16, 460))
def test_a_thing_shows_where_its_mask_is_and_nowhere_else(name, x, y, angle, size):
    world = World(0)
    empty, thing = world.render(), world.place(name, (x, y), angle, size)
    near = cv2.dilate(thing.mask(), np.ones((7, 7), np.uint8)) > 0
    shown = changed(empty, world.render())
    assert (shown & ~near).sum() <= 40
    assert (shown & (thing.mask() > 0)).sum() >= 0.9 * (thing.mask() > 0).sum()


@settings(max_examples=3)
@given(st.integers(0, 1000))
def test_things_on_free_spots_are_whole_and_never_touch(seed):
    world = World(seed)
    masks = [world.place(name, size=90).mask() > 0 for name in PAPER_NAMES]
    grown = sum(cv2.dilate(mask.astype(np.uint8), np.ones((11, 11), np.uint8)) for mask in masks)
    assert grown.max() == 1
    assert not grown[[0, -1]].any() and not grown[:, [0, -1]].any()


def test_a_seed_repeats_however_often_the_camera_looks():
    first, second = World(3), World(3)
    first.render()
    assert first.place("cup") == second.place("cup")


def test_things_are_found_moved_lifted_and_cleared():
    world = World()
    low, high = world.place("ball", (100, 100)), world.place("pencil", (100, 100), angle=0)
    assert (world.thing_at((100, 100)), world.thing_at((100, 130))) == (high, low)
    world.move(high.id, (400, 300), 90)
    assert world.thing_at((400, 340)).id == world.thing_at((415, 300), within=12).id == high.id
    assert world.thing_at((440, 300)) is world.thing_at((-900, 9000)) is None
    lifted = world.remove(low.id)
    assert [thing.id for thing in world.things()] == [high.id]
    assert world.put_back(lifted, (200, 200)).id == low.id
    world.clear()
    assert not changed(world.render(), World().render()).any()


def test_a_picture_is_cut_from_its_plain_background():
    picture = np.full((900, 1200, 3), (90, 160, 60), np.uint8)
    cv2.circle(picture, (400, 500), 200, (20, 20, 220), -1)
    world = World()
    thing = world.place(picture, (320, 240), size=100)
    assert (thing.mask() > 0).sum() == pytest.approx(np.pi * 50**2, rel=0.05)
    assert world.render()[240, 320].tolist() == pytest.approx((20, 20, 220), abs=8)


def test_table_has_colour_light_and_sensor_noise():
    world = World()
    world.set_table("#204080", light=0.5)
    assert world.render().mean(axis=(0, 1)) == pytest.approx((64, 32, 16), abs=1)
    assert 0.5 < np.mean([cv2.absdiff(world.render(), world.render()).mean() for _ in range(3)]) < 3


def test_hand_covers_the_table_and_leaves():
    world = World()
    empty = world.render()
    world.hand(600)
    assert changed(empty, world.render()).mean() > 0.05
    world.hand(0.01)
    time.sleep(0.02)
    assert not changed(empty, world.render()).any()


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda world: world.place("../unicorn"), "one of: cup, star"),
        (lambda world: world.place("cup", (640, 10)), "off the table"),
        (lambda world: world.place("cup", (float("nan"), 10)), "off the table"),
        (lambda world: world.place("cup", angle=float("inf")), "angle"),
        (lambda world: world.place("cup", size=1e9), "size"),
        (lambda world: world.place("cup", variant=3), "variant"),
        (lambda world: world.place("cup", colour="loud"), "not a colour"),
        (lambda world: world.place("ball", size=460, angle=45), "no free spot"),
        (lambda world: world.place(np.full((50, 50, 3), 9, np.uint8)), "nothing but background"),
        (lambda world: world.place(np.zeros((50, 50))), "BGR"),
        (lambda world: world.remove(9), "no thing 9"),
        (lambda world: world.set_table("red", light=-1), "light"),
        (lambda world: world.unplug("toaster"), "choose from camera"),
    ],
)
def test_bad_input_says_why_and_changes_nothing(act, message):
    world = World()
    before = world.render()
    with pytest.raises(ValueError, match=message):
        act(world)
    assert not world.things()
    assert not changed(before, world.render()).any()
