"""How a picture would look with nothing on the table."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from ..percepts import Array, Picture

GRID = 32  # samples along each side
CLEAN = 0.9, 3  # the least `rim` and the most `grain` of a clean table
_BLACK = 4.0  # added to both sides of a ratio, so that it exists on a black table
_RIM = np.pad(np.zeros((GRID - 2, GRID - 2), bool), 1, constant_values=True).ravel()
_CANDIDATES = np.r_[np.flatnonzero(_RIM)[::5], np.flatnonzero(~_RIM)[::47]]
_DEGREES = (2, 2, 4, 6, 6)  # of the light's polynomial in each round: stiff until the table is known


@dataclass(frozen=True, eq=False)
class Backdrop:
    picture: Picture
    grain: float  # the spread of the bare table about `picture`, in grey levels
    tint: float  # the same for its colour, apart from brightness
    rim: float  # the share of the picture's rim that is bare table

    @property
    def is_clean(self) -> bool:
        """Whether the table is so even, all round the picture, that what differs from it is outlined exactly."""
        return self.rim > CLEAN[0] and self.grain < CLEAN[1]

    @classmethod
    def of(cls, picture: Picture, empty: Picture | None = None, portrait: bool = False) -> Backdrop:
        """A plain table, or the recorded `empty` one, under the smooth light that explains most of the picture.

        The rim counts as much as all the rest when the table's colour is chosen. In a portrait only the rim counts.
        """
        seen = _samples(picture)
        base = np.full_like(seen, 128) if empty is None else _samples(empty)
        gain = seen / base
        votes = np.where(_RIM, np.float32(7), np.float32(not portrait))
        light = np.broadcast_to(_commonest(gain, base, votes)[:, None], gain.shape)
        usual, reach = light[:, :1], 6 + 0.06 * float((light * base).max(axis=0).mean())
        misfit = np.abs(seen - light * base).max(axis=0)
        bare = (misfit < reach) & (votes > 0)
        for degree in _DEGREES:
            reach = min(reach * 1.5, 24, 2.5 + 4 * _middle(misfit[bare]))
            bare = misfit <= max(reach, misfit.min())
            terms = _terms(degree, centres=False)
            weighted = terms * (bare * (1 - 0.9 * (misfit / reach).clip(0, 1) ** 2) * (base.mean(axis=0) / 128) ** 2)
            weights = np.linalg.solve(weighted @ terms.T + _stiffness(degree), weighted @ (gain - usual).T).T
            error = seen - np.minimum((usual + weights @ terms) * base, 255 + _BLACK)
            misfit = np.abs(error).max(axis=0)
        light = (usual + weights @ _terms(_DEGREES[-1], centres=True)).T.reshape(GRID, GRID, 3)
        brightness = error[:, bare].mean(axis=0)
        tint = np.abs(error[:, bare] - brightness).max(axis=0)
        rim = float((misfit[_RIM] < max(reach, 8)).mean())
        return cls(_lit(light, empty, picture.shape[1::-1]), 1.5 * _middle(np.abs(brightness)), _middle(tint), rim)


def _samples(picture: Picture) -> Array:
    """Channels x samples, on a grid that takes in the outermost pixels."""
    rows, columns = (np.arange(GRID) * (side - 1) // (GRID - 1) for side in picture.shape[:2])
    return np.ascontiguousarray(picture[rows[:, None], columns].reshape(-1, 3).T, np.float32) + _BLACK


def _commonest(gain: Array, base: Array, votes: Array) -> Array:
    candidates = gain[:, _CANDIDATES]
    distance = np.abs((gain[:, None] - candidates[..., None]) * base[:, None]).max(axis=0)
    reach = 8 + 0.08 * candidates.max(axis=0) * base.mean()
    return candidates[:, (np.maximum(1 - distance / reach[:, None], 0) @ votes).argmax()]


def _middle(values: Array) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0.0


def _orders(degree: int) -> list[tuple[int, int]]:
    return [(down, across) for down in range(degree + 1) for across in range(degree + 1 - down)]


@cache
def _terms(degree: int, centres: bool) -> Array:
    """Legendre polynomials at the samples, or at the centres of the cells that OpenCV resizes from."""
    axis = np.polynomial.legendre.legvander(np.linspace(-1, 1, GRID) * (1 - centres / GRID), degree).T
    return np.array([np.outer(axis[down], axis[across]).ravel() for down, across in _orders(degree)], np.float32)


@cache
def _stiffness(degree: int) -> Array:
    """Keeps the light level where things hide the table."""
    return np.diag([0.01 + 0.01 * (down + across) ** 3 for down, across in _orders(degree)]).astype(np.float32)


def _lit(light: Array, empty: Picture | None, size: tuple[int, ...]) -> Picture:
    if empty is None:
        return cv2.resize(np.rint(light * 128 - _BLACK).clip(0, 255).astype(np.uint8), size)
    gain = cv2.resize(np.ascontiguousarray(light, np.float32), size)
    return cv2.add((empty + np.float32(_BLACK)) * gain, (-_BLACK,) * 3, dtype=cv2.CV_8U)
