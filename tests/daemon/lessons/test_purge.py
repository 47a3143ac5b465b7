import sqlite3
from contextlib import closing

import pytest

from showtell.daemon.lessons import records
from showtell.learner import media
from support.daemons import lexicon, on_disk, refused, showtell, speckles, spoken, trace_of
from support.voices import joined, sentence


@pytest.fixture
def robot(plain):
    plain.client.teach("bystander", image=speckles(99))
    return plain.client


def teach(robot, name, seed, **more):
    return robot.teach(name, image=speckles(seed), **more)["lesson"]


def names(robot):
    return [name for name, _, _ in lexicon(robot).values()]


def test_a_word_that_once_had_the_name_is_not_erased_with_it(robot):
    teach(robot, "cup", 1)
    robot.rename("cup", "mug")
    robot.forget("mug")
    second = teach(robot, "cup", 2)
    assert robot.forget("cup", purge=True)["lessons"] == [second]
    robot.undo(past_purge=True)
    assert names(robot) == ["bystander", "mug"]


def test_a_forgotten_lesson_follows_its_word_into_a_merge(robot, plain):
    first = teach(robot, "secret-x", 1, audio=spoken("boy"))
    traces = [b"secret-x", trace_of(robot, first), trace_of(robot, first, "recording")]
    teach(robot, "secret-x", 2)
    teach(robot, "y", 3)
    robot.forget(lesson=first)
    robot.merge("secret-x", "y")
    assert first in robot.forget("y", purge=True)["forgotten"]
    assert robot.undo(past_purge=True)["summary"] == 'taught lesson 1 as "bystander"'
    assert [trace in on_disk(plain) for trace in traces] == [False] * 3


def test_a_lesson_is_erased_under_every_id_that_it_has_had(robot, plain, tmp_path):
    trace = trace_of(robot, first := teach(robot, "x", 1))
    robot.export(tmp_path / "lessons.zip")
    robot.snapshot()
    robot.undo()
    teach(robot, "bystander", 2)
    robot.import_(tmp_path / "lessons.zip")
    (again,) = robot.words()["words"][-1]["lessons"]
    assert robot.forget(lesson=again, purge=True)["lessons"] == [first, again]
    assert trace not in on_disk(plain)


@pytest.mark.parametrize("how", ["rename", "move"])
def test_a_former_name_is_erased_and_its_lesson_stays(robot, plain, how):
    lesson = teach(robot, "secret-ñ", 1)
    snapshot = robot.snapshot()["name"]
    robot.rename("secret-ñ", "y") if how == "rename" else robot.move(lesson, "y")
    reply = robot.forget("SECRET-Ñ", purge=True)
    assert (reply["lessons"], reply["names"]) == ([], ["secret-ñ"]) and b"secret-" not in on_disk(plain)
    assert names(robot) == ["bystander", "y"] and robot.get(f"/v1/lessons/{lesson}")["name"] is None
    assert robot.restore(snapshot)["lessons"] == 2
    assert names(robot) == ["bystander", "y" if how == "rename" else None]


def test_undo_stops_at_a_purge_and_says_what_lies_behind_it(robot):
    teach(robot, "x", 1)
    robot.forget("x", purge=True)
    for _ in range(2):
        with refused("nothing_to_undo", 'taught lesson 1 as "bystander"'):
            robot.undo()
    assert names(robot) == ["bystander"]


def test_the_command_shows_what_a_purge_will_erase_before_it_asks(robot, plain):
    first, second = teach(robot, "cup", 1), teach(robot, "cup", 2)
    robot.forget(lesson=first)
    declined = showtell(plain, "forget", "cup", "--purge", input="n\n")
    assert f"Lessons: {second}\n" in declined.stderr and f"forgotten already: {first}\n" in declined.stderr
    assert "would erase 2 lessons and 1 name" in showtell(plain, "forget", "cup", "--purge", "--preview").stdout
    assert names(robot) == ["bystander", "cup"]


def test_a_purge_that_another_reader_holds_up_says_so_and_is_finished_at_the_next_start(robot, plain):
    trace = trace_of(robot, teach(robot, "secret-x", 1))
    with closing(sqlite3.connect(plain.state / "lessons.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM words")
        with refused("purge_unfinished", "another program"):
            robot.forget("secret-x", purge=True)
        assert names(robot) == ["bystander"] and "unfinished" in robot.status()["notices"][0]
        plain.kill()
    plain.start()
    assert robot.status()["notices"] == [] and trace not in on_disk(plain) and b"secret-x" not in on_disk(plain)


@pytest.mark.parametrize("secret", ["secret-x", 'secret "x" ; to "'])
def test_a_name_that_only_a_summary_still_quotes_is_found_and_erased(robot, plain, secret):
    lesson = teach(robot, "first", 1)
    robot.rename("first", secret)
    robot.move(lesson, secret)
    robot.rename(secret, "last")
    with closing(sqlite3.connect(plain.state / "lessons.db")) as database, database:
        database.execute("DELETE FROM history WHERE action = 'rename'")  # as an earlier purge may have
    robot.snapshot()
    assert robot.forget(secret, purge=True)["names"] == [secret] and b"secret" not in on_disk(plain)
    assert robot.undo(past_purge=True)["summary"] == f"settled lesson {lesson} under a purged name"


def test_undoing_an_import_gives_a_forgotten_lesson_back_to_the_word_that_it_was_forgotten_from(robot, tmp_path):
    lesson = teach(robot, "cup", 1)
    robot.export(tmp_path / "lessons.zip")
    robot.move(lesson, "fork")
    robot.forget("fork")
    robot.import_(tmp_path / "lessons.zip")
    robot.undo()
    assert [robot.forget(name, purge=True, preview=True)["lessons"] for name in ("cup", "fork")] == [[], [lesson]]


def undo_all(robot):
    """The names after each step back."""
    seen = []
    with refused("nothing_to_undo"):
        while True:
            robot.undo(past_purge=True)
            seen.append(names(robot))
    return seen


def test_undoing_past_a_purge_never_gives_two_words_one_name(robot):
    teach(robot, "cup", 1)
    robot.forget("cup")
    teach(robot, "secret", 2)
    robot.rename("secret", "cup")
    robot.forget("secret", purge=True)
    assert undo_all(robot) == [["cup"]]


def test_undoing_past_a_purge_never_leaves_a_word_without_its_name(robot):
    first, second = teach(robot, "cup", 1), teach(robot, "cup", 2)
    robot.forget(lesson=first)
    teach(robot, "cup", 3)
    robot.forget(lesson=second, purge=True)
    assert undo_all(robot) == [["bystander"], ["bystander", "cup"], ["bystander"], []]

    teach(robot, "cup", 4)
    robot.move(teach(robot, "secret", 5), "cup")
    robot.forget("secret", purge=True)
    assert [None] not in undo_all(robot) and names(robot) == ["cup"]


@pytest.mark.parametrize("how", ["guessed", "accepted", "typed for another"])
def test_a_name_is_erased_where_it_is_only_a_guessed_spelling_and_is_not_guessed_again(robot, plain, how):
    word = robot.teach(image=speckles(1), audio=media.flac(joined(0.2, sentence("this is a banana"), 0.2)))["word"]
    assert word["guess"] == "banana"
    snapshot = robot.snapshot()["name"]
    if how == "accepted":
        robot.rename(word["id"], "banana")
        robot.rename("banana", "fruit")
    elif how == "typed for another":
        teach(robot, "Banana", 2)
    assert "banana" in robot.forget("banana", purge=True)["names"]
    assert b"banana" not in on_disk(plain).lower() and not any(each["guess"] for each in robot.words()["words"])
    robot.restore(snapshot)
    with closing(sqlite3.connect(plain.state / "lessons.db")) as database:
        assert records.read_guesses(database) == {word["example"]: ""}  # only a missing one is made again


def test_a_spoken_lesson_is_erased_from_snapshots_and_history_with_its_whole_utterance_and_its_guess(robot, plain):
    taught = robot.teach(image=speckles(1), audio=media.flac(joined(0.2, sentence("this is a screwdriver"), 0.2)))
    traces = [trace_of(robot, taught["lesson"], kind) for kind in ("recording", "utterance")]
    traces.append(taught["word"]["guess"].encode())
    robot.snapshot()
    robot.forget(lesson=taught["lesson"])
    assert [trace in on_disk(plain) for trace in traces] == [True] * 3
    robot.forget(lesson=taught["lesson"], purge=True)
    assert [trace in on_disk(plain) for trace in traces] == [False] * 3
