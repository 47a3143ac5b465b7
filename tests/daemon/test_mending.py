import json
import sqlite3
import zipfile

import pytest

from support.daemons import lexicon, photo, plain_daemon, refused, spoken, swatch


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
        attempt([good], {"a.png": swatch(1)}, format=2)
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
