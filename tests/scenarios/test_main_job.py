"""Real pictures and real voices, through the socket."""

import cv2
import numpy as np
import pytest

from showtell.learner import media
from showtell.tools.turning import turn
from support import scale
from support.accuracy import assert_right
from support.daemons import lexicon, photo, private_daemon, refused

pytestmark = [pytest.mark.xdist_group("main job"), pytest.mark.timeout(600)]
KINDS = scale(2, 4) * 5


def turned(path, rng):
    return media.png(turn(cv2.imread(str(path)), rng.uniform(0, 360)))


@pytest.fixture(scope="module")
def taught(data):
    """Kinds of thing, each named aloud three times in three voices; then a kill and a restart."""
    rng = np.random.default_rng(0)
    objects, words = (sorted((data / part).iterdir()) for part in ("objects/everyday150", "words/arabic40"))
    kinds = [
        (rng.permutation(sorted(things.iterdir())), rng.permutation(sorted(word.glob("*_1.flac"))))
        for things, word in zip(objects[-KINDS:], words[:KINDS], strict=True)
    ]
    with private_daemon() as daemon:
        kind_of = {}
        for index in rng.permutation(3 * KINDS).tolist():
            (things, voices), lesson = kinds[index // 3], index % 3
            kind_of[daemon.client.teach(image=turned(things[lesson], rng), audio=voices[lesson])["lesson"]] = index // 3
        daemon.kill()
        yield daemon.start().client, kinds, kind_of


@pytest.mark.long
def test_unseen_objects_get_a_recording_of_the_right_word_after_a_kill(taught):
    (robot, kinds, kind_of), rng = taught, np.random.default_rng(1)
    assert robot.status()["lessons"] == 3 * KINDS
    right = [
        kind_of[robot.ask(image=turned(thing, rng))["candidates"][0]["word"]["example"]] == kind
        for kind, (things, _) in enumerate(kinds)
        for thing in things[3 : 3 + scale(2, 4)]
    ]
    assert_right(right, usual=0.94)


@pytest.mark.long
def test_a_fourth_voice_finds_the_right_one_of_five(taught):
    (robot, kinds, kind_of), rng = taught, np.random.default_rng(2)
    spots = [(115, 115), (525, 115), (320, 240), (115, 365), (525, 365)]
    right = []
    for table in np.concatenate([rng.permutation(KINDS) for _ in range(scale(1, 2))]).reshape(-1, 5):
        robot.mock("clear")
        for kind, spot in zip(table, spots, strict=True):
            robot.mock("place", image=rng.choice(kinds[kind][0][7:]), at=spot, angle=rng.uniform(0, 360), size=160)
        for kind, spot in zip(table, spots, strict=True):
            found = robot.find(audio=kinds[kind][1][3])
            matches = found["matches"]
            right.append(bool(matches) and np.hypot(*np.subtract(matches[0]["centre"], spot)) < 100)
            if not right[-1]:
                print("missed", kind, "heard as", found["word"] and kind_of[found["word"]["example"]], len(matches))
    print(f"found {np.mean(right):.1%} of {len(right)}")
    assert_right(right, usual=0.83)


def test_bad_input_names_its_cause_and_changes_nothing(robot):
    robot.teach("cup", image=photo("cup"))
    before = lexicon(robot), robot.status()["revision"]
    robot.mock("place", thing="star", at=(200, 200))
    silence = media.flac(np.zeros(16000, np.float32))
    noise = media.flac(np.random.default_rng(0).normal(0, 0.1, 16000).astype(np.float32))
    for code, saying, request in [
        ("bad_image", "not a picture", lambda: robot.teach("star", image=b"a shopping list")),
        ("bad_audio", "cannot be read", lambda: robot.teach(audio=b"a shopping list")),
        ("bad_name", "empty", lambda: robot.teach("  ")),
        ("nothing_there", "bare table", lambda: robot.teach("star", at=(500, 400))),
        ("no_question", "no question", lambda: robot.correct("star")),
        ("silence", "silent", lambda: robot.teach(audio=silence)),
        ("not_a_word", "noise", lambda: robot.teach(audio=noise)),
    ]:
        with refused(code, saying):
            request()
    assert (lexicon(robot), robot.status()["revision"]) == before
