"""The default segmenter, for any desk, shelf or floor. The mask head finds things; a plain table sharpens them."""

import numpy as np

from ..encoders.dinov2 import DINOV2
from ..encoders.models import Models
from ..percepts import Mask, Picture, Prompt, Sighting, Table
from ..weights import thresholds
from . import outlining
from .candidates import APART, SAME_PIECE, candidates, helpful_table, may_be_mat
from .change import changed_box
from .head import DECODER, HEAD, Window, network
from .portraits import portrait
from .proposals import PERSON
from .segmentation import ObjectCandidate, Segmentation
from .segmenter import Segmenter
from .shapes import boxes_meet, corners, grown, is_among, overlap, rim_of

FRAME_PATCHES = 768  # that a frame is divided into, whatever its size
HEAP = 3  # times a thing's area: so much more of a piece is other things, even if none of them stands out
AGAIN = 0.3  # the overlap at which a click beside a thing has given that thing again


class RoomSegmenter(Segmenter):
    def __init__(self, models: Models) -> None:
        self._models = models

    def warm_up(self) -> None:
        self._models.session(DINOV2)
        network(HEAD, self._models.threads)
        network(DECODER, 1)

    def objects(self, frame: Picture, table: Table | None = None) -> list[Sighting]:
        return self.scene(frame, table).objects()

    def scene(self, frame: Picture, table: Table | None = None, before: Segmentation | None = None) -> Segmentation:
        whole = Window.whole(frame, FRAME_PATCHES)
        watched = corners(table.region if table else (0, 0, whole.width, whole.height))
        if before is None or before.table is not table or before.frame.shape != frame.shape:
            return Segmentation(frame, table, self._candidates(frame, table, whole.part(watched)))
        if (box := changed_box(before.frame, frame)) is None or not boxes_meet(changed := corners(box), watched):
            return before
        kept = [each for each in before.candidates if not boxes_meet(each.box, changed)]
        redone = np.array([changed, *(each.box for each in before.candidates if each.stands_out and each not in kept)])
        reach = np.r_[redone.min(axis=0)[:2], redone.max(axis=0)[2:]] + 2 * whole.step * (-1, -1, 1, 1)
        window = whole.part(reach.clip(np.tile(watched[:2], 2), np.tile(watched[2:], 2)))
        standing = np.array([each.box for each in kept if each.stands_out]).reshape(-1, 4)
        found = [
            each
            for each in self._candidates(frame, table, window)
            if (boxes_meet(each.box, changed) or is_among(each.box, redone)) and not is_among(each.box, standing)
        ]
        # Outside the change the old frame stays as the measure, so that a slow drift is noticed in the end.
        reference, (x, y, width, height) = before.frame.copy(), box
        reference[y : y + height, x : x + width] = frame[y : y + height, x : x + width]
        return Segmentation(reference, table, kept + found)

    def portrait(self, picture: Picture) -> Sighting:
        return portrait(self._models, picture)

    def _prompted(self, frame: Picture, prompt: Prompt, table: Table | None) -> Mask | None:
        if prompt.box is not None:
            mask = outlining.in_box(self._models, frame, prompt.box)
        else:
            assert prompt.at is not None
            mask = outlining.whole_mask(outlining.at_click(self._models, frame, prompt.at), frame)
        point = prompt.at or Sighting(frame, mask).centre
        if plain := helpful_table(frame, table):
            mask = self._sharpened(frame, mask, plain.thing_at(point), grow=prompt.box is None)
            if table is not None and prompt.box is None and not plain.differs_within(mask):
                return None  # a fixture
        if not mask.any():
            return None
        include = [point, *prompt.include] if prompt.box or prompt.include or prompt.exclude else []
        return outlining.mended(self._models, frame, mask, include, list(prompt.exclude))

    def _sharpened(self, frame: Picture, mask: Mask, piece: Mask | None, grow: bool) -> Mask:
        """The piece that differs from a plain table has finer edges, if it is the same thing."""
        if piece is None or (rim_of(piece).any() and mask.any() and not rim_of(mask).any()):  # it takes in a crack
            return mask
        grow = grow and not may_be_mat(piece)
        same = overlap(mask, piece) > SAME_PIECE or (grow and _is_all_of(self._models, frame, mask, piece))
        return piece if same else mask

    def _candidates(self, frame: Picture, table: Table | None, window: Window) -> list[ObjectCandidate]:
        return candidates(self._models, frame, table, window, thresholds("finding")["stands out"])


def _is_all_of(models: Models, frame: Picture, mask: Mask, piece: Mask) -> bool:
    """Whether the rest of the piece is more of the thing, and not a neighbour or a hand."""
    rest = piece & ~grown(mask, 7)
    if not mask.any() or not rest.any():
        return not mask.any()
    other = outlining.at_click(models, frame, Sighting(frame, rest).centre)
    if other is not None and other.person > PERSON:
        return False
    is_faint = other is None or bool(other.objectness < APART and rest.sum() < HEAP * mask.sum())
    return is_faint or overlap(outlining.whole_mask(other, frame), mask) > AGAIN
