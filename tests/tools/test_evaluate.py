import csv
import json
import shutil
from fractions import Fraction

import pytest

from showtell.tools.cli.main import main
from showtell.tools.evaluate.measures import GradedAnswer, calibration_error, filed_right, right_when_refusing
from showtell.tools.evaluate.protocol import Attempt, Run, follow
from support.accuracy import assert_share
from support.daemons import showtell


def evaluate(capsys, *arguments):
    assert main(["--json", "evaluate", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out)


class Scripted:
    def __init__(self, names, is_right):
        self._names, self._is_right, self._asked = iter(names), is_right, 0

    def introduce(self):
        return next(self._names, None)

    def question(self, name):
        self._asked += 1
        return Attempt(name, name if self._is_right(self._asked) else None)


@pytest.mark.parametrize(
    ("is_right", "ended", "passes", "questions"),
    [
        (lambda _: True, "all_learned", [0, 2, 5], 5),
        (lambda asked: asked > 1, "all_learned", [0, 4, 7], 7),  # 2 of 3 is not above two thirds
        (lambda asked: asked <= 2, "breakpoint", [0, 2], 2 + 3 * 3 + 100),
    ],
)
def test_algorithm_2(is_right, ended, passes, questions):
    run = Run()
    list(follow(Scripted("abc", is_right), run, Fraction(2, 3)))
    assert (run.ended, run.passes, len(run.steps)) == (ended, passes, questions)


def test_the_measures_on_cases_worked_by_hand():
    assert filed_right("aaabbb", [1, 1, 2, 1, 1, None]) == 0.5
    answers = [
        GradedAnswer("a", "a", True, 0.95),
        GradedAnswer("a", "b", True, 0.95),
        GradedAnswer("a", "a", True, 0.3),
    ]
    assert calibration_error(answers) == pytest.approx((0.9 + 0.7) / 3)
    assert right_when_refusing([*answers, GradedAnswer("z", "a", True, 0.5, taught=False)]) == 1 / 3


def test_a_report_keeps_names_as_text_and_no_stored_picture_is_asked_about(data, tmp_path, capsys):
    for name, folder in zip(("=1+1", "$x^$", "chávena"), sorted((data / "objects/mpeg7").iterdir()), strict=False):
        shutil.copytree(folder, tmp_path / "shapes" / name)
    arguments = "protocol", "--images", tmp_path / "shapes", "--engine", "svdd", "--threshold", "0.9", "--turn"
    summary = evaluate(capsys, *arguments, "--report", tmp_path / "report")
    assert summary == evaluate(capsys, *arguments) and summary["learned"] >= 2 and summary["final_precision"] > 0.4
    with (tmp_path / "report/questions.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {row["truth"] for row in rows} == {"'=1+1", "$x^$", "chávena"}
    for index, row in enumerate(rows):
        assert row["right"] == "1" or row["picture"] not in [later["picture"] for later in rows[index + 1 :]]
    assert {path.stem for path in (tmp_path / "report").glob("*.png")} == {"categories", "confusions", "precision-run1"}


@pytest.mark.long
def test_spoken_teaching_and_words_and_objects_alone(data, capsys):
    images, words = ("--images", data / "objects/coil17"), ("--words", data / "words/english25")
    assert evaluate(capsys, "protocol", *images, *words, "--categories", 2)["filed_right"] == 1
    heard = evaluate(capsys, "words", *words, "--categories", 3)
    assert_share(heard["ten_folds"], heard["recordings"], usual=1)
    seen = evaluate(capsys, "objects", *images, "--categories", 4, "--engine", "ensemble")
    assert_share(seen["three_lessons"], seen["pictures"] - 3 * 4, usual=0.87)


def test_a_person_is_walked_through_the_protocol_on_the_running_robot(plain):
    for thing, spot in (("cup", (150, 240)), ("star", (450, 240))):
        plain.client.mock("place", thing=thing, at=spot, angle=0)
    cup, star = "150,240", "450,240"
    typed = "\n".join(["cup", cup, "star", star, cup, star, "", cup, star, ""])
    summary = json.loads(showtell(plain, "--json", "evaluate", "protocol", "--live", input=typed).stdout)
    assert (summary["learned"], summary["questions"], summary["final_precision"]) == (2, 2, 1)
