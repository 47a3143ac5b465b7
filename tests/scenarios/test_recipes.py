"""The blocks of docs/recipes.md, with the default engine. The one for ROS 2 is run in tests/peers."""

import cv2
import numpy as np
import pytest

from showtell.daemon.arm import sheet
from showtell.hal.mock import World
from support.docs import examples
from support.feeds import phone, sees
from support.terminal import terminal

pytestmark = pytest.mark.xdist_group("recipes")
ADDRESS = "192.168.1.30:8080"
CUP, PAGE, PIXELS_PER_MM = (420, 180), (100, 70), 1.6
CORNERS = (40, 40), (600, 40), (40, 440), (600, 440)


def table(cup=None, crosses=False):
    world = World(0)
    if cup:
        world.place("cup", cup, 0)
    picture = world.render().copy()
    for corner in CORNERS if crosses else ():
        cv2.drawMarker(picture, corner, (0, 0, 0), cv2.MARKER_CROSS, 20, 3)
    return picture


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A user whose phone is the camera."""
    feed = examples("recipes.md", "sh", "A phone as the camera")[1]
    assert ADDRESS in feed
    with terminal(folder := tmp_path_factory.mktemp("desk")) as user, phone(password=None) as camera:
        camera.picture = table(CUP)
        user.serve()
        user.start(feed.replace(ADDRESS, camera.host))
        user.await_camera()
        yield user, camera, folder


@pytest.mark.long
def test_a_phone_as_the_camera(desk):
    assert 'That is "cup"' in desk[0].run(examples("recipes.md", "sh", "A phone as the camera")[2])


@pytest.mark.long
def test_your_own_arm(desk):
    user, camera, folder = desk
    (prepare, calibrate), (program,) = (
        examples("recipes.md", language, "Your own arm") for language in ("sh", "python")
    )
    (folder / "my_arm.py").write_text("def grip(x, y, angle_deg, width_mm): print(x, y, width_mm)")
    user.robot.teach("cup")

    camera.picture = table(crosses=True)
    sees(user.robot, (0, 0, 0), CORNERS[0])
    user.run(prepare)
    assert (folder / "page.pdf").read_bytes().startswith(b"%PDF")

    scale, laid = PIXELS_PER_MM / sheet.DOTS_PER_MM, table(crosses=True)
    page = cv2.resize(sheet.page(), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    laid[PAGE[1] :, PAGE[0] :][: page.shape[0], : page.shape[1]] = page[..., None]
    camera.picture = laid
    sees(user.robot, laid[CUP[1], CUP[0]], CUP)
    assert "Calibrated" in user.run(calibrate)

    camera.picture = table(CUP, crosses=True)
    sees(user.robot, camera.picture[CUP[1], CUP[0]], CUP)
    x, y, width = map(float, user.python(program).split())
    across, up = (np.subtract(CUP, PAGE) / PIXELS_PER_MM - sheet.ORIGIN_MM) * (1, -1)
    assert (x, y) == pytest.approx((150 + up, 100 - across), abs=12) and 20 < width < 75  # the cup is 70 mm long
