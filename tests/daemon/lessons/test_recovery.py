"""What a rebuilt database keeps besides the lessons. tests/stress/test_damage.py tries many kinds of damage."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from support import ROOT
from support.daemons import lexicon, on_disk, plain_daemon, refused, speckles, swatch, trace_of


def restart_damaged(daemon, scribble=b"scribble" * 20):
    daemon.kill()
    with closing(sqlite3.connect(daemon.state / "lessons.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with (daemon.state / "lessons.db").open("r+b") as file:
        file.write(scribble)
    return daemon.start().client.status()["notices"][0]


def correct(robot):
    robot.teach("cup", image=swatch(1))
    robot.ask(image=swatch(1))
    robot.correct("mug")


@pytest.mark.parametrize("tables_moved_by", ["nothing", "upgrade", "purge"])
def test_what_a_correction_ruled_out_is_saved(tmp_path, tables_moved_by):
    if tables_moved_by == "upgrade":
        shutil.copytree(ROOT / "tests/fixtures/state-1", tmp_path / "state")

    def rejected():
        daemon.client.export(tmp_path / "lessons.zip")
        with zipfile.ZipFile(tmp_path / "lessons.zip") as archive:
            return [
                one["rejected"]
                for word in json.loads(archive.read("showtell.json"))["words"]
                for one in word["lessons"]
            ]

    with plain_daemon(tmp_path / "state") as daemon:
        correct(daemon.client)
        if tables_moved_by == "purge":
            daemon.client.forget(lesson=daemon.client.teach("spare", image=swatch(40))["lesson"], purge=True)
        before = rejected()
        assert "No lesson was lost. Earlier" in restart_damaged(daemon)
        assert rejected() == before and before[-1] is not None


def test_if_that_cannot_be_read_the_notice_says_so(plain):
    correct(plain.client)
    assert "No lesson was lost. What their corrections ruled out could not" in restart_damaged(plain, bytes(8192))


def test_a_forgotten_lesson_still_follows_its_word_into_a_merge(plain):
    robot = plain.client
    first, *_ = (robot.teach(name, image=speckles(seed))["lesson"] for seed, name in enumerate("xxy"))
    trace = trace_of(robot, first)
    robot.forget(lesson=first)
    robot.snapshot()
    robot.merge("x", "y")
    restart_damaged(plain)
    robot.forget("y", purge=True)
    assert trace not in on_disk(plain)


def test_a_purge_that_had_not_reached_the_snapshot_is_finished(plain):
    robot = plain.client
    robot.teach("secret-x", image=swatch(1))
    robot.rename("secret-x", "y")
    snapshot = plain.state / "snapshots" / f"{robot.snapshot()['name']}.db"
    with closing(sqlite3.connect(snapshot)) as reader:
        reader.executescript("BEGIN EXCLUSIVE")
        with refused("purge_unfinished"):
            robot.forget("secret-x", purge=True)
    restart_damaged(plain)
    assert b"secret-x" not in on_disk(plain) and [name for name, *_ in lexicon(robot).values()] == ["y"]


def test_a_lost_lesson_is_named_in_the_notice_and_not_in_the_log(plain):
    trace = trace_of(plain.client, plain.client.teach("my secret", image=speckles(1))["lesson"])
    plain.kill()
    with closing(sqlite3.connect(plain.state / "lessons.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.rmtree(plain.state / "snapshots", ignore_errors=True)
    (path := plain.state / "lessons.db").write_bytes(path.read_bytes().replace(trace, bytes(len(trace))))
    assert "my secret" in restart_damaged(plain) and "my secret" not in plain.log()
