import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showtell.hal.mock import DRAWINGS, World
from showtell.learner.errors import Refused
from showtell.learner.percepts import Sighting
from showtell.learner.vision.segmenter import Segmenter
from showtell.learner.vision.shapes import overlap
from support.accuracy import assert_right


def click(frame, thing):
    truth = thing.mask() > 0
    return overlap(Segmenter().at(frame, Sighting(frame, truth).centre).over(frame), truth)


@pytest.mark.parametrize("table", ["white", "black", "grey", "navy", "burlywood", "darkgreen"])
def test_every_thing_is_found_on_a_plain_table_of_any_colour(table):
    world = World(0)
    world.set_table(table)
    things = [world.place(name) for name in ("cup", "star", "car", "horse", "stapler", "banana")]
    frame = world.render()
    masks = [sighting.over(frame) for sighting in Segmenter().objects(frame)]
    assert len(masks) == len(things)
    assert min(max(overlap(mask, thing.mask() > 0) for mask in masks) for thing in things) > 0.7


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_click_gives_the_whole_of_a_thing_that_lies_alone(name):
    for seed, size in enumerate((70, 130, 300)):
        world = World(seed)
        thing = world.place(name, size=size)
        assert click(world.render(), thing) > (0.6 if size < 100 else 0.8)


def test_a_click_parts_things_that_touch():
    parted = []
    for left, right in itertools.permutations(("ball", "cup", "jeep", "train"), 2):
        world = World(0)
        things = [world.place(left, (270, 240), 0), world.place(right, (372, 240), 0)]
        frame = world.render()
        assert len(Segmenter().objects(frame)) == 1
        parted += [click(frame, thing) > 0.7 for thing in things]
    assert_right(parted, usual=0.54)


@settings(max_examples=25)
@given(st.integers(0, 639), st.integers(260, 479))
def test_a_click_on_bare_table_is_refused(x, y):
    world = World(0)
    world.place("train", (320, 120))
    with pytest.raises(Refused, match="bare table"):
        Segmenter().at(world.render(), (x, y))


@settings(max_examples=25)
@given(st.integers(1, 40), st.integers(1, 900), st.integers(0, 255))
def test_a_picture_of_any_shape_gives_a_thing_or_a_refusal(height, width, contrast):
    picture = np.random.default_rng(width).integers(0, contrast + 1, (height, width, 3), np.uint8)
    for cut in (Segmenter().portrait, lambda picture: Segmenter().at(picture, (width // 2, height // 2))):
        try:
            assert cut(picture).mask.any()
        except Refused as error:
            assert error.code == "nothing_there"
