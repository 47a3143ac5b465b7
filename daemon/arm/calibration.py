"""The mapping from the camera's pixels to the arm's table, and the proof that it still holds."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ...learner.errors import Refused
from ...learner.percepts import Box, Picture, Point, Sighting
from ..perception.views import View
from ..runtime.files import write_durably
from . import foreign, landmarks
from .viewpoint import Silhouette, Viewpoint, is_mirrored
from .zeros import Zeros

log = logging.getLogger(__name__)

FEWEST_POINTS = 6
NARROWEST_MM = 15  # the least spread of the points across their main direction, as a standard deviation
BEYOND_MM = 80  # how far outside the points the mapping is still trusted
BEYOND_SHEET_MM = 250  # the same for a printed sheet, whose corners are found far more exactly
AGAIN = "run `showtell calibrate` again"

Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]


class Pair(BaseModel):
    """One spot of the table, as the camera and the arm know it."""

    model_config = ConfigDict(extra="forbid")

    at: tuple[Coordinate, Coordinate]
    mm: tuple[Coordinate, Coordinate]


@dataclass
class CalibrationRun:
    """A guided calibration that is under way."""

    camera: str
    view: View
    landmarks: list[Point]
    shown: int | None = None
    pairs: dict[int, Pair] = field(default_factory=dict)
    silhouettes: dict[int, Silhouette] = field(default_factory=dict)
    used_at: float = field(default_factory=time.monotonic)


def landmarks_of(views: tuple[View, View], movable: Sequence[Box]) -> list[Point]:
    boxes = np.reshape(movable, (-1, 4)) / views[0].scale
    found = landmarks.find_landmarks(views[0].picture, views[1].picture, boxes)
    if len(found) < landmarks.FEWEST:
        raise Refused(
            "no_landmarks",
            f"the view is too plain for a bump of the camera to be noticed: it has {len(found)} of the "
            f"{landmarks.FEWEST} marks that are needed; draw or tape six small crosses round the edge of the picture, "
            "where nothing will cover them, run `showtell table`, and calibrate again",
        )
    return found


class Calibration(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    points: list[Pair] = Field(min_length=FEWEST_POINTS)
    arm: str  # empty for a printed sheet
    camera: str
    size: tuple[int, int]  # of the frames
    landmarks: list[Point]
    view: bytes  # PNG
    made_at: float = 0  # in Unix seconds
    zeros: Zeros | None = None
    fitted_viewpoint: Viewpoint | None = None
    bare: bytes | None = None  # a small PNG of the table with nothing on it

    @classmethod
    def fit(
        cls,
        points: list[Pair],
        arm: str,
        camera: str,
        view: View,
        marks: list[Point],
        max_error_mm: float,
        movable: Sequence[Box] = (),
    ) -> Calibration:
        if len(points) < FEWEST_POINTS:
            raise Refused("poor_fit", f"a calibration needs {FEWEST_POINTS} points, and this has {len(points)}")
        width, height = view.size
        if not all(0 <= point.at[0] < width and 0 <= point.at[1] < height for point in points):
            raise Refused("outside_picture", f"a point is outside the picture, which is {width} by {height} pixels")
        png = cv2.imencode(".png", landmarks.reference(view.picture))[1].tobytes()
        made = cls(points=points, arm=arm, camera=camera, size=(width, height), landmarks=marks, view=png)
        made.made_at, made.bare = view.time or 0, cv2.imencode(".png", _bare(view, movable))[1].tobytes()
        if made.error_mm > max_error_mm:
            worst = int(made._misses.argmax()) + 1
            cure = f"{AGAIN}, measuring the joints anew, and with the marker right under the fingertips"
            cure = cure if arm else "lay the sheet flat, and try again"
            raise Refused(
                "poor_fit",
                f"the fit is off by {made.error_mm:.1f} mm, most of all at point {worst}, and {max_error_mm:g} mm is "
                f"the most allowed; {cure}",
            )
        return made

    @classmethod
    def load(cls, path: Path) -> Calibration | None:
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except OSError, ValidationError, Refused, cv2.error:
            log.warning("arm: %s cannot be read; %s", path, AGAIN)
            return None

    def save(self, path: Path) -> None:
        write_durably(path, self.model_dump_json().encode())

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """From pixels to millimetres."""
        at, mm = self._arrays
        spread = min(np.linalg.svd(side - side.mean(axis=0))[1][1] for side in (at, mm)) / math.sqrt(len(at))
        if spread < NARROWEST_MM or len(np.unique(np.rint(mm / 10), axis=0)) < FEWEST_POINTS:
            raise Refused("poor_fit", "the points are too close together or in a line; spread them over the table")
        matrix = cv2.findHomography(at, mm)[0]
        corners = [(x, y, 1) for x in (at[:, 0].min(), at[:, 0].max()) for y in (at[:, 1].min(), at[:, 1].max())]
        if matrix is None or np.linalg.cond(matrix) > 1e10 or np.ptp(np.sign(corners @ matrix[2])):
            raise Refused("poor_fit", f"the points do not describe a flat table; {AGAIN}")
        return np.asarray(matrix, np.float64)

    @cached_property
    def error_mm(self) -> float:
        """The root mean square miss, allowing for the four points' worth of freedom that the fit has."""
        return math.sqrt(float((self._misses**2).sum()) / (len(self.points) - 4))

    @property
    def viewpoint(self) -> Viewpoint:
        return self.fitted_viewpoint or self.locate_camera()

    def locate_camera(self, silhouettes: Sequence[Silhouette] = ()) -> Viewpoint:
        self.fitted_viewpoint = Viewpoint.fit(*self._arrays, self.size, silhouettes)
        return self.fitted_viewpoint

    @property
    def is_mirrored(self) -> bool:
        return is_mirrored(*self._arrays)

    def not_table(self, view: View, empty: Picture | None) -> Sighting | None:
        """All in view that is not seen to be bare table. `empty` is the recorded table, if there is one."""
        now = foreign.small(view.picture)
        if empty is not None:
            bare = foreign.small(empty)
        elif self.bare:
            bare = cv2.imdecode(np.frombuffer(self.bare, np.uint8), cv2.IMREAD_COLOR)
        else:
            bare = np.full_like(now, np.median(now, axis=(0, 1)))
        found = foreign.foreign(bare, now)
        return Sighting(now, found, scale=self.size[0] / foreign.WIDTH) if found.any() else None

    def drop(self, drop_mm: tuple[float, float] | None) -> NDArray[np.float64]:
        return np.array(drop_mm or self.points[0].mm)

    def to_mm(self, pixels: ArrayLike) -> NDArray[np.float64]:
        return _mapped(pixels, self.matrix)

    def to_pixels(self, mm: ArrayLike) -> NDArray[np.float64]:
        return _mapped(mm, np.linalg.inv(self.matrix))

    def covers(self, mm: ArrayLike) -> bool:
        hull = cv2.convexHull(self._arrays[1].astype(np.float32))
        return cv2.pointPolygonTest(hull, np.asarray(mm).tolist(), True) > -(BEYOND_MM if self.arm else BEYOND_SHEET_MM)

    def verify(self, camera: str, view: View) -> None:
        # A stored size may be out by a pixel of the shrunk frame.
        if camera != self.camera or np.abs(np.subtract(view.size, self.size)).max() >= view.scale:
            raise Refused("camera_changed", f"the camera or its picture size is not the calibrated one; {AGAIN}")
        if landmarks.has_moved(self._view, self.landmarks, view.picture):
            raise Refused(
                "camera_moved",
                f"the camera has moved since the calibration, or its view is dark or covered; clear it, or {AGAIN}",
            )

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.matrix is None or self._view is None:
            raise ValueError("its picture is damaged")
        return self

    @cached_property
    def _view(self) -> Picture:
        return cv2.imdecode(np.frombuffer(self.view, np.uint8), cv2.IMREAD_GRAYSCALE)

    @property
    def _arrays(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return np.array([point.at for point in self.points]), np.array([point.mm for point in self.points])

    @property
    def _misses(self) -> NDArray[np.float64]:
        at, mm = self._arrays
        return np.linalg.norm(self.to_mm(at) - mm, axis=1)


def _bare(view: View, movable: Sequence[Box]) -> Picture:
    """The things that lay on the table are painted over with what was around them."""
    picture = foreign.small(view.picture)
    covered = np.zeros(picture.shape[:2], np.uint8)
    for x, y, width, height in np.rint(np.reshape(movable, (-1, 4)) * foreign.WIDTH / view.size[0]).astype(int):
        covered[max(0, y - 2) : y + height + 2, max(0, x - 2) : x + width + 2] = 1
    return cv2.inpaint(picture, covered, 3, cv2.INPAINT_TELEA)


def _mapped(points: ArrayLike, matrix: NDArray[np.floating]) -> NDArray[np.float64]:
    array = np.asarray(points, np.float64)
    return np.asarray(cv2.perspectiveTransform(array.reshape(-1, 1, 2), matrix), np.float64).reshape(array.shape)
