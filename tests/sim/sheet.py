"""Calibrating with the printed sheet, and then asking where things lie. Lengths are metres, but for the errors."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from showtell.daemon.arm import sheet
from showtell.tools.client import ShowtellError

from .model import THINGS
from .painter import Solid, prism
from .rigs import LOOKED_AT

DOTS_PER_MM = 2  # a little finer than the camera
CARD_SPOTS = (-0.055, -0.09), (0.055, -0.09), (-0.055, 0.09), (0.055, 0.09)  # from the middle of the picture


@dataclass
class SheetErrors:
    """In millimetres and degrees, for each thing. Infinite for one that was given no place."""

    card_mm: list = field(default_factory=list)
    card_size_mm: list = field(default_factory=list)  # the worse of its length and width
    card_deg: list = field(default_factory=list)
    solid_mm: list = field(default_factory=list)
    solid_size_mm: list = field(default_factory=list)


class SheetTrial:
    def __init__(self, robot, arm, camera, rig):
        self._robot, self._arm, self._camera, self._rig = robot, arm, camera, rig
        self._rng = np.random.default_rng([rig.seed, 6])
        self._turn = np.pi / 2 + np.pi * self._rng.integers(2) + self._rng.uniform(-0.3, 0.3)
        middle = np.multiply(sheet.SQUARES, sheet.SQUARE_MM / 2000)
        self._origin = LOOKED_AT[:2] + self._rng.uniform(-0.015, 0.015, 2) - _rotation(self._turn) @ middle

    def calibrate(self):
        self._arm.lay({})
        try:
            self._show_sheet()
        except ShowtellError as error:  # the owner does as this refusal advises
            if error.code != "no_landmarks":
                raise
            self._camera.painter.draw_crosses()
            self._robot.table()
            self._show_sheet()

    def _show_sheet(self):
        paper = cv2.resize(sheet.page(), np.multiply(sheet.PAGE_MM, DOTS_PER_MM), interpolation=cv2.INTER_AREA)
        (x, y), dot = sheet.ORIGIN_MM, 1 / DOTS_PER_MM
        to_sheet = np.array([[dot, 0, dot / 2 - x], [0, -dot, y - dot / 2], [0, 0, 1]])
        to_table = np.vstack([np.c_[_rotation(self._turn) / 1000, self._origin], (0, 0, 1)])
        with self._camera.painter.covered(paper // 5 * 4 + 25, to_table @ to_sheet):
            self._robot.post("/v1/calibrate/sheet")

    def measure_cards(self, errors):
        rng, cards = self._rng, []
        for spot, thing in zip(CARD_SPOTS, THINGS.values(), strict=False):
            half = np.r_[rng.uniform((0.025, 0.01), (0.04, 0.02)), 0.0002]
            cards.append(
                (LOOKED_AT[:2] + spot + rng.uniform(-0.01, 0.01, 2), half, rng.uniform(0, np.pi), thing.colour)
            )
        self._camera.extras = tuple(_card(*card) for card in cards)
        for at, half, angle, _ in cards:
            place = self._place(at)
            errors.card_mm.append(self._off(place, at))
            if place:
                errors.card_size_mm.append(_size_off(place, half))
                errors.card_deg.append(abs((place["angle_deg"] - np.degrees(angle - self._turn) + 90) % 180 - 90))
        self._camera.extras = ()

    def measure_solids(self, errors):
        for name, at in self._arm.things.items():
            errors.solid_mm.append(self._off(place := self._place(at[:2]), at[:2]))
            if place:
                errors.solid_size_mm.append(_size_off(place, THINGS[name].half))

    def _place(self, at):
        """Of the listed thing whose outline holds this spot."""
        for seen in self._robot.look()["objects"]:
            if cv2.pointPolygonTest(np.array(seen["outline"], np.int32), self._rig.pixel(at), False) >= 0:
                return seen["on_table"]
        return None

    def _off(self, place, at):
        if place is None or place["frame"] != "sheet":
            return np.inf
        return np.linalg.norm((place["x_mm"], place["y_mm"]) - 1000 * _rotation(-self._turn) @ (at - self._origin))


def _size_off(place, half):
    return np.abs((place["length_mm"], place["width_mm"]) - np.multiply(2000, half[:2])).max()


def _card(at, half, angle, colour):
    corners, colour, faces = prism(half, colour)
    turn = cv2.Rodrigues(np.array([0, 0, angle]))[0].T
    return Solid(corners @ turn + (*at, half[2]), colour, faces @ turn)


def _rotation(angle):
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
