import pytest

from showtell.learner import media
from support.daemons import lexicon
from support.visits import Visit
from support.voices import said

TALK = "I was just telling my neighbour about the weather that we had all of last week up in the hills"


@pytest.fixture
def visit(robot):
    return Visit(robot)


@pytest.mark.long
def test_a_visit_with_no_commands(visit, data):
    robot = visit.robot

    def real(pattern):
        return media.read_sound(sorted(data.glob(pattern))[0].read_bytes())

    robot.mock("place", thing="ball", at=(520, 100))
    assert not robot.status()["hands_free"]
    robot.hands_free(True)

    robot.mock("hand", seconds=1)
    robot.mock("place", thing="horse", at=(200, 130))
    assert visit.next("asked")["answer"] is None
    no = real("fit/commands/no/*")
    for sounds, why in [([real("not_words/cough/*")], "no word"), ([no], '"no"'), ([no, no], '"no"')]:
        visit.say(*sounds)
        assert why in visit.next("ignored")["why"]
    assert lexicon(robot) == {}
    visit.say(said("horse"), 0.3, said("horse", 2))
    horse = visit.next("corrected")["word"]["id"]

    robot.mock("place", thing="stapler", at=(420, 300))
    assert visit.next("asked")["answer"] is None
    visit.say(said("banana"))
    assert "twice" in visit.next("ignored")["why"]
    visit.say(said(TALK))
    assert "talk" in visit.next("ignored")["why"]

    visit.say(said("horse", 1))
    found = visit.next("found")
    assert (found["word"]["id"], len(found["matches"])) == (horse, 1)
    assert abs(found["matches"][0]["centre"][0] - 200) < 50

    robot.mock("clear")
    robot.mock("place", thing="horse", variant=1, at=(320, 240))
    assert visit.next("asked")["answer"]["id"] == horse
    visit.say(said("horse", 1))
    visit.say(said("horse", 1))  # after a long pause, and in agreement
    visit.next("ignored")
    assert visit.next("taught")["word"]["id"] == horse
    assert [len(lessons) for _, _, lessons in lexicon(robot).values()] == [2]


def test_it_is_off_after_a_restart_and_the_microphone_is_shut(daemon):
    daemon.client.hands_free(True)
    daemon.stop()
    status = daemon.start().client.status()
    assert (status["hands_free"], status["listening"]) == (False, False)
