"""Turning a picture as if the thing had been put down at another angle."""

import cv2
import numpy as np

from ..learner.percepts import Picture
from ..learner.vision.shapes import rim_of


def turn(picture: Picture, degrees: float) -> Picture:
    """Turn anticlockwise onto a canvas that holds it all, filled with the colour of the picture's border."""
    height, width = picture.shape[:2]
    border = rim_of(picture)
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    size = np.ceil(np.abs(matrix[:, :2]) @ (width, height)).astype(int)
    matrix[:, 2] += (size - (width, height)) / 2
    return cv2.warpAffine(picture, matrix, size.tolist(), borderValue=np.median(border, axis=0).tolist())
