"""Noticing that the camera has moved, from patches of the picture that should stay where they were."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...learner.percepts import Picture, Point

WIDTH = 640  # frames are compared at this width
PATCH = 40
SEARCH = 14
SLACK = 2.5  # pixels that a landmark may seem to move
ALIKE = 0.6
FAINTEST = 0.35  # grey levels of detail; a sensor's own fixed pattern is fainter
FEWEST = 4


def reference(frame: Picture) -> Picture:
    """All that this module needs of a frame."""
    size = (WIDTH, round(frame.shape[0] * WIDTH / frame.shape[1]))
    return cv2.resize(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)


def find_landmarks(frame: Picture, again: Picture, movable: np.ndarray) -> list[Point]:
    """The corners of the patches that show the same detail in two frames, away from the boxes of movable things."""
    first, second = _detail(reference(frame)), _detail(reference(again))
    taken = np.zeros(first.shape, bool)
    for x, y, width, height in np.rint(movable * WIDTH / frame.shape[1]).astype(int):
        taken[max(0, y - 10) : y + height + 10, max(0, x - 10) : x + width + 10] = True
    found = []
    for y in range(SEARCH, first.shape[0] - PATCH - SEARCH + 1, PATCH):
        for x in range(SEARCH, WIDTH - PATCH - SEARCH + 1, PATCH):
            patch = np.s_[y : y + PATCH, x : x + PATCH]
            if taken[patch].any() or first[patch].std() < FAINTEST:
                continue
            likeness = _likeness(first, second, (x, y))
            here = likeness[SEARCH, SEARCH]
            # A straight edge or a stripe looks the same when it slides, and so would hide a bump.
            likeness[SEARCH - 3 : SEARCH + 4, SEARCH - 3 : SEARCH + 4] = 0
            if here > ALIKE + 0.1 and likeness.max() < here - 0.15:
                found.append((x, y))
    return found


def has_moved(then: Picture, landmarks: Sequence[Point], frame: Picture) -> bool:
    """Landmarks that things now cover do not count, but a view with few of them left is not trusted."""
    first, second = _detail(then), _detail(reference(frame))
    stayed = moved = 0
    for corner in landmarks:
        _, best, _, (x, y) = cv2.minMaxLoc(_likeness(first, second, corner))
        if best > ALIKE:
            far = np.hypot(x - SEARCH, y - SEARCH) > SLACK
            stayed, moved = stayed + (not far), moved + far
    return bool(stayed < max(FEWEST - 1, len(landmarks) / 6) or moved > stayed / 2)


def _detail(grey: Picture) -> np.ndarray:
    """Without the noise, and without the shading."""
    values = grey.astype(np.float32)
    return cv2.GaussianBlur(values, (0, 0), 1.2) - cv2.GaussianBlur(values, (0, 0), 5)


def _likeness(first: np.ndarray, second: np.ndarray, corner: Point) -> np.ndarray:
    x, y = corner
    around = second[y - SEARCH : y + PATCH + SEARCH, x - SEARCH : x + PATCH + SEARCH]
    return cv2.matchTemplate(around, first[y : y + PATCH, x : x + PATCH], cv2.TM_CCOEFF_NORMED)
