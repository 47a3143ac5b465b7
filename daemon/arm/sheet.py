"""A printed page of markers, by which the camera is calibrated with no arm."""

import io

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...learner.errors import Refused
from ...learner.percepts import Box, Picture
from ..perception.views import View
from .calibration import Pair

PAGE_MM = 279, 210  # fits both A4 and US Letter
SQUARES, SQUARE_MM, MARKER_MM = (7, 5), 34, 25
ORIGIN_MM = 22, 186  # the board's bottom left corner, from the page's top left
RULER_MM = 200
DOTS_PER_MM = 10
FEWEST_CORNERS = 12  # of 24
BOARD = cv2.aruco.CharucoBoard(SQUARES, SQUARE_MM, MARKER_MM, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))


def pdf() -> bytes:
    file = io.BytesIO()
    Image.fromarray(page() > 127).save(file, "PDF", resolution=25.4 * DOTS_PER_MM)
    return file.getvalue()


def page() -> Picture:
    """To be printed at DOTS_PER_MM."""
    paper = np.full(np.multiply(PAGE_MM[::-1], DOTS_PER_MM), 255, np.uint8)

    def dot(x: float, y: float) -> tuple[int, int]:
        return round((ORIGIN_MM[0] + x) * DOTS_PER_MM), round((ORIGIN_MM[1] - y) * DOTS_PER_MM)

    (left, bottom), (right, top) = dot(0, 0), dot(SQUARES[0] * SQUARE_MM, SQUARES[1] * SQUARE_MM)
    paper[top:bottom, left:right] = BOARD.generateImage((right - left, bottom - top))
    for start, end in (((0, -6), (RULER_MM, -6)), ((0, -4), (0, -8)), ((RULER_MM, -4), (RULER_MM, -8))):
        cv2.line(paper, dot(*start), dot(*end), (0,), 3)
    cv2.arrowedLine(paper, dot(RULER_MM + 8, -6), dot(RULER_MM + 28, -6), (0,), 3)
    cv2.arrowedLine(paper, dot(-6, 0), dot(-6, 20), (0,), 3)
    advice = f"showtell: print at actual size. The line above should be {RULER_MM} mm long"
    for text, where in (("x", (RULER_MM + 31, -7)), ("y", (-7, 24)), ("0,0", (-10, -5)), (advice, (0, -14))):
        cv2.putText(paper, text, dot(*where), cv2.FONT_HERSHEY_SIMPLEX, 1.3, (0,), 2, cv2.LINE_AA)
    return paper


def find(view: View, ruler_mm: float) -> tuple[list[Pair], list[Box]]:
    """The board's corners, and boxes that cover the page. `ruler_mm` is how long its line came out."""
    at, ids = _corners(view.picture)
    if len(ids) < FEWEST_CORNERS:
        cure = "lay it flat and uncovered in good light, nearer the camera, and switch off any mirroring of the picture"
        raise Refused("no_sheet", f"the camera sees {'too little' if len(ids) else 'nothing'} of the sheet; {cure}")
    at = (at + 0.5) * view.scale - 0.5
    on_page = np.array(BOARD.getChessboardCorners())[ids, :2] * (1, -1) + (0, SQUARES[1] * SQUARE_MM)
    pairs = [Pair(at=tuple(a), mm=tuple(b)) for a, b in zip(at, on_page * ruler_mm / RULER_MM, strict=True)]
    # The paper may be a little larger than the page, and its edge is no landmark either.
    xs = np.linspace(-12, PAGE_MM[0] + 12, 13) - ORIGIN_MM[0]
    ys = ORIGIN_MM[1] - np.linspace(-6, PAGE_MM[1] + 6, 10)
    grid = cv2.perspectiveTransform(np.dstack(np.meshgrid(xs, ys)), cv2.findHomography(on_page, at)[0])
    tiles = (grid[row : row + 2, column : column + 2] for row, column in np.ndindex(len(ys) - 1, len(xs) - 1))
    boxes = [cv2.boundingRect(tile.reshape(-1, 2).clip(0, view.size).astype(np.int32)) for tile in tiles]
    return pairs, [(x, y, width, height) for x, y, width, height in boxes]


def _corners(picture: Picture) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    at, ids, _, _ = cv2.aruco.CharucoDetector(BOARD).detectBoard(picture)
    if ids is None:
        return np.zeros((0, 2)), np.zeros(0, np.int32)
    return at.reshape(-1, 2).astype(np.float64), ids.ravel().astype(np.int32)
