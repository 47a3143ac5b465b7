"""The blocks of docs/recipes.md, with the default engine. The one for ROS 2 is run in tests/peers."""

import pytest

from showtell.hal.mock import World
from support.docs import examples
from support.feeds import phone
from support.terminal import terminal

pytestmark = pytest.mark.xdist_group("recipes")
ADDRESS = "192.168.1.30:8080"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A user whose phone is the camera."""
    feed = examples("recipes.md", "sh", "A phone as the camera")[1]
    assert ADDRESS in feed
    with terminal(folder := tmp_path_factory.mktemp("desk")) as user, phone(password=None) as camera:
        (world := World(0)).place("cup")
        camera.picture = world.render()
        user.serve()
        user.start(feed.replace(ADDRESS, camera.host))
        user.await_camera()
        yield user, camera, folder


def test_a_phone_as_the_camera(desk):
    assert 'That is "cup"' in desk[0].run(examples("recipes.md", "sh", "A phone as the camera")[2])
