"""Where the camera stands, and so where in its picture anything above the table appears."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.optimize import least_squares

type Array = NDArray[np.float64]

USUAL_MM, USUAL_SPREAD = 700, 0.5  # from the table, and the spread of its logarithm: a flat table hardly tells
MARKER_MM = 2.5  # how well a person places one
HALF_WIDTH_MM = 25  # of the arm
SILHOUETTES_WORTH = 40  # independent points, as the pixels of one limb all err together
NEAREST_MM = 100
UNSEEN_BULK_MM = 75  # allows for a viewpoint that only the table vouches for
BULK_MARGIN_MM = 25  # for what the silhouettes did not show, and for the error of the fit


class Silhouette(NamedTuple):
    pixels: Array  # at which the picture differed from the one with the arm parked
    skeletons: Array  # of the arm then, and parked


class Viewpoint(BaseModel):
    projection: list[list[float]]  # 3 by 4, from millimetres to pixels times the distance along the camera's axis
    focal: float  # in pixels
    bulk_mm: float = UNSEEN_BULK_MM  # around the arm's skeleton, within which the arm appears

    @classmethod
    def fit(cls, at: Array, mm: Array, size: tuple[int, int], silhouettes: Sequence[Silhouette] = ()) -> Viewpoint:
        """A pinhole camera. The table alone leaves its slant in doubt, which the sight of the arm settles."""
        spots = np.c_[mm, np.zeros(len(mm))]
        scale = float(np.sqrt(at.var(axis=0).sum() / mm.var(axis=0).sum()))  # pixels for a millimetre
        flip = np.array([-1 if is_mirrored(at, mm) else 1, 1])
        middle, count = np.divide(size, 2), sum(len(each.pixels) for each in silhouettes)

        def camera(values: Array) -> Viewpoint:
            focal = scale * USUAL_MM * np.exp(values[6])
            lens = np.array([[flip[0] * focal, 0, middle[0]], [0, focal, middle[1]], [0, 0, 1]])
            turn = cv2.Rodrigues(values[:3])[0]
            shift = values[3:6] * (1, 1, np.exp(values[6])) - turn @ spots.mean(axis=0)
            return cls.model_construct(projection=(lens @ np.c_[turn, shift]).tolist(), focal=float(focal))

        def misses(values: Array) -> Array:
            made = camera(values)
            off = (made.project(spots)[0] - at).ravel() / scale / MARKER_MM
            astray = np.concatenate([[], *(made._astray(each)[0] for each in silhouettes)]) / scale / HALF_WIDTH_MM
            return np.r_[off, values[6] / USUAL_SPREAD, np.sqrt(np.log1p(astray**2) * SILHOUETTES_WORTH / (count or 1))]

        rays = (at - middle) * flip / (scale * USUAL_MM)
        _, turns, shifts, _ = cv2.solvePnPGeneric(
            spots - spots.mean(axis=0), rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_IPPE
        )
        starts = [np.r_[turn.ravel(), shift.ravel(), 0] for turn, shift in zip(turns, shifts, strict=True)]
        down = np.pi * np.array([np.cos(half := _heading(rays, mm) / 2), np.sin(half), 0])
        starts = [start for start in starts if np.isfinite(start).all()]
        starts.append(np.r_[down, rays.mean(axis=0) * USUAL_MM, USUAL_MM, 0])
        fits = [least_squares(misses, start, x_scale=[0.1] * 3 + [30] * 3 + [0.3], ftol=1e-4) for start in starts]
        best = camera(min(fits, key=lambda fit: fit.cost).x)
        if silhouettes:
            astray_mm = np.concatenate([best._astray(each)[1] for each in silhouettes])
            best.bulk_mm = float(np.percentile(astray_mm, 98)) + BULK_MARGIN_MM
        return cls(projection=best.projection, focal=best.focal, bulk_mm=best.bulk_mm)

    @property
    def position(self) -> Array:
        matrix = np.array(self.projection)
        return np.linalg.solve(matrix[:, :3], -matrix[:, 3])

    def project(self, points: Array) -> tuple[Array, Array]:
        """The pixels, and how many of them a millimetre takes there."""
        matrix = np.array(self.projection)
        seen = points @ matrix[:, :3].T + matrix[:, 3]
        depth = np.maximum(seen[..., 2], NEAREST_MM)
        return seen[..., :2] / depth[..., None], self.focal / depth

    def parallax(self, spot: Array, height_mm: float) -> Array:
        """How far from a spot of the table a point at this height above it seems to lie."""
        position = self.position
        return np.asarray((spot - position[:2]) * height_mm / max(position[2] - height_mm, NEAREST_MM))

    def _astray(self, silhouette: Silhouette) -> tuple[Array, Array]:
        """How far each pixel is from the nearest limb, in pixels and in millimetres."""
        ends, scales = self.project(silhouette.skeletons)
        starts, limbs = ends[:, :-1].reshape(-1, 2), np.diff(ends, axis=1).reshape(-1, 2)
        ways = silhouette.pixels[:, None] - starts
        along = ((ways * limbs).sum(axis=2) / ((limbs**2).sum(axis=1) + 1e-9)).clip(0, 1)
        far = np.linalg.norm(ways - along[..., None] * limbs, axis=2)
        return far.min(axis=1), (far / (scales[:, :-1].ravel() + along * np.diff(scales).ravel())).min(axis=1)


def is_mirrored(at: Array, mm: Array) -> bool:
    """Rows count downwards, so from above a right-handed table appears with the other handedness."""
    return bool(np.linalg.det((at - at.mean(axis=0)).T @ (mm - mm.mean(axis=0))) > 0)


def _heading(rays: Array, mm: Array) -> float:
    """The direction of the table's x axis in the picture."""
    seen, true = ((side - side.mean(axis=0)) @ (1, 1j) for side in (rays, mm))
    return float(np.angle((seen * true).sum()))
