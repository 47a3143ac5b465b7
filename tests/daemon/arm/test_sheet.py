"""Calibrating with a printed sheet and no arm, under a slanted camera."""

import cv2
import numpy as np
import pytest

from showtell.daemon.arm import sheet
from showtell.daemon.arm.calibration import Calibration
from showtell.daemon.arm.measuring import on_table
from showtell.daemon.perception.views import View
from showtell.learner.errors import Refused
from showtell.learner.percepts import Sighting
from support.daemons import refused, showtell
from support.feeds import RED, fed_daemon, feeding, sees
from support.waiting import wait_until

SIDE, MARGIN, DOTS = 900, 330, 2  # the table in millimetres, where the sheet's origin is on it, and pixels for each


def table(printed=None):
    """Seen from above, with y upwards. `printed` is the scale at which the sheet on it came out."""
    grain = cv2.resize(np.random.default_rng(0).normal(0, 4, (200, 200)), (SIDE * DOTS,) * 2)
    picture = (grain[..., None] + (170, 190, 205)).astype(np.uint8)
    if printed:
        scale = printed * DOTS / sheet.DOTS_PER_MM
        paper = cv2.resize(sheet.page(), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) // 5 * 4 + 25
        x, y = np.rint(dots((0, 0)) - np.multiply(sheet.ORIGIN_MM, printed * DOTS)).astype(int)
        picture[y : y + paper.shape[0], x : x + paper.shape[1]] = paper[..., None]
    return picture


def dots(mm):
    return (np.multiply(mm, (1, -1)) + np.array((MARGIN, SIDE - MARGIN))) * DOTS


def photograph(picture, slant_deg, turn_deg):
    """From 600 mm. Also gives the mapping from the picture's dots to the frame."""
    turn = cv2.Rodrigues(np.radians([-slant_deg, 0, 0]))[0] @ cv2.Rodrigues(np.radians([0.0, 0, turn_deg]))[0]
    lens = np.array([[750, 0, 320], [0, 750, 240], [0, 0, 1]])
    matrix = lens @ np.c_[turn[:, :2], (0, 0, 600 * DOTS) - turn[:, :2] @ dots((119, 85))]
    frame = cv2.warpPerspective(cv2.GaussianBlur(picture, (0, 0), 1), matrix, (640, 480), borderMode=cv2.BORDER_REFLECT)
    return (frame + np.random.default_rng(1).normal(0, 2, frame.shape)).clip(0, 255).astype(np.uint8), matrix


@pytest.mark.parametrize(("slant", "turn", "printed"), [(0, 0, 1), (20, 170, 0.94), (35, 60, 1), (45, -100, 1)])
def test_the_table_is_mapped_to_a_millimetre_or_two_well_beyond_the_sheet(slant, turn, printed):
    frame, matrix = photograph(table(printed), slant, turn)
    view = View(frame, (640, 480), True, 0.0)
    calibration = Calibration.fit(sheet.find(view, 200 * printed)[0], "", "camera", view, [], 5)
    spots = np.mgrid[-80:321:50, -80:251:55].reshape(2, -1).T.astype(float)
    pixels = cv2.perspectiveTransform(dots(spots)[None], matrix)[0]
    assert np.linalg.norm(calibration.to_mm(pixels) - spots, axis=1).max() < 2
    with pytest.raises(Refused, match="mirroring"):
        sheet.find(View(frame[:, ::-1].copy(), (640, 480), True, 0.0), 200)


def test_the_sheet_is_written_and_found_and_then_things_are_placed_within_3_mm():
    with fed_daemon(arm={"driver": "none"}) as daemon:
        robot, bare = daemon.client, photograph(table(), 35, 20)[0]
        assert showtell(daemon, "calibrate", "--sheet", "page.pdf").returncode == 0
        assert b"/MediaBox [ 0 0 790.8" in (daemon.folder / "page.pdf").read_bytes()  # 279 mm, in points
        with feeding(robot, bare) as show:
            with refused("no_sheet"):
                robot.post("/v1/calibrate/sheet")
            robot.table()
            frame, matrix = photograph(table(1), 35, 20)
            x, y = cv2.perspectiveTransform(dots([(119.0, 182)])[None], matrix)[0, 0].astype(int)
            show(frame)
            sees(robot, (229, 229, 229), (x, y - 1))
            assert "Calibrated on 24 points" in showtell(daemon, "calibrate", "--sheet").stdout

            card = dots(cv2.boxPoints(((119, 85), (70, 30), 25)) + np.array((-90, 60)))
            show(photograph(cv2.fillConvexPoly(table(), card.round().astype(np.int32), RED), 35, 20)[0])
            sees(robot, RED, cv2.perspectiveTransform(dots([(29.0, 145)])[None], matrix)[0, 0].astype(int))
            (seen,) = robot.look()["objects"]
        place = seen["on_table"]
        assert place["frame"] == "sheet" and not robot.status()["arm"]["calibrated"]
        measured = [place[key] for key in ("x_mm", "y_mm", "length_mm", "width_mm", "angle_deg")]
        assert measured == pytest.approx((29, 145, 70, 30, 25), abs=3)


def test_a_sheet_that_lies_askew_and_nearly_fills_the_picture_is_enough():
    bare, frame = (photograph(table(printed), 0, 40)[0][25:455, 85:555].copy() for printed in (None, 1))
    with fed_daemon(arm={"driver": "none"}) as daemon, feeding(daemon.client, bare) as show:
        daemon.client.table()
        show(frame)
        wait_until(lambda: daemon.client.look()["objects"])
        assert daemon.client.post("/v1/calibrate/sheet")["error_mm"] < 1


@pytest.mark.parametrize(("slant", "height"), [(0, 20), (20, 0), (20, 40), (35, 15), (35, 50)])
def test_a_box_is_placed_and_sized_by_its_foot_however_tall_it_is(slant, height):
    frame, matrix = photograph(table(1), slant, 20)
    view = View(frame, (640, 480), True, 0.0)
    calibration = Calibration.fit(sheet.find(view, 200)[0], "", "camera", view, [], 5)
    eye = calibration.viewpoint.position
    foot = cv2.boxPoints(((100, 110), (60, 36), 25))
    top = eye[:2] + (foot - eye[:2]) * eye[2] / (eye[2] - height)
    picture, mask = table(), np.zeros((SIDE * DOTS,) * 2, np.uint8)
    for layer, corners, colour in (
        (mask, [*foot, *top], 255),
        (picture, [*foot, *top], (20, 20, 140)),
        (picture, top, RED),
    ):
        cv2.fillConvexPoly(layer, cv2.convexHull(dots(corners).round().astype(np.int32)), colour)
    seen = Sighting.cut(photograph(picture, slant, 20)[0], cv2.warpPerspective(mask, matrix, (640, 480)) > 127)
    place = on_table(calibration, seen, [])
    assert (place.x_mm, place.y_mm, place.length_mm, place.width_mm) == pytest.approx((100, 110, 60, 36), abs=3)
