import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from showtell.daemon.arm.calibration import Calibration, Pair, landmarks_of
from showtell.daemon.perception.views import View
from showtell.hal.mock import World
from showtell.learner.errors import Refused

SLANTED = np.array([[0.02, -0.5, 340], [-0.45, 0.01, 150], [0, -0.0003, 1]])
PIXELS = np.array([(x, y) for x in (100, 320, 540) for y in (80, 240, 400)], float)


def seen(picture):
    return View(picture, picture.shape[1::-1], True, 0.0)


def pairs(noise_mm=0.0, seed=0):
    mm = cv2.perspectiveTransform(PIXELS[None], SLANTED)[0] + np.random.default_rng(seed).normal(0, noise_mm, (9, 2))
    return [Pair(at=tuple(at), mm=tuple(spot)) for at, spot in zip(PIXELS, mm, strict=True)]


@pytest.fixture(scope="module")
def fit():
    world = World(0)
    frames = seen(world.render()), seen(world.render())
    marks = landmarks_of(frames, [])
    return lambda points: Calibration.fit(points, "arm", "camera", frames[1], marks, 5)


def test_a_slanted_camera_is_mapped_and_its_error_is_told_in_millimetres(fit):
    assert fit(pairs()).to_mm((200, 300)) == pytest.approx(np.array([194, 63]) / 0.91, abs=0.01)
    assert np.mean([fit(pairs(1.5, seed)).error_mm for seed in range(20)]) == pytest.approx(1.5 * 2**0.5, rel=0.15)


@pytest.mark.parametrize("which", range(9))
def test_one_misplaced_marker_spoils_the_fit(fit, which):
    points = pairs()
    points[which] = Pair(at=points[which].at, mm=np.add(points[which].mm, (20, -20)).tolist())
    with pytest.raises(Refused, match=r"off by \d+\.\d mm"):
        fit(points)


@pytest.mark.parametrize(
    "points", [pairs()[:5], pairs()[:3] * 3, [pairs()[i] for i in (0, 2, 6, 8)] * 2, [Pair(at=(1, 1), mm=(0, 0))] * 9]
)
def test_too_few_different_points_are_refused_however_well_they_fit(fit, points):
    with pytest.raises(Refused) as refusal:
        fit(points)
    assert refusal.value.code == "poor_fit"


@given(st.lists(st.tuples(*[st.floats(0, 479)] * 2, *[st.floats(-1e5, 1e5)] * 2), max_size=9))
def test_any_points_are_fitted_well_or_refused(fit, rows):
    try:
        assert fit([Pair(at=row[:2], mm=row[2:]) for row in rows]).error_mm <= 5
    except Refused as error:
        assert error.code == "poor_fit"


def test_it_is_saved_whole_and_a_damaged_file_counts_as_none(fit, tmp_path):
    path = tmp_path / "calibration.json"
    fit(pairs()).save(path)
    Calibration.load(path).verify("camera", seen(World(1).render()))
    for damaged in (path.read_text()[:-50], path.read_text().replace('"view":"iVBOR', '"view":"AAAAA')):
        path.write_text(damaged)
        assert Calibration.load(path) is None


def test_things_and_light_may_change_without_alarm(fit):
    world = World(2)
    for name in ("cup", "ball", "key") * 4:
        world.place(name, size=80)
    world.set_table(light=0.8)
    fit(pairs()).verify("camera", seen(world.render()))


@pytest.mark.parametrize(("shift", "turn", "zoom"), [(4, 0, 1), (13, 0, 1), (90, 0, 1), (0, 1.5, 1), (0, 0, 1.03)])
def test_a_bumped_turned_or_zoomed_camera_is_noticed(fit, shift, turn, zoom):
    moved = cv2.getRotationMatrix2D((320, 240), turn, zoom) + np.array([[0, 0, shift], [0, 0, 0]])
    frame = cv2.warpAffine(World(3).render(), moved, (640, 480), borderMode=cv2.BORDER_REFLECT)
    with pytest.raises(Refused, match="camera has moved"):
        fit(pairs()).verify("camera", seen(frame))


@pytest.mark.parametrize(("camera", "size"), [("another", (640, 480)), ("camera", (1280, 960))])
def test_another_camera_or_picture_size_is_noticed(fit, camera, size):
    with pytest.raises(Refused, match="not the calibrated one"):
        fit(pairs()).verify(camera, seen(cv2.resize(World(0).render(), size)))


def test_a_stored_size_that_was_rounded_with_the_shrunk_frame_still_serves():
    picture = cv2.resize(World(0).render(), (1280, 962))
    then, now = (View(picture, (3280, height), True, 0.0) for height in (2465, 2464))
    calibration = Calibration.fit(pairs(), "arm", "camera", then, landmarks_of((then, then), []), 5)
    calibration.verify("camera", now)
    with pytest.raises(Refused, match="not the calibrated one"):
        calibration.verify("camera", View(picture, (3280, 2460), True, 0.0))


def test_a_plain_table_needs_marks_which_then_reveal_a_bump():
    random, table = np.random.default_rng(0), np.full((480, 640, 3), 200, np.uint8)

    def frame():
        return seen((table + random.normal(0, 2, table.shape)).astype(np.uint8))

    table[:, :60] = 90  # an edge alone would not show a slide along it
    with pytest.raises(Refused, match="too plain"):
        landmarks_of((frame(), frame()), [])
    for corner in ((100, 50), (590, 45), (95, 430), (585, 425)):
        cv2.drawMarker(table, corner, (0, 0, 0), cv2.MARKER_CROSS, 20, 2)
    calibration = Calibration.fit(pairs(), "arm", "camera", frame(), landmarks_of((frame(), frame()), []), 5)
    calibration.verify("camera", frame())
    with pytest.raises(Refused, match="camera has moved"):
        calibration.verify("camera", seen(np.roll(frame().picture, 6, axis=0)))
