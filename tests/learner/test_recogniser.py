import cv2
import numpy as np
import pytest
from PIL import Image

from showtell.hal.mock import World
from showtell.learner.recogniser import Recogniser, Refused
from support.daemons import photo
from support.docs import examples
from support.feeds import BLUE, RED, disc

CHEAP = "support.cheap:ByColourAlone"


def test_the_ten_lines_in_the_docs_teach_ask_and_find(tmp_path, monkeypatch, capsys):
    world = World(1)
    for thing, at in (("cup", (150, 240)), ("star", (450, 240))):
        (tmp_path / f"{thing}.png").write_bytes(photo(thing))
        world.place(thing, at)
    cv2.imwrite(tmp_path / "desk.png", world.render())
    monkeypatch.chdir(tmp_path)
    (code,) = examples("python.md", "python")
    exec(code, {})
    name, centres = capsys.readouterr().out.splitlines()
    assert len(code.splitlines()) <= 10 and name == "star"
    assert [world.thing_at(centre).name for centre in eval(centres)] == ["cup"]


def test_every_kind_of_array_gives_the_same_answer_in_its_own_pixels():
    robot = Recogniser(CHEAP, bgr=True)
    red = robot.teach("red", disc(RED))
    robot.teach("blue", disc(BLUE), mask=disc(BLUE)[..., 2] < 100)
    large = disc(RED, (2000, 300), (2560, 1440))
    for image in (large, Image.fromarray(large[..., ::-1]).quantize(), np.dstack([large, large[..., 0]])):
        answers = robot.ask(image, at=np.array([2000.0, 300])), *robot.find("RED", image), *robot.look(image)
        assert [answer.name for answer in answers] == ["red"] * 3
        for answer in answers:
            assert answer.box == pytest.approx((1950, 250, 101, 101), abs=4) == cv2.boundingRect(answer.mask.view("u1"))
    robot.forget(red)
    assert (answer := robot.ask(disc(RED), box=(250, 170, 140, 140))).name is None and list(answer.scores) == ["blue"]


@pytest.mark.parametrize(
    ("image", "how", "saying"),
    [
        (disc(RED) / 255, {}, "float64"),
        (disc(RED).transpose(2, 0, 1), {}, "height x width x 3"),
        ("cup.jpg", {}, "uint8"),
        (disc(RED), {"at": (640, 0)}, "outside"),
        (disc(RED), {"box": (1, 2)}, "width, height"),
        (disc(RED), {"mask": np.zeros((480, 640))}, "empty"),
        (disc(RED), {"mask": np.ones((640, 480))}, "height and width"),
    ],
)
def test_bad_input_is_refused_with_its_cause(image, how, saying):
    with pytest.raises(Refused, match=saying):
        Recogniser(CHEAP).teach("red", image, **how)
