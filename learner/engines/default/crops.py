"""Lays a sighting out for the encoder: off its table, squared up, and at one size."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...encoders.dinov2 import PATCH
from ...encoders.siglip import SIDE
from ...percepts import Picture, Sighting
from ...vision.colours import colours

_BORDER = 1.06  # a crop's side over the object's longer one
_WORKING_SIDE = 1.4 * SIDE  # larger sightings are shrunk first, since warping does not average
_REACH = 0.03  # how far beyond the mask, as a share of its side, the table is recoloured
_DEGREES = np.arange(90)
_SMOOTHING = np.exp(-0.5 * (((_DEGREES[:, None] - _DEGREES + 45) % 90 - 45) / 3) ** 2)


@dataclass(frozen=True, eq=False)
class Crop:
    picture: Picture  # square, on a plain light ground
    cover: NDArray[Any]  # uint8: how much of each pixel is the object
    degrees: float = 0  # by which `of` turned it, anticlockwise

    @classmethod
    def of(cls, sighting: Sighting) -> Crop:
        """The object with its edges squared up, which leaves only the quarter turn open."""
        if sighting.mask.all():  # a whole photograph, which is the right way up as it is
            how = cv2.INTER_AREA if max(sighting.mask.shape) > SIDE else cv2.INTER_CUBIC
            return cls(cv2.resize(sighting.picture, (SIDE, SIDE), interpolation=how), np.full((SIDE, SIDE), 255, "u1"))
        picture, cover = _shrunk(sighting)
        picture, ground = _off_table(picture, cover)
        angle = _edge_angle(picture)
        matrix = _framing(cover, angle)
        picture = cv2.warpAffine(picture, matrix, (SIDE, SIDE), flags=cv2.INTER_CUBIC, borderValue=(ground,) * 3)
        return cls(picture, cv2.warpAffine(cover, matrix, (SIDE, SIDE)), angle)

    def resized(self, patches: int) -> Crop:
        size = (patches * PATCH,) * 2
        picture, cover = (cv2.resize(layer, size, interpolation=cv2.INTER_AREA) for layer in (self.picture, self.cover))
        return Crop(picture, cover)

    def turned(self, quarters: int) -> Crop:
        if not quarters % 4:
            return self
        code = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[quarters % 4 - 1]
        return Crop(cv2.rotate(self.picture, code), cv2.rotate(self.cover, code))

    @property
    def is_whole(self) -> bool:
        return bool(self.cover.all())

    @cached_property
    def patch_cover(self) -> NDArray[Any]:
        """The share of each patch that is the object."""
        return _by_patch(self.cover)

    @cached_property
    def colours(self) -> NDArray[Any]:
        """The histogram of the object's pixels."""
        cover = self.cover[::4, ::4]
        return colours(self.picture[::4, ::4][cover >= min(250, cover.max())])

    @property
    def patch_colours(self) -> NDArray[Any]:
        """The mean colour of the object in each patch."""
        weight = self.cover[..., None] + np.float32(1e-3)
        return _by_patch(self.picture * weight) / _by_patch(weight)[..., None]

    @property
    def occupied(self) -> NDArray[np.bool_]:
        """The patches on or next to the object."""
        return _by_patch(cv2.dilate(self.cover, np.ones((7, 7), np.uint8))) >= min(0.01, self.patch_cover.max())

    def likely_turns(self) -> list[int]:
        """The four quarter turns, first those that leave the thing mirror-symmetric and heavy at the bottom."""
        ink = cv2.resize(self.cover, (28, 28), interpolation=cv2.INTER_AREA).astype(np.float32)
        ink += 255 - cv2.resize(self.picture, (28, 28), interpolation=cv2.INTER_AREA).mean(axis=2)
        ink /= ink.sum() + 1
        depth = np.linspace(-1, 1, 28)
        turns = [np.rot90(ink, quarters) for quarters in range(4)]
        merit = [depth @ turn.sum(axis=1) - np.abs(turn - turn[:, ::-1]).sum() for turn in turns]
        return sorted(range(4), key=lambda quarters: -merit[quarters])


def _by_patch(cover: NDArray[Any]) -> NDArray[Any]:
    patches = len(cover) // PATCH
    return cv2.resize(cover.astype(np.float32), (patches, patches), interpolation=cv2.INTER_AREA) / 255


def _shrunk(sighting: Sighting) -> tuple[Picture, NDArray[Any]]:
    picture, cover = sighting.picture, sighting.mask.astype(np.uint8) * 255
    factor = _WORKING_SIDE / max(cv2.boundingRect(cover)[2:])
    if factor > 0.9:
        return picture, cover
    size = [max(1, round(side * factor)) for side in cover.shape[::-1]]
    cover = cv2.resize(cover, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA), cover


def _off_table(picture: Picture, cover: NDArray[Any]) -> tuple[Picture, int]:
    """The object on a ground of our own, so that the table's colour and its neighbours do not count; and that ground.

    Near the object the table is recoloured, not painted over, which keeps any faint part that the mask has missed.
    """
    inside, outside = picture[::2, ::2][cover[::2, ::2] > 127], picture[::4, ::4][cover[::4, ::4] == 0]
    whiteness = (inside.min(axis=1) > 240).mean() if len(inside) else 0.0
    ground = round(np.interp(whiteness, (0.6, 0.9), (255, 170)))  # a white thing would vanish on white
    table = np.median(outside, axis=0) if len(outside) else np.full(3, ground)
    recoloured = cv2.add(picture, (*(ground - table).tolist(), 0))
    reach = 2 * round(_REACH * max(cover.shape)) + 1
    near = cv2.blur(cv2.dilate(cover, np.ones((reach, reach), np.uint8)), (reach, reach))
    surroundings = _blend(recoloured, np.full_like(picture, ground), near)
    # The mask's rim takes in some table, which would draw a line of the table's colour round the object.
    unlike_table = cv2.transform(cv2.absdiff(picture, (*table.tolist(), 0)), np.full((1, 3), 2.0))
    core = cv2.erode(cover, np.ones((5, 5), np.uint8))
    return _blend(picture, surroundings, cv2.max(core, cv2.min(cover, unlike_table))), ground


def _blend(front: Picture, back: Picture, cover: NDArray[Any]) -> Picture:
    share = cover.astype(np.float32) / 255
    return cv2.blendLinear(front, back, share, 1 - share)


def _edge_angle(picture: Picture) -> float:
    """The angle, up to quarter turns, along which most edges run."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), 1.2)
    strength, angle = cv2.cartToPolar(cv2.Scharr(grey, -1, 1, 0), cv2.Scharr(grey, -1, 0, 1), angleInDegrees=True)
    edges = strength > 16
    votes = np.bincount((angle[edges] + 0.5).astype(np.int32) % 90, strength[edges], minlength=90)
    return float((_SMOOTHING @ votes).argmax())


def _framing(cover: NDArray[Any], angle: float) -> NDArray[Any]:
    """The affine map that turns the object by `angle` and fits it into the middle of a crop."""
    contours, _ = cv2.findContours(cover, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    rotation = cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2]
    points = (np.concatenate(contours)[:, 0] if contours else np.zeros((1, 2))) @ rotation.T
    low, high = points.min(axis=0), points.max(axis=0)
    scale = SIDE / (_BORDER * (high - low + 1).max())
    return np.column_stack([rotation * scale, (SIDE - 1 - (low + high) * scale) / 2])
