import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from support.daemons import lexicon, on_disk, photo, plain_daemon, refused, showtell, spoken, swatch


@pytest.fixture
def robot(plain):
    for number, name in enumerate(("cup", "cup", "mug", "fork")):
        plain.client.teach(name, image=swatch(number * 7))
    return plain.client


def test_every_mending_is_undone_exactly_even_after_a_restart(robot, plain):
    states = []
    for mend in (
        lambda: robot.rename("cup", "chávena"),
        lambda: robot.merge("mug", "chávena"),
        lambda: robot.move(1, "fork"),
        lambda: robot.forget(lesson=2),
        lambda: robot.forget("fork"),
        lambda: robot.teach("mug", image=swatch(40)),
    ):
        states.append(lexicon(robot))
        mend()
        assert lexicon(robot) not in states
    plain.kill()
    plain.start()
    for state in reversed(states):
        robot.undo()
        assert lexicon(robot) == state


def test_a_name_is_not_taken_from_another_word(robot):
    with refused("name_taken", "merge"):
        robot.rename("mug", " CUP")


@pytest.mark.long
def test_what_a_person_has_split_is_never_regrouped(daemon):
    robot = daemon.client
    lessons = [robot.teach(image=photo("banana", i), audio=spoken("banana", i))["lesson"] for i in range(2)]
    apart = robot.move(lessons[1], None)["word"]["id"]
    robot.move(lessons[0], robot.words()["words"][0]["id"])
    for voice in (2, 3):
        robot.teach(image=photo("banana", voice), audio=spoken("banana", voice))
    assert lessons[1] in lexicon(robot)[apart][2] and lessons[0] not in lexicon(robot)[apart][2]


def test_a_purge_leaves_no_byte_of_the_lesson_in_the_state(daemon):
    robot, name = daemon.client, "a-secret-name"
    robot.teach("cup", image=photo("cup"))
    lesson = robot.teach(name, image=photo("boy"), audio=spoken("boy"))["lesson"]
    files = [robot.fetch(f"/v1/lessons/{lesson}/{kind}") for kind in ("picture", "recording")]
    with sqlite3.connect(f"file:{daemon.state}/lessons.db?mode=ro", uri=True) as database:
        files += [row[0] for row in database.execute("SELECT data FROM features WHERE lesson = ?", (lesson,))]
    database.close()
    traces = [name.encode(), *(file[len(file) // 2 :][:48] for file in files)]

    def found():
        stored = b"".join(path.read_bytes() for path in daemon.state.rglob("*") if path.is_file())
        return [trace in stored for trace in traces]

    robot.snapshot()
    robot.rename(name, "renamed")
    robot.forget("renamed")
    robot.undo()
    assert found() == [True] * 5
    robot.forget("renamed", purge=True)
    assert found() == [False] * 5
    robot.restore()
    assert [name for name, _, _ in lexicon(robot).values()] == ["cup"]


def test_a_purge_rewrites_only_the_snapshots_that_can_hold_the_lesson(robot, plain):
    earlier = robot.snapshot()["name"]
    robot.teach("a-secret-name", image=swatch(50))
    later = robot.snapshot()["name"]
    files = [plain.state / "snapshots" / f"{name}.db" for name in (earlier, later)]
    before = [path.stat() for path in files]
    robot.forget("a-secret-name", purge=True)
    assert [path.stat().st_mtime_ns == old.st_mtime_ns for path, old in zip(files, before, strict=True)] == [
        True,
        False,
    ]
    assert b"a-secret-name" not in files[1].read_bytes() and files[1].stat().st_mode == before[1].st_mode
    robot.restore(later)
    assert "a-secret-name" not in [word["name"] for word in robot.words()["words"]]


def test_an_export_is_ordinary_files_and_importing_twice_adds_nothing(robot, tmp_path):
    robot.teach(image=swatch(50), audio=spoken("train"))
    robot.merge("mug", "cup")
    robot.export(tmp_path / "lessons.zip")
    with zipfile.ZipFile(tmp_path / "lessons.zip") as archive:
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {"png", "flac", "json"}
    with plain_daemon() as other:
        other.client.teach("Fork", image=swatch(60))
        assert other.client.import_(tmp_path / "lessons.zip") == {"lessons": 5, "new_words": 2, "already_here": 0}
        assert other.client.import_(tmp_path / "lessons.zip")["lessons"] == 0
        shapes = [(name, aliases, len(lessons)) for name, aliases, lessons in lexicon(other.client).values()]
        assert shapes == [("Fork", [], 2), ("cup", ["mug"], 3), (None, [], 1)]
        assert other.client.hear(spoken("train", 2))["answer"]


def test_a_bad_archive_adds_nothing_and_writes_nowhere(robot, plain, tmp_path):
    def attempt(lessons, files, format=1):
        with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("showtell.json", json.dumps({"format": format, "words": [{"lessons": lessons}]}))
            for path, contents in files.items():
                archive.writestr(path, contents)
        robot.import_(tmp_path / "bad.zip")

    before, good = lexicon(robot), {"key": "a", "picture": "a.png", "mask": "a.png"}
    with refused("bad_archive", "holds no"):
        attempt([good, {"key": "b", "picture": "/etc/hostname", "mask": "a.png"}], {"a.png": swatch(1), "../out": b"x"})
    with refused("too_large"):
        attempt([good], {"a.png": bytes(40 * 2**20)})
    with refused("bad_archive", "upgrade"):
        attempt([good], {"a.png": swatch(1)}, format=99)
    (tmp_path / "bad.zip").write_bytes(b"PK and no more")
    with refused("bad_archive", "not a whole zip"):
        robot.import_(tmp_path / "bad.zip")
    assert lexicon(robot) == before and not list(plain.folder.rglob("out"))


def test_snapshots_are_rotated_and_a_restore_reuses_no_id(robot, plain):
    before, name = lexicon(robot), robot.snapshot()["name"]
    last = robot.teach("spoon", image=swatch(30))
    robot.restore(name)
    assert lexicon(robot) == before
    again = robot.teach("spoon", image=swatch(30))
    assert again["lesson"] > last["lesson"] and again["word"]["id"] > last["word"]["id"]
    for _ in range(8):
        robot.snapshot()
    assert [snapshot["reason"] for snapshot in robot.snapshots()["snapshots"]].count("manual") == 5


def test_the_review_names_a_lesson_that_belongs_elsewhere(robot):
    for _ in range(2):
        robot.teach("fork", image=swatch(21))
    stray = robot.teach("fork", image=swatch(14))["lesson"]
    fork = robot.get("/v1/review")["words"][2]
    assert (fork["missed"], fork["confused_with"], fork["score"]) == ([stray], [{"word": 2, "times": 1}], 0.75)


def test_redo_makes_again_what_was_undone_until_the_next_change(robot, plain):
    states = [lexicon(robot)]
    for mend in (lambda: robot.teach("key", image=swatch(40)), lambda: robot.merge("mug", "key")):
        mend()
        states.append(lexicon(robot))
    robot.undo()
    robot.undo()
    plain.kill()
    plain.start()
    assert showtell(plain, "redo").stdout == 'Redone: taught lesson 5 as "key".\n' and lexicon(robot) == states[1]
    assert robot.redo()["action"] == "merge" and lexicon(robot) == states[2]
    robot.undo()
    robot.forget("fork")
    with refused("nothing_to_redo"):
        robot.redo()


def test_a_reader_from_outside_costs_no_lesson(robot, plain):
    plain.stop()
    plain.start()
    with closing(sqlite3.connect(plain.state / "lessons.db")) as database:
        assert database.execute("SELECT count(*) FROM lessons").fetchone() == (4,)
    robot.teach("key", image=swatch(40))
    plain.kill()
    assert plain.start().client.status()["lessons"] == 5


def test_the_way_back_from_a_restore_outlasts_other_snapshots(robot):
    older = robot.snapshot()["name"]
    robot.forget("fork")
    robot.snapshot()
    before, way_back = lexicon(robot), robot.restore(older)["previous"]
    for number in range(7):
        robot.teach("spare", image=swatch(number))
        robot.forget("spare")
        robot.snapshot()
    robot.restore(way_back)
    assert lexicon(robot) == before


def test_renaming_by_an_alias_changes_that_alias(robot):
    robot.merge("mug", "cup")
    word = robot.rename("mug", "beaker")["word"]
    assert (word["name"], word["aliases"]) == ("cup", ["beaker"])


def test_moving_a_words_only_lesson_keeps_its_name_or_says_that_it_goes(robot):
    assert robot.move(3, None)["word"]["name"] == "mug"
    assert '"mug" had no other lesson, and is gone' in robot.move(3, "cup")["summary"]


def test_a_word_that_was_split_or_renamed_on_another_robot_comes_back_rightly(robot, tmp_path):
    robot.export(tmp_path / "there.zip")
    with plain_daemon() as other:
        other.client.import_(tmp_path / "there.zip")
        other.client.move(1, "spoon")
        other.client.rename("mug", "beaker")
        for name in ("spoon", "beaker"):
            other.client.teach(name, image=swatch(50))
        other.client.export(tmp_path / "back.zip")
    robot.import_(tmp_path / "back.zip")
    assert {name: len(own) for name, _, own in lexicon(robot).values()} == {"cup": 2, "mug": 2, "fork": 1, "spoon": 1}


@pytest.mark.parametrize("carried_by", ["restart", "export"])
def test_what_a_correction_ruled_out_stays_ruled_out(plain, tmp_path, carried_by):
    robot = plain.client
    robot.teach(image=swatch(1), audio=spoken("stapler", 0))
    robot.ask(image=swatch(1))
    robot.correct(audio=spoken("stapler", 2))
    robot.export(tmp_path / "lessons.zip")
    plain.stop()
    if carried_by == "export":
        shutil.rmtree(plain.state)
    plain.start().client.import_(tmp_path / "lessons.zip")
    for voice in (1, 3):
        robot.teach(image=swatch(1), audio=spoken("stapler", voice))
    assert not any({1, 2} <= set(lessons) for _, _, lessons in lexicon(robot).values())


@pytest.mark.parametrize("marked", [True, False])
def test_a_mock_never_takes_the_real_robots_state(tmp_path, marked):
    with closing(
        plain_daemon(
            tmp_path / "state",
            mock=False,
            camera={"driver": "none"},
            microphone={"driver": "none"},
            speaker={"driver": "none"},
        )
    ) as real:
        real.start().client.teach("cup", image=swatch(1))
        real.stop()
        if not marked:
            (real.state / "kind").unlink()
        real.configure(state=real.state)
        before = on_disk(real)
        done = showtell(real, "serve", "--mock", "--config", real.config_file)
        assert done.returncode == 1 and "a real robot's state folder" in done.stderr and on_disk(real) == before
