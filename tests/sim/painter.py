"""Pictures of the simulation. Each part is painted as a convex solid, as OpenGL in software is too slow."""

from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from .model import THINGS
from .rigs import HEIGHT, WIDTH

SERVO, COIN = (30, 30, 30), (45, 70, 120)
FINE = 4  # bits of a pixel


class Moment(NamedTuple):
    places: np.ndarray  # of MuJoCo's geoms
    turns: np.ndarray
    extras: tuple  # solids that take no part in the physics


class Solid(NamedTuple):
    corners: np.ndarray
    colour: tuple
    faces: np.ndarray | None = None  # the outward direction of each side of a prism


def prism(half, colour, round=False, at=(0, 0, 0)):
    """Its corners are those of its foot, then those of its top."""
    angles = np.arange(24) * np.pi / 12
    ring = np.c_[np.cos(angles), np.sin(angles)] if round else np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    corners = np.vstack([np.c_[ring, np.full(len(ring), z)] for z in (-1, 1)]) * half + at
    faces = np.c_[ring + np.roll(ring, -1, axis=0), np.zeros(len(ring))]
    return Solid(corners, colour, faces / np.linalg.norm(faces, axis=1, keepdims=True))


class Painter:
    def __init__(self, model, rig):
        self._rig, self._table, self._rng = rig, rig.table(), np.random.default_rng([rig.seed, 3])
        self._noise = self._rng.normal(0, 2, (HEIGHT + 32, WIDTH + 32, 3)).round().astype(np.int8)
        self._solids = {model.geom(name).id: prism(it.half, it.colour, it.round) for name, it in THINGS.items()}
        directions = self._rng.normal(size=(3, 150))
        for geom in np.flatnonzero(model.geom_group == 3):
            mesh = model.mesh(model.geom_dataid[geom])
            corners = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
            colour = SERVO if mesh.name.startswith("sts") else rig.plastic
            self._solids[geom] = Solid(corners[np.unique((corners @ directions).argmax(axis=0))], colour)
        self._last, self._shapes = (None, None), {}

    def draw_crosses(self):
        for spot in product((35, WIDTH - 45), (35, HEIGHT // 2, HEIGHT - 45)):
            cv2.drawMarker(self._table, spot, (40, 40, 40), cv2.MARKER_CROSS, 16, 2)
        self._last = None, None

    @contextmanager
    def covered(self, paper, to_table):
        """A grey picture lies on the table. The matrix takes its pixels to metres."""
        bare, matrix = self._table, self._rig.projection[:, [0, 1, 3]] @ to_table
        paper = cv2.cvtColor(paper, cv2.COLOR_GRAY2BGR)
        table = cv2.warpPerspective(paper, matrix, (WIDTH, HEIGHT), bare.copy(), borderMode=cv2.BORDER_TRANSPARENT)
        self._table, self._last = table, (None, None)
        try:
            yield
        finally:
            self._table, self._last = bare, (None, None)

    def paint(self, moment):
        if self._last[0] is not moment:
            self._last = moment, self._scene(moment)
        x, y = self._rng.integers(32, size=2)
        light = 1 + self._rig.flicker * self._rng.uniform(-1, 1)
        return cv2.addWeighted(self._last[1], light, self._noise[y : y + HEIGHT, x : x + WIDTH], 1, 0, dtype=cv2.CV_8U)

    def _scene(self, moment):
        rig, shapes = self._rig, [self._shape(*solid) for solid in moment.extras]
        poses = np.c_[moment.places, moment.turns].round(4)
        for geom, (corners, colour, faces) in self._solids.items():
            if poses[geom, 0] > -1:
                if self._shapes.get(geom, [None])[0] != (key := poses[geom].tobytes()):
                    place, turn = poses[geom, :3], poses[geom, 3:].reshape(3, 3).T
                    turned = faces if faces is None else faces @ turn
                    self._shapes[geom] = key, self._shape(corners @ turn + place, colour, turned)
                shapes.append(self._shapes[geom][1])
        lit = np.full((HEIGHT // 4, WIDTH // 4), 255, np.uint8)
        for _, shadow, _ in shapes:
            cv2.fillConvexPoly(lit, shadow, 255 * (1 - rig.shade), cv2.LINE_AA, FINE + 2)
        lit = cv2.resize(cv2.GaussianBlur(lit, (0, 0), rig.blur / 4), (WIDTH, HEIGHT))
        picture = cv2.multiply(self._table, cv2.cvtColor(lit, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        for _, _, polygons in sorted(shapes, key=lambda shape: -shape[0]):
            for polygon, colour in polygons:
                cv2.fillConvexPoly(picture, polygon, colour, cv2.LINE_8, FINE)
        return cv2.GaussianBlur(picture, (3, 3), 0.6)

    def _shape(self, corners, colour, faces):
        """Its distance, its shadow, and the polygons that show it."""
        rig, pixels = self._rig, self._rig.project(corners)
        polygons = [(_hull(pixels), [0.85 * level for level in colour])]
        if faces is not None:
            count, up = len(faces), corners[-1] - corners[len(faces) - 1]
            up = up / np.linalg.norm(up)
            sides = [[side, (side + 1) % count, count + side, count + (side + 1) % count] for side in range(count)]
            ends = list(range(count)), list(range(count, 2 * count))
            for face, outward in zip([*sides, *ends], [*faces, -up, up], strict=True):
                if outward @ (rig.eye - corners[face[0]]) > 0:
                    light = 0.6 + 0.4 * max(0, float(outward @ rig.light))
                    polygons.append((_hull(pixels[face]), [light * level for level in colour]))
        shadow = rig.project(corners - corners[:, 2:] * rig.light / rig.light[2])
        return np.linalg.norm(corners.mean(axis=0) - rig.eye), _hull(shadow), polygons


def _hull(pixels):
    return cv2.convexHull((pixels * 2**FINE).astype(np.int32))
