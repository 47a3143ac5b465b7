import json
import subprocess
import sys
import zipfile

import cv2
import pytest

from showtell.tools.cli.main import SUMMARIES, main
from support import ROOT
from support.daemons import lexicon, photo, plain_daemon, showtell, spoken, swatch
from support.waiting import wait_until

ODD_NAMES = ("<b>x</b>", "=1+1", "../x", "42", "chávena", "'; DROP TABLE words; --", "$(id) {0} %s")


def says(daemon, *arguments):
    done = showtell(daemon, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("command", SUMMARIES)
def test_every_command_has_help_and_is_in_the_docs(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: showtell {command}" in capsys.readouterr().out
    assert f"`{command}" in (ROOT / "docs/commands.md").read_text()


def test_every_call_is_in_the_docs(plain):
    docs = (ROOT / "docs/api.md").read_text()
    assert [
        path for path in plain.client.get("/v1/openapi.json")["paths"] if path.removeprefix("/v1") not in docs
    ] == []


def test_exit_codes_tell_done_from_refused_from_misused_from_no_daemon(plain):
    says(plain, "mock", "place", "cup")
    asked = showtell(plain, "ask")
    assert (asked.returncode, "I don't know" in asked.stdout, "mock" in asked.stderr) == (0, True, True)
    refusal = showtell(plain, "--json", "find", "cup")
    assert (refusal.returncode, json.loads(refusal.stdout)["error"]["code"]) == (1, "unknown_word")
    assert showtell(plain, "ask", "--image", "missing.png").returncode == 1
    assert showtell(plain, "ask", "--at", "here").returncode == 2
    plain.stop()
    assert showtell(plain, "status").returncode == 3


def test_status_imports_nothing_beyond_the_standard_library(plain):
    code = "import sys; from showtell.tools.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, "--socket", plain.socket, "status"], text=True
    ).split()
    assert "Ready:" in loaded and not {"numpy", "pydantic", "http", "cv2"} & set(loaded)


def test_odd_names_stay_text_on_every_path(plain):
    command = [sys.executable, "-m", "showtell.tools.cli", "--socket", plain.socket, "--json", "watch"]
    with (plain.folder / "events").open("w") as file, subprocess.Popen(command, stdout=file) as watcher:
        wait_until(lambda: plain.client.hands_free(False) and (plain.folder / "events").read_text())
        for number, name in enumerate(ODD_NAMES):
            (plain.folder / "thing.png").write_bytes(swatch(9 * number))
            assert f'"{name}"' in says(plain, "teach", name, "--image", "thing.png")
            assert plain.client.ask(image=swatch(9 * number))["answer"]["name"] == name
            assert plain.client.find(name.upper(), image=swatch(9 * number))["matches"]
        wait_until(lambda: (plain.folder / "events").read_text().count('"found"') == len(ODD_NAMES))
        watcher.terminate()
    events = map(json.loads, (plain.folder / "events").read_text().splitlines())
    assert tuple(event["word"]["name"] for event in events if event["event"] == "taught") == ODD_NAMES
    listing = says(plain, "words")
    assert all(name in listing for name in ODD_NAMES)

    says(plain, "export", "all.zip")
    with zipfile.ZipFile(plain.folder / "all.zip") as archive:
        assert not any(".." in path for path in archive.namelist())
    with plain_daemon() as other:
        says(other, "import", plain.folder / "all.zip")
        says(other, "rename", "42", "CHA\u0301VENA 2")
        says(other, "merge", "../x", "=1+1")
        says(other, "forget", "chávena 2", "--yes")
        for _ in range(3):
            says(other, "undo")
        assert lexicon(other.client) == lexicon(plain.client)


def test_forgetting_asks_first(plain):
    plain.client.teach("cup", image=swatch(1))
    assert showtell(plain, "forget", "cup", input="\n").returncode == 1 and lexicon(plain.client)
    assert showtell(plain, "forget", "cup", input="y\n").returncode == 0 and not lexicon(plain.client)


def test_a_folder_as_people_keep_one_is_taught(plain):
    files = {
        "chávena de chá/IMG 1.PNG": photo("cup"),
        "chávena de chá/said.FLAC": spoken("cup"),
        "chávena de chá/Thumbs.db": b"x",
        "star/a.png": photo("star"),
        "star/._a.png": b"x",
        "star/b.heic": b"\0\0\0\x18ftypheic",
        "empty/.DS_Store": b"x",
        ".DS_Store": b"x",
    }
    for path, contents in files.items():
        (plain.folder / "photos" / path).parent.mkdir(parents=True, exist_ok=True)
        (plain.folder / "photos" / path).write_bytes(contents)
    done = showtell(plain, "teach", "--from", "photos")
    assert "Taught 2 lessons of 2 words. Skipped 1 file." in done.stdout and "damaged HEIC" in done.stderr
    assert plain.client.hear(spoken("cup", 2))["answer"]["name"] == "chávena de chá"


def test_look_saves_the_frame_with_its_answers(plain):
    says(plain, "mock", "place", "star", "--at", "300,200")
    says(plain, "teach", "estrela")
    assert '"estrela"' in says(plain, "look", "--save", "table.png")
    assert cv2.imread(str(plain.folder / "table.png")).shape == (480, 640, 3)


def test_doctor_gives_the_cure_with_a_daemon_and_without(plain):
    assert "FAIL" not in says(plain, "doctor")
    plain.client.mock("table", colour=(20, 20, 20), light=0.2)
    plain.client.mock("unplug", device="microphone")
    report = showtell(plain, "doctor")
    assert report.returncode == 1 and "add light" in report.stdout and "mock plug microphone" in report.stdout
    plain.stop()
    off = {"driver": "none"}
    plain.configure(models="nowhere", camera={"device": plain.folder / "video9"}, microphone=off, speaker=off)
    findings = json.loads(showtell(plain, "--json", "doctor", "--config", plain.config_file).stdout)["findings"]
    cures = {finding["check"]: finding["cure"] for finding in findings if not finding["ok"]}
    assert set(cures) == {"models", "camera"} and "showtell models" in cures["models"]


def test_review_names_the_lesson_under_the_wrong_word(plain):
    for name, colour in (("red", 48), ("red", 48), ("blue", 3), ("blue", 3), ("red", 3), ("{green}", 12)):
        taught = plain.client.teach(name, image=swatch(colour))
    printed = says(plain, "review")
    assert f'2 of 3 right, missed lesson {taught["lesson"] - 1}, taken for "blue"' in printed
    assert 'Teach "{green}": it has one lesson' in printed
    assert f"nearest lessons {taught['lesson']}\n" in says(plain, "review", "--object", taught["sighting"]["id"])
