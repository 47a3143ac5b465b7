"""Choosing among grasps for an arm that is a few millimetres unsure. Masks are an `Overhead`'s."""

import math
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np

from ...hal.arm.tolerances import BERTH_MM, FIRM_MM, LOW_MM, TALL_MM
from ...learner.errors import Refused
from ...learner.grasp import Jaws, PixelGrasp, grasps
from ...learner.percepts import Mask
from .overhead import SIDE_MM, Overhead

MOST_ROOMY = 30


def among_neighbours(here: Overhead, outline: Mask, others: Mask, jaws: Jaws) -> tuple[Mask, Mask, list[PixelGrasp]]:
    """The footprints of a thing and of its neighbours, and its grasps."""
    with suppress(Refused):
        thing, neighbours = here.footprints(outline, others, LOW_MM)
        return thing, neighbours, ranked(thing, jaws, neighbours)
    thing, neighbours = here.footprints(outline, others, TALL_MM)
    return thing, neighbours, ranked(thing, jaws, neighbours)


def ranked(thing: Mask, jaws: Jaws, neighbours: Mask) -> list[PixelGrasp]:
    """Those that give the neighbours a berth come first, and wide ones last."""
    found, roomy = grasps(thing, jaws, neighbours), []
    with suppress(Refused):
        roomy = grasps(thing, jaws, with_margin(neighbours, BERTH_MM))
    return sorted(dict.fromkeys([*roomy[:MOST_ROOMY], *found]), key=lambda grasp: grasp.width > FIRM_MM)


def opened(grasp: PixelGrasp, outline: Mask, neighbours: Mask, jaws: Jaws, margin: float) -> PixelGrasp:
    """Widened to clear the whole outline, where there is room: the thing may be flatter than it was taken to be."""
    along = np.array([math.cos(grasp.angle), math.sin(grasp.angle)])
    spots = (np.argwhere(outline & fingers(grasp, jaws.room, jaws.breadth))[:, ::-1] - grasp.centre) @ along
    low = min(-grasp.width / 2, spots.min(initial=0) + margin / 2)
    high = max(grasp.width / 2, spots.max(initial=0) - margin / 2)
    x, y = grasp.centre + along * (low + high) / 2
    wider = replace(grasp, centre=(x, y), width=float(high - low))
    further = fingers(wider, jaws.room, jaws.breadth) & ~fingers(grasp, jaws.room + 1, jaws.breadth + 2)
    return grasp if wider.width > jaws.widest or (further & neighbours).any() else wider


def fingers(grasp: PixelGrasp, room: float, breadth: float) -> Mask:
    """The open fingers, and all between them."""
    corners = cv2.boxPoints((grasp.centre, (grasp.width + 2 * room, breadth), math.degrees(grasp.angle)))
    empty = np.zeros((SIDE_MM, SIDE_MM), np.uint8)
    return np.asarray(cv2.fillConvexPoly(empty, np.rint(corners).astype(np.int32), (1,)) > 0)


def with_margin(mask: Mask, by: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * by + 1,) * 2)
    return np.asarray(cv2.dilate(mask.view(np.uint8), disc) > 0)
