"""The default segmenter, for any desk, shelf or floor. The mask head finds things; a plain table sharpens them."""

from functools import partial

import numpy as np

from ..encoders.dinov2 import DINOV2
from ..encoders.models import Models
from ..percepts import Mask, Picture, Prompt, Sighting, Table
from ..weights import thresholds
from . import outlining
from .change import changed_box
from .head import DECODER, HEAD, Prediction, Window, network
from .plain_table import PlainTable
from .proposals import Proposal, propose
from .scene import Candidate, Scene
from .segmenter import Segmenter, against_backdrop
from .shapes import Array, box_overlaps, corners, grown, overlap, rim_of, without_pinholes

FRAME_PATCHES = 768  # that a frame is divided into, whatever its size
WORTH_KEEPING = 0.03  # the objectness at which a proposal is still searched when a name is asked for
SHARED = 0.35  # of a proposal that better ones may cover, if it is to stand out
APART = 0.55  # the objectness that each thing needs, for a piece on a plain table to be parted
SAME_PIECE = 0.75  # the overlap at which a mask and a piece on a plain table are one thing
LARGEST_THING = 0.24  # of the frame: a larger piece may be a board or a mat
STALE = 0.35  # a recorded table is no help once this share of the frame differs from it
GRID = 160  # points along the frame's longer side, at which proposals are compared


class RoomSegmenter(Segmenter):
    def __init__(self, models: Models) -> None:
        self._models = models

    def warm_up(self) -> None:
        self._models.session(DINOV2)
        network(HEAD, self._models.threads)
        network(DECODER, 1)

    def objects(self, frame: Picture, table: Table | None = None) -> list[Sighting]:
        return self.scene(frame, table).objects()

    def scene(self, frame: Picture, table: Table | None = None, before: Scene | None = None) -> Scene:
        whole = Window.whole(frame, FRAME_PATCHES)
        watched = corners(table.region if table else (0, 0, whole.width, whole.height))
        if before is None or before.table is not table or before.frame.shape != frame.shape:
            return Scene(frame, table, self._candidates(frame, table, whole.part(watched)))
        if (box := changed_box(before.frame, frame)) is None or not _meets(changed := corners(box), watched):
            return before
        kept = [each for each in before.candidates if not _meets(each.box, changed)]
        redone = np.array([changed, *(each.box for each in before.candidates if each.stands_out and each not in kept)])
        reach = np.r_[redone.min(axis=0)[:2], redone.max(axis=0)[2:]] + 2 * whole.step * (-1, -1, 1, 1)
        window = whole.part(reach.clip(np.tile(watched[:2], 2), np.tile(watched[2:], 2)))
        standing = np.array([each.box for each in kept if each.stands_out]).reshape(-1, 4)
        found = [
            each
            for each in self._candidates(frame, table, window)
            if (_meets(each.box, changed) or _is_among(each.box, redone)) and not _is_among(each.box, standing)
        ]
        # Outside the change the old frame stays as the measure, so that a slow drift is noticed in the end.
        reference, (x, y, width, height) = before.frame.copy(), box
        reference[y : y + height, x : x + width] = frame[y : y + height, x : x + width]
        return Scene(reference, table, kept + found)

    def portrait(self, picture: Picture) -> Sighting:
        """The one thing that a picture shows, without any hand that holds it; or all of it, if no one thing leads."""
        plain = PlainTable(picture, portrait=True)
        if plain.backdrop.is_clean and not rim_of(plain.mask).any():
            return against_backdrop(picture, plain)
        prediction = Prediction.of(self._models, picture, Window.whole(picture, outlining.CLOSE_PATCHES**2))
        proposals = propose(prediction)
        held = any(each.is_person for each in proposals)
        if plain.backdrop.is_clean and not held:
            return against_backdrop(picture, plain)
        if subject := _subject(proposals, picture):
            small = (subject.box[2:] - subject.box[:2]).max() < max(picture.shape) / 2
            if sighting := self._outlined(picture, subject, closer=small):
                return sighting
        if plain.backdrop.rim > 0.75 or not plain.pieces():
            return against_backdrop(picture, plain)
        return Sighting.whole(picture)

    def _prompted(self, frame: Picture, prompt: Prompt, table: Table | None) -> Mask | None:
        if prompt.box is not None:
            mask = outlining.in_box(self._models, frame, prompt.box)
        else:
            assert prompt.at is not None
            mask = outlining.whole_mask(outlining.at_click(self._models, frame, prompt.at), frame)
        point = prompt.at or Sighting(frame, mask).centre
        if plain := _helpful(frame, table):
            mask = self._sharpened(frame, mask, plain.thing_at(point), grow=prompt.box is None)
            if table is not None and prompt.box is None and not plain.differs_within(mask):
                return None  # a fixture
        if not mask.any():
            return None
        include = [point, *prompt.include] if prompt.box or prompt.include or prompt.exclude else []
        return outlining.mended(self._models, frame, mask, include, list(prompt.exclude))

    def _sharpened(self, frame: Picture, mask: Mask, piece: Mask | None, grow: bool) -> Mask:
        """The piece that differs from a plain table has finer edges, if it is the same thing."""
        if piece is None:
            return mask
        grow = grow and without_pinholes(piece, piece.size).mean() < LARGEST_THING
        same = overlap(mask, piece) > SAME_PIECE or (grow and _is_all_of(self._models, frame, mask, piece))
        return piece if same else mask

    def _candidates(self, frame: Picture, table: Table | None, window: Window) -> list[Candidate]:
        prediction = Prediction.of(self._models, frame, window)
        proposals = [each for each in propose(prediction) if each.objectness > WORTH_KEEPING]
        step = max(1, max(frame.shape) // GRID)
        points = np.mgrid[step // 2 : frame.shape[0] : step, step // 2 : frame.shape[1] : step][::-1].transpose(1, 2, 0)
        masks = {each: each.odds_at(points) > 0 for each in proposals}
        leaders = _leaders(masks)
        found = []
        if plain := _helpful(frame, table):
            differs = np.zeros(points.shape[:2], bool)
            for piece in plain.things():
                sighting = Sighting.cut(frame, *plain.outlined(piece))
                own = sighting.over(frame)[step // 2 :: step, step // 2 :: step]
                differs |= (near := grown(own, 3))
                within = [each for each in masks if (masks[each] & near).sum() > 0.6 * masks[each].sum()]
                if not _meets(corners(sighting.box), window.box) or _is_several(own, within, masks, leaders):
                    continue
                cover = sighting.over(frame)[tuple(window.middles.astype(int).T[::-1])]
                found.append(Candidate.of(sighting, prediction.tokens[cover].mean(axis=0) if cover.any() else None))
                masks = {each: mask for each, mask in masks.items() if each not in within}
            if table is not None:  # what was there when the table was recorded is a fixture
                masks = {each: mask for each, mask in masks.items() if (mask & differs).sum() > 0.3 * mask.sum()}
        for each in masks:
            outline, stands_out = partial(self._outlined, frame, each), each in leaders and each.person < 0.5
            found.append(Candidate(each.box, outline, stands_out, each.objectness, each.embedding))
        return found

    def _outlined(self, frame: Picture, proposal: Proposal, closer: bool = True) -> Sighting | None:
        mask, corner = (outlining.close_up(self._models, frame, proposal) if closer else proposal).mask(frame)
        return Sighting.cut(frame, mask, corner) if mask.any() else None


def _helpful(frame: Picture, table: Table | None) -> PlainTable | None:
    """Background subtraction, where it can be trusted."""
    plain = PlainTable(frame, table)
    return plain if (plain.backdrop.is_clean if table is None else plain.mask.mean() < STALE) else None


def _leaders(masks: dict[Proposal, Mask]) -> list[Proposal]:
    """The best proposals that do not cover each other."""
    leaders, taken = [], np.False_
    for proposal, mask in masks.items():
        if proposal.objectness > thresholds("finding")["stands out"] and np.count_nonzero(
            mask & taken
        ) < SHARED * np.count_nonzero(mask):
            leaders.append(proposal)
            taken = taken | mask  # type: ignore[assignment]
    return leaders


def _is_several(piece: Mask, within: list[Proposal], masks: dict[Proposal, Mask], leaders: list[Proposal]) -> bool:
    """Whether a piece is things that touch, a hand and what it holds, or a mat with something on it."""
    things = [each for each in within if each in leaders]
    if any(each.is_person for each in within):
        return True
    if any(overlap(masks[each], piece) > SAME_PIECE for each in things):
        return False
    if without_pinholes(piece, piece.size).mean() > LARGEST_THING:
        return bool(things) or piece.mean() > 2 * LARGEST_THING
    return sum(each.objectness > APART for each in things) > 1


def _is_all_of(models: Models, frame: Picture, mask: Mask, piece: Mask) -> bool:
    """Whether the rest of the piece is more of the thing, and not a neighbour or a hand."""
    rest = piece & ~grown(mask, 7)
    if not mask.any() or not rest.any():
        return not mask.any()
    other = outlining.at_click(models, frame, Sighting(frame, rest).centre)
    if other is not None and other.person > 0.5:
        return False
    return other is None or other.objectness < APART or overlap(outlining.whole_mask(other, frame), mask) > 0.3


def _subject(proposals: list[Proposal], picture: Picture) -> Proposal | None:
    """The thing that is far larger and nearer the middle than any other."""
    size = np.array(picture.shape[1::-1])
    masks = {each: each.odds > 0 for each in proposals}
    things = [each for each in _leaders(masks) if each.person < 0.5]
    off_centre = [np.linalg.norm((each.box[:2] + each.box[2:]) / size - 1) for each in things]
    weights = np.array([masks[each].mean() for each in things]) * np.exp(-2 * np.square(off_centre))
    if not things or weights.max() < max(0.6 * weights.sum(), 0.02):
        return None
    return things[int(weights.argmax())]


def _meets(box: Array, other: Array) -> bool:
    return bool(box_overlaps(box[None], other[None]) > 0)


def _is_among(box: Array, others: Array) -> bool:
    return bool(box_overlaps(box[None], others).max(initial=0) > 0.6)
