import time

import pytest

from support.daemons import lexicon, photo, plain_daemon, private_daemon, refused, spoken
from support.waiting import wait_until


def named(reply):
    return reply["answer"] and reply["answer"]["name"]


def test_the_object_is_the_only_one_or_the_one_just_put_down_or_else_a_choice(robot):
    with refused("nothing_there"):
        robot.ask()
    robot.mock("place", thing="cup", at=(150, 150))
    robot.teach("cup")
    robot.mock("place", thing="star", at=(450, 300))
    assert robot.teach("star")["sighting"]["box"][0] > 350
    robot.mock("clear")
    assert robot.look()["objects"] == []
    for thing, spot in (("star", (150, 300)), ("cup", (450, 150))):
        robot.mock("place", thing=thing, at=spot)
    things = robot.look()["objects"]
    assert [named(thing) for thing in things] == ["cup", "star"]
    with refused("which_object", f"--object {things[0]['id']}"):
        robot.ask()
    assert named(robot.ask(object=things[1]["id"])) == named(robot.ask(at=(150, 300))) == "star"
    assert [match["id"] for match in robot.find("CUP")["matches"]] == [things[0]["id"]]


def test_a_correction_works_after_the_thing_has_gone_and_a_second_replaces_it(robot):
    robot.teach("jeep", image=photo("jeep"))
    robot.mock("place", thing="car")
    robot.ask()
    robot.mock("clear")
    first = robot.correct("kar")
    assert robot.correct("car")["replaced"] == first["lesson"]
    assert [name for name, _, _ in lexicon(robot).values()] == ["jeep", "car"]
    assert [named(robot.ask(image=photo(thing, 1))) for thing in ("car", "jeep")] == ["car", "jeep"]


def test_an_expired_question_is_refused():
    with private_daemon(question_minutes=0.001) as daemon:
        asked = daemon.client.ask(image=photo("cup"))
        time.sleep(0.1)
        for which in ({}, {"object": asked["sighting"]["id"]}):
            with refused("expired"):
                daemon.client.correct("cup", **which)


def test_one_thing_may_have_two_spoken_names_and_one_name_may_cover_unlike_things(robot):
    words = [
        robot.teach(image=photo(thing), audio=spoken(word, voice))["word"]["id"]
        for thing, word, voice in (("cup", "cup", 0), ("cup", "banana", 0), ("train", "banana", 2))
    ]
    assert words[0] != words[1] == words[2]
    assert all(robot.find(word=word, image=photo("cup", 1))["matches"] for word in words[:2])
    assert robot.ask(image=photo("train", 1))["answer"]["id"] == words[1]
    assert robot.find(word=words[0], image=photo("train", 1))["matches"] == []


def test_a_typed_name_outranks_its_recording_and_names_an_unnamed_word(robot):
    word = robot.teach(image=photo("horse"), audio=spoken("horse"))["word"]
    assert word["name"] is None and word["phonemes"]
    assert robot.teach("cavalo", image=photo("horse", 1), audio=spoken("horse"))["word"]["id"] == word["id"]
    assert robot.teach("pony", image=photo("horse", 2), audio=spoken("horse"))["new_word"]


def test_it_listens_until_the_word_ends_and_answers_aloud(robot):
    robot.mock("place", thing="stapler")
    robot.mock("say", text="stapler")
    word = robot.teach()["word"]["id"]
    assert not robot.status()["listening"]
    assert robot.hear(spoken("stapler", 1))["answer"]["id"] == word
    assert robot.hear(spoken("boy", 1))["answer"] is None
    robot.ask()
    wait_until(lambda: robot.get("/v1/mock")["spoken"] == 1)


def test_a_recorded_table_hides_its_fixtures_and_all_outside_its_region(robot):
    robot.mock("place", thing="train", at=(120, 120))
    robot.table((0, 0, 400, 480))
    for thing, spot in (("cup", (250, 330)), ("star", (530, 200))):
        robot.mock("place", thing=thing, at=spot)
    assert [thing["centre"][0] < 320 for thing in robot.look()["objects"]] == [True]
    for spot in ((120, 120), (530, 200)):
        with refused("nothing_there"):
            robot.ask(at=spot)


def test_an_unplugged_camera_is_reported_and_reconnects_while_files_still_work(robot):
    robot.mock("unplug", device="camera")
    camera = wait_until(lambda: (device := robot.status()["devices"]["camera"])["state"] == "missing" and device)
    assert "mock plug camera" in camera["cure"]
    with refused("device", "camera"):
        robot.look()
    robot.teach("cup", image=photo("cup"))
    robot.mock("plug", device="camera")
    wait_until(lambda: robot.status()["devices"]["camera"]["state"] == "ready")
    assert robot.frame().startswith(b"\xff\xd8")


@pytest.mark.long
def test_switching_engine_and_back_keeps_every_name_merge_and_id(daemon):
    robot = daemon.client
    for thing in ("cup", "star", "fork"):
        robot.teach(thing, image=photo(thing), audio=spoken(thing))
    robot.teach(image=photo("train"), audio=spoken("train"))
    robot.merge("fork", "star")
    before = lexicon(robot)
    for engine in ("ensemble", "svdd", "default"):
        daemon.stop()
        daemon.configure(engine=engine)
        assert daemon.start().client.status()["engine"] == engine
        assert lexicon(robot) == before
        assert named(robot.ask(image=photo("cup"))) == "cup"


def test_a_thing_that_was_ruled_out_for_one_word_is_still_found_and_named_by_its_own():
    with plain_daemon(engine="support.cheap:Hasty") as daemon:
        robot = daemon.client
        for name, colour, at in (("red", (40, 40, 200), (150, 240)), ("blue", (200, 60, 40), (450, 240))):
            robot.mock("place", thing="ball", at=at, colour=colour)
            robot.teach(name, at=at)
        assert [robot.find(name)["matches"][0]["centre"][0] > 300 for name in ("red", "blue")] == [False, True]
        assert {named(each) for each in robot.look()["objects"]} == {"red", "blue"}
