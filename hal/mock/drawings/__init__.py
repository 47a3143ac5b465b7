"""The things that can be put on the simulated table by name."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ...camera import Pixels
from ..sprites import Colour, colour_of
from . import household, toys
from .pen import Pen


class Drawing(NamedTuple):
    paint: Callable[[Pen, Colour, int], None]
    colours: tuple[str, str, str]  # one for each variant


VARIANTS = 3
DRAWINGS = {
    "cup": Drawing(household.cup, ("#2f7fd1", "#d9534f", "#2fa58b")),
    "star": Drawing(toys.star, ("#f9c623", "#f79a1e", "#e8d23a")),
    "jeep": Drawing(toys.jeep, ("#6b8a3a", "#c49a4a", "#4d7358")),
    "scissor": Drawing(household.scissor, ("#f07820", "#d43a3a", "#3a6fd4")),
    "car": Drawing(toys.car, ("#de3a33", "#2f7fd1", "#f2b01e")),
    "horse": Drawing(toys.horse, ("#a5622f", "#c98f4e", "#6e4a35")),
    "fork": Drawing(household.fork, ("#8792a0", "#2fa58b", "#b5483a")),
    "stapler": Drawing(household.stapler, ("#8a48b8", "#c22f45", "#2d5fa8")),
    "knife": Drawing(household.knife, ("#5c3a26", "#34363f", "#8c2f2a")),
    "train": Drawing(toys.train, ("#1f8a70", "#2d5fa8", "#4a4e5c")),
    "bike": Drawing(toys.bike, ("#e0407e", "#18a0c4", "#4caf3f")),
    "boy": Drawing(toys.boy, ("#39a845", "#de3a33", "#f2b01e")),
    "screwdriver": Drawing(household.screwdriver, ("#f2b01e", "#de3a33", "#39a845")),
    "key": Drawing(household.key, ("#d2a32e", "#8f9aa6", "#b8733a")),
    "banana": Drawing(household.banana, ("#f5d327", "#cfd13a", "#eebb2a")),
    "ball": Drawing(toys.ball, ("#ec7a26", "#c9502a", "#3f8fd9")),
    "pencil": Drawing(household.pencil, ("#2fa5c8", "#f2b01e", "#d43a3a")),
}
PAPER_NAMES = tuple(DRAWINGS)[:13]  # what the spoken-words paper taught its robot


def draw(name: str, variant: int = 0, colour: Colour | None = None) -> Pixels:
    """BGRA, about 500 pixels long."""
    if name not in DRAWINGS:
        raise ValueError(f"there is no drawing of {name!r}; give a picture, or one of: {', '.join(DRAWINGS)}")
    if not 0 <= variant < VARIANTS:
        raise ValueError(f"there is no variant {variant}; choose from 0 to {VARIANTS - 1}")
    pen = Pen()
    DRAWINGS[name].paint(pen, colour or colour_of(DRAWINGS[name].colours[variant]), variant)
    return pen.picture()


@cache
def draw_hand() -> Pixels:
    pen = Pen()
    household.hand(pen)
    return pen.picture()
