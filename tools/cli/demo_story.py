"""A first visit, played against a real daemon on mocks. It reports what the robot answers, right or wrong."""

from collections.abc import Callable, Sequence
from typing import Any

from ...hal.mock import PAPER_NAMES
from ...hal.mock.voices import recording_path
from ..client import Client
from . import common
from .look import save_picture

SPOTS = [(110, 105), (320, 100), (530, 110), (115, 345), (320, 290), (525, 350)]
STRANGER, LOOKALIKE, WANTED = "banana", "pencil", "screwdriver"


class Demo:
    def __init__(self, robot: Client, tell: Callable[[str], None]) -> None:
        self._robot, self._tell = robot, tell
        self._said: dict[int, str] = {}  # what was said in each lesson; the robot itself is given no text
        self._angle = 0

    def run(self, picture: str) -> dict[str, Any]:
        outcome = {"words": self._teach(), "named_right": self._ask(), "corrected": self._correct()}
        outcome |= {"refused_stranger": self._meet_stranger(), "found": self._find(picture), "fetched": self._fetch()}
        self._tell(f"\nThe table with the answers drawn on it is in {picture}.")
        self._tell("To teach it yourself: `showtell serve --mock`, and in another terminal `showtell console`.")
        return outcome | {"picture": picture}

    def _teach(self) -> int:
        self._tell(f"1. Teaching {len(PAPER_NAMES)} names, each by showing a thing and saying one word")
        for number, name in enumerate(PAPER_NAMES):
            self._lay([name])
            if number == 0:  # through the microphone, which takes as long as speaking does
                self._robot.mock("say", text=name)
            self._note(name, self._robot.teach(audio=None if number == 0 else recording_path(name, 0)))
        return self._robot.status()["words"]

    def _ask(self) -> int:
        self._tell("\n2. Asking about other things of those kinds, in new places and at new angles")
        right = 0
        for start in range(0, len(PAPER_NAMES), 5):
            names = PAPER_NAMES[start : start + 5]
            self._lay(names, variant=1)
            answers = [self._name(self._at(spot)["answer"]) for spot in SPOTS[: len(names)]]
            right += sum(answer == name for answer, name in zip(answers, names, strict=True))
            self._tell("   " + ", ".join(f"{name}: {answer}" for name, answer in zip(names, answers, strict=True)))
        self._tell(f"   {right} of {len(PAPER_NAMES)} right.")
        return right

    def _correct(self) -> bool:
        self._tell(f"\n3. Asking about a {LOOKALIKE}, and correcting the answer by voice")
        self._lay([LOOKALIKE], variant=1)
        self._tell(f"   It says: {self._name(self._robot.ask()['answer'])}")
        self._note(LOOKALIKE, self._robot.correct(audio=recording_path(LOOKALIKE, 0)))
        self._lay([LOOKALIKE], variant=1)
        answer = self._name(self._robot.ask()["answer"])
        self._tell(f"   Shown it again, at another angle, it says: {answer}")
        return answer == LOOKALIKE

    def _meet_stranger(self) -> bool:
        self._tell(f"\n4. Asking about a {STRANGER}, which it was never taught")
        self._lay([STRANGER])
        answer = self._robot.ask()["answer"]
        self._tell(f"   It says: {self._name(answer)}")
        return answer is None

    def _find(self, picture: str) -> bool:
        self._tell(f'\n5. Someone else says "{WANTED}"')
        self._lay(["cup", "horse", STRANGER, "bike", WANTED, "star"])
        found = self._robot.find(audio=recording_path(WANTED, 1))
        self._tell(f"   {common.found(found)}")
        for word in self._robot.words()["words"]:  # typed names, only so that the picture can be read
            self._robot.rename(word["id"], self._said[word["example"]])
        save_picture(self._robot.look(draw=True)["picture"], picture)
        return bool(found["matches"]) and found["matches"][0]["id"] == self._at(SPOTS[4])["id"]

    def _fetch(self) -> bool:
        self._tell(f"\n6. Calibrating the arm, and fetching the {WANTED}")
        self._tell(f"   Calibrated to within {self._robot.post('/v1/calibrate')['error_mm']:.1f} mm.")
        self._robot.mock("clear", at=SPOTS[5])
        moved = self._robot.pick(audio=recording_path(WANTED, 2), to=(500, 340))
        self._tell("   It moved it to {},{}.".format(*moved["to"]) if moved["done"] else f"   Missed: {moved['miss']}.")
        return moved["done"]

    def _lay(self, names: Sequence[str], variant: int = 0) -> None:
        self._robot.mock("clear")
        for name, spot in zip(names, SPOTS, strict=False):
            self._angle += 67
            self._robot.mock("place", thing=name, at=spot, angle=self._angle, size=140, variant=variant)

    def _at(self, spot: tuple[int, int]) -> dict[str, Any]:
        things = self._robot.look()["objects"]
        return min(things, key=lambda thing: abs(complex(*thing["centre"]) - complex(*spot)))

    def _note(self, name: str, taught: dict[str, Any]) -> None:
        self._said[taught["lesson"]] = name
        self._tell(f'   "{name}" is {"the new" if taught["new_word"] else "taken for"} {common.label(taught["word"])}')

    def _name(self, word: dict[str, Any] | None) -> str:
        """The robot answers by playing a recording back, so this is what was said in that one."""
        return self._said[word["example"]] if word else "I don't know"
