import numpy as np
import pytest

from showtell.learner.vision.colours import colours

PAINTS = {
    "red": (30, 30, 200),
    "pink": (170, 150, 240),
    "navy": (90, 45, 25),
    "green": (50, 150, 40),
    "black": (28, 28, 28),
    "white": (230, 230, 230),
}


def painted(name, light=1.0):
    return np.random.default_rng(0).normal(np.multiply(PAINTS[name], light), 3, (200, 3)).clip(0, 255)


@pytest.mark.parametrize("light", [0.7, 1.15])
def test_a_colour_in_another_light_is_more_like_itself_than_like_any_other(light):
    known = np.array([colours(painted(name)) for name in PAINTS])
    assert [list(PAINTS)[(known @ colours(painted(name, light))).argmax()] for name in PAINTS] == list(PAINTS)


def test_each_mask_gets_the_histogram_of_its_own_pixels():
    pixels, first = np.vstack([painted("red"), painted("navy")]), np.arange(400) < 200
    expected = [colours(painted("red")), colours(painted("navy"))]
    assert colours(pixels, np.array([first, ~first])) == pytest.approx(np.array(expected), abs=1e-3)
