"""Sentences in hands-free mode, through the mock microphone. The engine is one that costs nothing."""

from contextlib import contextmanager

from support.arms import places, prepared
from support.daemons import lexicon, plain_daemon, spoken
from support.visits import Visit
from support.voices import said, sentence
from support.waiting import wait_until


@contextmanager
def with_a_stapler(speedup=1000, **config):
    with plain_daemon(arm={"mock_speedup": speedup}, hands_free={"move_arm": True}, **config) as daemon:
        visit = Visit(prepared(daemon.client))
        visit.robot.hands_free(True)
        yield visit
        assert "Traceback" not in daemon.log(), daemon.log()


def test_a_conversation_teaches_confirms_corrects_and_finds(plain):
    visit, robot = Visit(plain.client), plain.client
    robot.mock("place", thing="banana", at=(200, 130))
    robot.hands_free(True)
    visit.say(sentence("this is a banana"))
    assert visit.next("ignored")["reason"] == "nothing_shown"

    visit.say(sentence("what is this"))
    assert visit.next("asked")["answer"] is None
    visit.say(sentence("stop, stop"))
    visit.say(sentence("what is this"))
    visit.next("asked")
    assert lexicon(robot) == {}
    robot.post("/v1/arm/resume")
    visit.say(sentence("this is a banana"))
    banana = visit.next("corrected")["word"]
    assert banana["guess"] == "banana"

    visit.say(sentence("what is this", "rms"))
    assert visit.next("asked")["answer"]["id"] == banana["id"]
    visit.say(sentence("yes", "rms"))
    assert visit.next("taught")["word"]["id"] == banana["id"]

    visit.say(sentence("bring me the banana please", "rms"))
    assert len(visit.next("found")["matches"]) == 1
    assert visit.next("ignored")["reason"] == "arm_off"
    visit.say(sentence("where is the hammer", "rms"))
    assert visit.next("ignored")["reason"] == "unknown_word"

    visit.say(sentence("what is this"))
    visit.next("asked")
    visit.say(sentence("no, that's a screwdriver"))
    assert visit.next("corrected")["word"]["guess"] == "screwdriver"
    assert [len(lessons) for _, _, lessons in lexicon(robot).values()] == [2, 1]

    robot.mock("unplug", device="camera")
    visit.say(sentence("what is this"))
    assert visit.next("ignored")["reason"] == "device"


def test_it_fetches_when_asked_and_not_when_the_thing_is_only_mentioned():
    with with_a_stapler() as visit:
        before = places(visit.robot)
        visit.say(sentence("I think that somebody has taken the stapler from my desk"))
        assert visit.next("ignored")["reason"] == "talk"
        visit.say(sentence("bring me the stapler please", "rms"))
        visit.next("found")
        assert visit.next("picked")["done"] and places(visit.robot) != before


def test_stop_halts_an_arm_that_is_moving():
    with with_a_stapler(speedup=1) as visit:
        visit.say(sentence("bring me the stapler", "rms"))
        visit.next("found")
        wait_until(lambda: visit.robot.status()["arm"]["moving"])
        visit.say(sentence("stop"))
        assert wait_until(lambda: visit.robot.status()["arm"]["why"]) == 'a person said "stop"'


def test_a_matcher_that_takes_any_sound_for_a_word_does_not_move_the_arm():
    with with_a_stapler(matcher="levenshtein") as visit:
        visit.robot.teach("stapler", audio=spoken("stapler"))
        visit.next("taught", aloud=False)
        visit.say(said("banana"))
        visit.next("found")
        assert "any sound" in visit.next("ignored")["why"]
