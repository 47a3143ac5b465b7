import pytest

from support.daemons import plain_daemon, refused, showtell, swatch

MINE, YOURS = swatch(1), swatch(2)


@pytest.fixture
def denying():
    with plain_daemon(engine="support.denying:Denying") as daemon:
        daemon.client.teach("my mug", image=MINE)
        yield daemon
        assert "Traceback" not in daemon.log(), daemon.log()


def owned(robot):
    return {word["name"]: (word["lessons"], word["counterexamples"]) for word in robot.words()["words"]}


def test_saying_no_to_an_answer_is_learned_and_a_name_can_still_replace_it(denying):
    robot = denying.client
    assert robot.ask(image=MINE)["answer"]["name"] == "my mug"
    assert 'Learned that it is not "my mug", as lesson 2.' in showtell(denying, "correct", "--no").stdout
    assert owned(robot) == {"my mug": ([1], [2])} and robot.status()["lessons"] == 1
    assert robot.get("/v1/lessons/2")["counterexample"] and robot.look(MINE)["objects"][0]["answer"] is None
    assert robot.correct("your mug")["replaced"] == 2
    assert owned(robot) == {"my mug": ([1], []), "your mug": ([3], [])}


def test_there_must_be_a_word_to_deny(denying):
    robot = denying.client
    with refused("unknown_word", "teach it first"):
        robot.teach("spoon", image=YOURS, no=True)
    robot.ask(image=swatch(63))
    with refused("bad_request", "nothing to deny"):
        robot.correct(no=True)
    with refused("bad_request", "not both"):
        robot.correct("cup", no=True)
    with refused("bad_request", "counter-example"):
        robot.move(robot.teach("my mug", image=YOURS, no=True)["lesson"], "cup")


def test_an_engine_that_cannot_learn_them_refuses_new_ones_and_keeps_the_old(denying, plain, tmp_path):
    denying.client.teach("my mug", image=MINE, no=True)
    denying.client.export(tmp_path / "there.zip")
    plain.client.import_(tmp_path / "there.zip")
    with refused("unsupported", "cannot learn what a thing is not"):
        plain.client.teach("my mug", image=YOURS, no=True)
    assert plain.client.ask(image=MINE)["answer"]
    plain.stop()
    plain.configure(engine="support.denying:Denying")
    assert plain.start().client.ask(image=MINE)["answer"] is None and owned(plain.client) == {"my mug": ([1], [2])}


def test_a_thing_that_was_only_outlined_can_be_denied_by_its_id(denying):
    robot = denying.client
    thing = robot.outline(image=MINE)["sighting"]["id"]
    assert robot.correct(object=thing, no=True)["word"]["name"] == "my mug"
