"""One owner's arm, camera, lamp and table, all drawn from a seed. Lengths are metres."""

from dataclasses import dataclass

import cv2
import numpy as np

WIDTH, HEIGHT = 640, 480
LOOKED_AT = np.array([0.235, 0, 0])
PLASTICS = (30, 200, 240), (235, 235, 235), (40, 40, 40), (30, 110, 235), (150, 150, 150)  # BGR, as all colours here
SKINS = (180, 210, 245), (140, 172, 224), (90, 130, 190), (50, 85, 141), (38, 50, 80)


@dataclass(frozen=True)
class Rig:
    seed: int
    gain: float  # of the servos, in N m/rad
    backlash: float  # radians either way, which the encoders do not see
    zeros: np.ndarray  # what must be added to each encoder's angle
    loss: float  # the share of packets that are dropped
    slant: float  # of the camera, from the vertical
    eye: np.ndarray
    projection: np.ndarray
    lag_ticks: int  # of the camera
    light: np.ndarray  # towards the lamp
    shade: float  # the share of the light that a shadow takes
    blur: float  # of a shadow's edge, in pixels
    flicker: float
    surface: str
    plastic: tuple
    skin: tuple
    records_table: bool

    @classmethod
    def draw(cls, seed):
        """Any ten seeds in a row have the softest and the stiffest servos, and every table, plastic and skin."""
        rng = np.random.default_rng([seed, 0])
        slant, distance = np.radians(rng.uniform(10, 35)), rng.uniform(0.55, 0.8)
        back = _towards(slant, np.radians(rng.uniform(-90, 90)))
        turn = rng.uniform(-0.25, 0.25) + np.pi * rng.integers(2)
        down = np.cross(-back, (np.sin(turn), np.cos(turn), 0))
        down /= np.linalg.norm(down)
        axes = np.array([np.cross(down, -back), down, -back])
        focal, eye = WIDTH * distance / rng.uniform(0.38, 0.44), LOOKED_AT + distance * back
        lens = np.array([[focal, 0, WIDTH / 2], [0, focal, HEIGHT / 2], [0, 0, 1]])
        return cls(
            seed=seed,
            gain=(6, 998, 8, 12, 18, 6, 30, 10, 100, 300)[seed % 10],
            backlash=np.radians(rng.uniform(0.1, 0.5)),
            zeros=np.radians([*rng.uniform(-6, 6, 4), rng.uniform(-180, 180), 0]),
            loss=rng.uniform(0.002, 0.01),
            slant=slant,
            eye=eye,
            projection=lens @ np.c_[axes, -axes @ eye],
            lag_ticks=int(rng.integers(3, 9)),
            light=_towards(np.radians(rng.uniform(15, 45)), rng.uniform(0, 2 * np.pi)),
            shade=rng.uniform(0.2, 0.45),
            blur=rng.uniform(2, 6),
            flicker=rng.uniform(0, 0.05),
            surface=("wood", "laminate", "cloth")[seed % 3],
            plastic=PLASTICS[seed % 5],
            skin=SKINS[seed // 2 % 5],
            records_table=bool(rng.integers(2)),
        )

    def project(self, points):
        seen = points @ self.projection[:, :3].T + self.projection[:, 3]
        return seen[..., :2] / np.maximum(seen[..., 2:], 0.05)

    def pixel(self, point):
        return self.project(np.r_[point, 0][:3]).round().astype(int).tolist()

    def table(self):
        """The bare table, as the camera sees it."""
        rng, side = np.random.default_rng([self.seed, 1]), 1000  # a pixel for each millimetre

        def noise(across, along):
            field = cv2.GaussianBlur(rng.standard_normal((side, side), np.float32), (0, 0), across, sigmaY=along)
            return field / field.std()

        y, x = np.mgrid[:side, :side]
        if self.surface == "wood":
            colour, pattern = (110, 155, 195), 0.06 * np.sin(x / 3 + 1.5 * noise(15, 40)) + 0.04 * noise(1, 5)
        elif self.surface == "laminate":
            colour, pattern = (195, 200, 205), 0.035 * noise(1.2, 1.2) + 0.02 * noise(10, 10)
        else:
            colour, pattern = (175, 160, 140), 0.07 * (x // 18 % 2 + y // 18 % 2 - 1) + 0.035 * noise(1, 1)
        texture = (np.multiply(colour, rng.uniform(0.9, 1.1, 3)) * (1 + pattern[..., None])).clip(0, 255)
        to_table = np.array([[0.001, 0, LOOKED_AT[0] - 0.5], [0, 0.001, -0.5], [0, 0, 1]])
        matrix = self.projection[:, [0, 1, 3]] @ to_table
        return cv2.warpPerspective(texture.astype(np.uint8), matrix, (WIDTH, HEIGHT))


def _towards(slant, bearing):
    return np.array([np.sin(slant) * np.cos(bearing), np.sin(slant) * np.sin(bearing), np.cos(slant)])
