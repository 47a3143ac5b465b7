"""tests/fixtures holds a state and an export of each released format, with the same words."""

import json
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from showtell.daemon.lessons import schema
from showtell.daemon.lessons.archive import format as archives
from showtell.learner.matchers.default import sounds
from showtell.learner.registry import make_engine, make_matcher
from support import ROOT
from support.daemons import FORKS, lexicon, on_disk, photo, plain_daemon, private_daemon, spoken
from support.kills import upgrade_and_die

FIXTURES = ROOT / "tests/fixtures"


def check_whole(robot):
    assert sorted((str(name), aliases, len(lessons)) for name, aliases, lessons in lexicon(robot).values()) == [
        ("None", [], 1),
        ("chávena", ["cup"], 2),
        ("star", [], 1),
    ]
    assert robot.ask(image=photo("cup", 9))["answer"]["name"] == "chávena"
    assert robot.ask(image=photo("train", 9))["answer"]["id"] == robot.hear(spoken("train"))["answer"]["id"]


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture
def first(tmp_path):
    return shutil.copytree(FIXTURES / "state-1", tmp_path / "state")


@pytest.mark.parametrize("number", range(1, schema.FORMAT + 1))
def test_a_state_of_each_format_opens_whole_with_its_history_and_snapshots(tmp_path, number):
    state = shutil.copytree(FIXTURES / f"state-{number}", tmp_path / "state")
    assert {format_of(path) for path in state.rglob("*.db")} == {number}
    with closing(sqlite3.connect(state / "lessons.db")) as database, database:
        database.execute("UPDATE features SET version = version || ' of another encoder'")
    with private_daemon(state) as daemon:
        robot = daemon.client
        assert "rebuilding its features: 0 of" in daemon.log()
        check_whole(robot)
        kept = [format_of(path) for path in state.glob("snapshots/*before-upgrade.db")]
        assert kept == [number] * (number < schema.FORMAT) and format_of(state / "lessons.db") == schema.FORMAT
        assert robot.undo()["summary"] == robot.redo()["summary"] == 'forgot "key"'
        assert robot.restore("1")["lessons"] == 5
        robot.forget("star", purge=True)
        assert b'"star"' not in on_disk(daemon) and robot.restore("1")["lessons"] == 4
        assert robot.status()["notices"] == []


@pytest.mark.parametrize("number", range(1, archives.FORMAT + 1))
def test_an_export_of_each_format_opens_whole(robot, number):
    robot.import_(FIXTURES / f"export-{number}.zip")
    check_whole(robot)
    assert sum(len(word["counterexamples"]) for word in robot.words()["words"]) == (number > 1)


def test_a_kill_at_any_statement_of_an_upgrade_leaves_the_old_format_or_the_new(first):
    def dump():
        with closing(sqlite3.connect(first / "lessons.db")) as database:
            return format_of(first / "lessons.db"), list(database.iterdump())

    old = dump()
    for statement in range(100):
        (upgrade := FORKS.Process(target=upgrade_and_die, args=(first / "lessons.db", statement))).start()
        upgrade.join()
        if upgrade.exitcode != -signal.SIGKILL:
            break
        assert dump() == old
    assert statement > 8 and upgrade.exitcode == 0 and dump()[0] == schema.FORMAT


def test_a_damaged_state_of_the_first_format_is_saved(first):
    with (first / "lessons.db").open("r+b") as file:
        file.write(b"scribble" * 20)
    with plain_daemon(first) as daemon:
        assert len(lexicon(daemon.client)) == 3 and "No lesson was lost" in daemon.client.status()["notices"][0]


def test_two_old_words_whose_names_are_now_one_both_stay(first, plain, tmp_path):
    with closing(sqlite3.connect(first / "lessons.db")) as database, database:
        for old, new in (("chávena", "Ana's"), ("star", "Ana’s")):
            database.execute("UPDATE words SET names = ? WHERE instr(names, ?)", (json.dumps([new]), json.dumps(old)))
    with plain_daemon(first) as daemon:
        daemon.client.forget("Ana’s")
        daemon.client.undo()
        daemon.client.export(tmp_path / "lessons.zip")
        plain.client.import_(tmp_path / "lessons.zip")
        for robot in (daemon.client, plain.client):
            assert [robot.find(name)["word"]["name"] for name in ("Ana's", "Ana’s")] == ["Ana's", "Ana’s"]


def test_the_key_of_cached_features_follows_what_shapes_them(setup, monkeypatch):
    matcher = make_matcher("default", setup)
    key = matcher.cache_key()
    assert make_matcher("default", setup).cache_key() == key
    monkeypatch.setattr(sounds, "SLOPE", 0.5)  # which only compares features
    assert matcher.cache_key() == key
    monkeypatch.setattr(sounds, "PLAIN_SHARE", 0.59)
    assert matcher.cache_key() != key
    assert make_engine("support.plain:ByColour", setup).cache_key() == "1"
