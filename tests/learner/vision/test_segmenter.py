import itertools

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showtell.hal.mock import DRAWINGS, World, sprites
from showtell.hal.mock.drawings import draw
from showtell.learner.errors import Refused
from showtell.learner.percepts import Prompt, Sighting, Table
from showtell.learner.vision.rooms import RoomSegmenter
from showtell.learner.vision.segmenter import Segmenter
from showtell.learner.vision.shapes import overlap
from showtell.learner.vision.tips import with_tips
from showtell.tools.bench.frames import Room
from showtell.tools.fit.masks.things import Workshop
from support import scale
from support.accuracy import assert_right
from support.rooms import desk


@pytest.fixture(scope="module")
def segmenter(models):
    return RoomSegmenter(models)


def centre(mask):
    return Sighting(mask, mask).centre


def outlined(segmenter, frame, **prompt):
    return segmenter.outline(frame, Prompt(**prompt)).over(frame)


def click(segmenter, frame, truth):
    return overlap(outlined(segmenter, frame, at=centre(truth)), truth)


def worst_listed(segmenter, frame, truths, table=None):
    masks = [sighting.over(frame) for sighting in segmenter.objects(frame, table)]
    assert len(masks) == len(truths)
    return min(max(overlap(mask, truth) for mask in masks) for truth in truths)


@pytest.mark.parametrize("table", ["white", "black", "grey", "navy", "burlywood", "darkgreen"])
def test_every_thing_is_found_on_a_plain_table_of_any_colour(segmenter, table):
    world = World(0)
    world.set_table(table)
    truths = [world.place(name).mask() > 0 for name in ("cup", "star", "car", "horse", "stapler", "banana")]
    assert min(worst_listed(each, world.render(), truths) for each in (segmenter, Segmenter())) > 0.7


@pytest.mark.parametrize("seed", range(3))
def test_every_thing_is_listed_on_a_patterned_desk_and_the_desk_is_not(segmenter, seed):
    frame, truths = desk(seed, cup=(130, 130), ball=(330, 120), car=(510, 170), star=(160, 350), horse=(420, 340))
    assert worst_listed(segmenter, frame, truths.values()) > 0.6
    assert segmenter.objects(desk(seed)[0]) == []


def test_what_was_there_when_the_table_was_recorded_is_not_listed(segmenter):
    table = Table((0, 0, 640, 480), desk(0, ball=(150, 150))[0])
    frame, truths = desk(0, ball=(150, 150), cup=(400, 300))
    assert worst_listed(segmenter, frame, [truths["cup"]], table) > 0.7


def test_a_sharp_shadow_on_a_recorded_table_is_no_part_of_the_thing(segmenter):
    table, (frame, truths) = Table((0, 0, 640, 480), desk(0)[0]), desk(0, ball=(300, 220))
    shadow = np.roll(truths["ball"], (40, 55), (0, 1)) & ~truths["ball"]
    frame[shadow] = frame[shadow] * 0.55
    assert worst_listed(segmenter, frame, [truths["ball"]], table) > 0.75


def test_a_heap_is_kept_whole_and_a_thing_on_a_desk_is_cut_out(segmenter, data):
    heaps = [cv2.imread(str(path)) for path in sorted((data / "objects/fruit").glob("banana/*"))[:4]]
    assert_right([segmenter.portrait(heap).mask.all() for heap in heaps], usual=0.99)
    frame, truths = desk(0, cup=(300, 220), size=220)
    assert overlap(segmenter.portrait(frame).over(frame), truths["cup"]) > 0.8


def test_a_thing_in_a_hand_is_cut_out_without_the_hand(segmenter):
    shares = []
    for seed in range(4):
        frame, truths = desk(seed, ball=(320, 200), size=170)
        thing, hand = frame.copy(), np.zeros((480, 640), bool)
        for layer in Workshop(np.random.default_rng(seed), [], []).hand(170):
            frame[truths["ball"] & ~hand] = thing[truths["ball"] & ~hand]
            there, part = sprites.overlap(frame, layer, (320, 200))
            sprites.lay(frame, layer, (320, 200))
            hand[there] |= (layer[part][..., 3] > 127) & (hand.any() | ~truths["ball"][there])
        mask = segmenter.portrait(frame).over(frame)
        shares.append(overlap(mask, truths["ball"] & ~hand) > 0.7)
    assert_right(shares, usual=0.8)


def test_a_click_gives_the_whole_of_a_thing_that_lies_alone(segmenter):
    whole = []
    for seed, (name, size) in enumerate(zip(scale(1, 2) * list(DRAWINGS), itertools.cycle((70, 130, 300)))):
        world = World(seed)
        truth = world.place(name, size=size).mask() > 0
        whole.append(click(segmenter, world.render(), truth) > (0.6 if size < 100 else 0.8))
    assert_right(whole, usual=0.99)


def test_a_click_on_a_thing_that_lies_on_a_board_gives_the_thing(segmenter):
    right = []
    for name in ("fork", "key", "pencil", "scissor"):
        frame = World(0).render()
        cv2.fillConvexPoly(frame, np.array([(130, 90), (500, 110), (540, 380), (90, 350)]), (40, 35, 35))
        sprite = sprites.turned(sprites.scaled(draw(name, 0), 90), 30)
        sprites.lay(frame, sprite, (310, 230))
        truth, (there, part) = np.zeros((480, 640), bool), sprites.overlap(frame, sprite, (310, 230))
        truth[there] = sprite[part][..., 3] > 127
        right.append(click(segmenter, frame, truth) > 0.4)
    assert_right(right, usual=0.99)


@pytest.mark.parametrize("degrees", [0, 35, 110, 250])
def test_a_screwdriver_is_outlined_with_its_shaft(segmenter, degrees):
    frame, way = desk(0)[0], np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    butt, collar, tip = (np.rint((320, 240) + along * way).astype(int).tolist() for along in (-70, 0, 62))
    cv2.circle(frame, (320, 240), 215, (200, 205, 205), cv2.FILLED)
    cv2.line(frame, collar, tip, (95, 95, 100), 2, cv2.LINE_AA)
    cv2.line(frame, butt, collar, (30, 40, 200), 20, cv2.LINE_AA)
    shaft = cv2.line(np.zeros((480, 640), np.uint8), collar, tip, 1) > 0
    assert outlined(segmenter, frame, at=tuple(np.add(butt, collar) // 2))[shaft].mean() > 0.8


@pytest.mark.parametrize("bends", [[(640, 240)], [(400, 240), (430, 330)]], ids=["crack", "cable"])
def test_a_line_that_runs_on_or_bends_away_is_no_tip(bends):
    frame = cv2.polylines(np.full((480, 640, 3), 200, np.uint8), [np.array([(320, 240), *bends])], False, (60,) * 3, 2)
    mask = cv2.line(np.zeros((480, 640), np.uint8), (250, 240), (320, 240), 1, 20) > 0
    frame[mask] = 30, 40, 200
    assert np.array_equal(with_tips(frame, mask), mask)


@pytest.mark.long
def test_a_click_on_a_wrapped_sweet_takes_its_twisted_ends_too(segmenter, data, setup):
    room, whole = Room(data, "sweets", setup), []
    for frame in [frame for frame, own in room.boxes.items() if own][:24]:
        name = next(iter(room.boxes[frame]))
        box = segmenter.outline(room.picture(frame), room.prompt(name, frame, by_click=True)).box
        whole.append(room.judge(frame, name, 1, box).hit)
    assert_right(whole, usual=0.83)


def test_a_click_on_a_plate_that_lies_on_a_board_gives_the_plate(segmenter, data):
    frame = cv2.imread(str(data / "scenes/tools/plate/04.jpg"))
    assert 140 < segmenter.outline(frame, Prompt((318, 228))).box[2] < 190


def test_a_crack_in_a_plain_floor_is_no_part_of_the_thing_that_lies_on_it(segmenter):
    world = World(0)
    truth = world.place("ball", (320, 240), size=150).mask() > 0
    frame = world.render()
    frame = np.where(truth[..., None], frame, cv2.line(frame.copy(), (300, 40), (340, 440), (90, 90, 90), 3))
    assert max(sighting.box[3] for sighting in segmenter.objects(frame)) < 190
    frame = np.where(truth[..., None], frame, cv2.line(frame.copy(), (296, 0), (300, 40), (90, 90, 90), 3))
    assert segmenter.outline(frame, Prompt((320, 240))).box[3] < 190


@pytest.mark.long
def test_things_that_touch_are_listed_and_clicked_apart(segmenter):
    parted, counts = [], []
    for left, right in itertools.combinations(("ball", "cup", "jeep", "train"), 2):
        world = World(0)
        things = [world.place(left, (270, 240), 0), world.place(right, (372, 240), 0)]
        frame = world.render()
        counts.append(len(segmenter.objects(frame)) == 2)
        parted.append(click(segmenter, frame, things[0].mask() > 0) > 0.7)
    assert_right(parted + counts, usual=0.98)


@pytest.mark.parametrize("slack", [0, 25])
def test_a_box_gives_the_thing_in_it_however_loosely_it_is_drawn(segmenter, slack):
    frame, truths = desk(1, cup=(250, 240), car=(370, 250))
    x, y, width, height = cv2.boundingRect(truths["cup"].view(np.uint8))
    mask = outlined(segmenter, frame, box=(x - slack, y - slack, width + 2 * slack, height + 2 * slack))
    assert overlap(mask, truths["cup"]) > 0.8


def test_a_box_round_no_thing_is_taken_whole(segmenter):
    assert segmenter.outline(desk(1)[0], Prompt(box=(600, -10, 100, 60))).box == (600, 0, 40, 50)


def test_further_clicks_add_a_neighbour_and_take_away_a_part(segmenter):
    frame, truths = desk(2, boy=(250, 240), ball=(360, 250), size=200)
    boy, ball = truths["boy"], truths["ball"]
    assert overlap(outlined(segmenter, frame, at=centre(boy), include=(centre(ball),)), boy | ball) > 0.75
    rows = np.flatnonzero(boy.any(axis=1))
    head = centre(boy & (np.arange(480)[:, None] < np.quantile(rows, 0.25)))
    body = centre(boy & (np.arange(480)[:, None] > np.quantile(rows, 0.4)))
    mask = outlined(segmenter, frame, at=body, exclude=(head,))
    assert mask[body[::-1]] and not mask[head[::-1]] and 0.4 < overlap(mask, boy) < 0.92


def test_only_what_has_changed_is_looked_at_again(segmenter):
    first = segmenter.scene(desk(0, cup=(130, 130), ball=(480, 120), star=(480, 360))[0])
    assert segmenter.scene(first.frame.copy(), before=first) is first
    frame, truths = desk(0, cup=(150, 330), ball=(480, 120), star=(480, 360))
    second = segmenter.scene(frame, before=first)
    kept = set(first.objects()) & set(second.objects())
    (moved,) = set(second.objects()) - kept
    assert len(kept) == 2 and overlap(moved.over(frame), truths["cup"]) > 0.8


@settings(max_examples=5)
@given(st.integers(0, 639), st.integers(260, 479))
def test_a_click_on_bare_table_is_refused(segmenter, x, y):
    world = World(0)
    world.place("train", (320, 120))
    with pytest.raises(Refused, match="bare table"):
        segmenter.outline(world.render(), Prompt((x, y)))


@settings(max_examples=scale(4, 30))
@given(st.integers(1, 40), st.integers(1, 900), st.integers(0, 255), st.booleans())
@pytest.mark.long
def test_a_picture_of_any_shape_gives_a_thing_or_a_refusal(segmenter, height, width, contrast, tall):
    height, width = (width, height) if tall else (height, width)
    picture = np.random.default_rng(width).integers(0, contrast + 1, (height, width, 3), np.uint8)
    middle, corner = (width // 2, height // 2), (width - 1, height - 1)
    prompts = Prompt(middle), Prompt(box=(0, 0, width + 4, 4), include=(corner,), exclude=(middle,))
    assert all(sighting.mask.any() for sighting in segmenter.objects(picture))
    for prompt in (None, *prompts):
        try:
            assert (segmenter.outline(picture, prompt) if prompt else segmenter.portrait(picture)).mask.any()
        except Refused as error:
            assert error.code == "nothing_there"
