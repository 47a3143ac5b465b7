import numpy as np
import pytest

from showtell.hal.mock import World
from showtell.learner.vision.change import changed


@pytest.fixture
def world():
    world = World(0)
    for thing, at in (("cup", (150, 150)), ("star", (450, 300))):
        world.place(thing, at)
    return world


def exposed(picture, gain):
    return (picture * np.float32(gain)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("gain", [0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.25, (0.93, 1, 1.08)])
def test_noise_flicker_and_hunting_exposure_are_no_change_but_a_small_thing_is(world, gain):
    before = world.render()
    assert not changed(before, exposed(world.render(), gain)) and not changed(exposed(world.render(), gain), before)
    world.place("ball", (320, 400), size=16)
    assert changed(before, exposed(world.render(), gain))


def test_a_lamp_that_goes_out_is_a_change(world):
    assert changed(world.render(), exposed(world.render(), 0.4))


def test_a_darker_thing_in_the_same_place_is_not_taken_for_dimmer_light():
    before, mask = np.full((60, 60, 3), 200, np.uint8), np.pad(np.ones((48, 48), bool), 6)
    before[mask] = 150
    assert not changed(before, exposed(before, 0.85), mask)
    assert changed(before, np.where(mask[..., None], exposed(before, 0.85), before), mask)
