"""The things that a window on a frame may hold: what the mask head proposes, and what differs from a plain table."""

from functools import partial

import cv2
import numpy as np

from ..encoders.models import Models
from ..percepts import Mask, Picture, Sighting, Table
from . import outlining
from .colours import colours
from .head import Prediction, Window
from .plain_table import PlainTable
from .proposals import PERSON, SAME_EXTENT, Proposal, all_things, is_one_body, leaders, propose
from .segmentation import ObjectCandidate
from .shapes import boxes_meet, corners, grown, is_among, overlap, rim_of, without_pinholes

AFAR_PATCHES = 108  # for a second look at the frame, in which a large thing's parts run together
WORTH_KEEPING = 0.03  # the objectness at which a proposal is still searched when a name is asked for
WORTH_JOINING = 0.2  # and the same, for one that is seen only from afar
WHOLE = 0.5  # the objectness that a thing needs from afar, to take the place of its parts
APART = 0.55  # the objectness that each thing needs, for a piece on a plain table to be parted
SAME_PIECE = 0.75  # the overlap at which a mask and a piece on a plain table are one thing
LARGEST_THING = 0.24  # of the frame: a larger piece may be a board or a mat
STALE = 0.35  # a recorded table is no help once this share of the frame differs from it
GROUND = 0.6  # of the frame's rim
OFF_THINGS = -4  # the log odds of being on any thing, below which a point is on none
SHADOW = 0.2  # of a piece: if this much is on no thing, the piece has taken in a shadow, a reflection or a crack
GRID = 160  # points along the frame's longer side, at which proposals are compared
WITHIN = 0.6  # of a proposal, that lies in a piece or a whole if it belongs to that
NEW = 0.3  # of a proposal, that must differ from a recorded table
BACKED = 0.3  # the overlap at which a proposal bears a piece out
IN_OTHER = 0.5, 0.15  # of a piece, that a larger thing covers if it is a part of that: when borne out, and when not

Masks = dict[Proposal, Mask]  # on that grid


def candidates(
    models: Models, frame: Picture, table: Table | None, window: Window, least: float
) -> list[ObjectCandidate]:
    """A proposal stands out if its objectness is above `least`, and no better one covers it."""
    prediction = Prediction.of(models, frame, window)
    step = int(np.clip(max(frame.shape) // GRID, 1, min(frame.shape[:2])))
    points = np.mgrid[step // 2 : frame.shape[0] : step, step // 2 : frame.shape[1] : step][::-1].transpose(1, 2, 0)
    close = [each for each in propose(prediction) if each.objectness > WORTH_KEEPING]
    masks, wholes = (
        {each: mask for each in some if (mask := each.odds_at(points) > 0).any()}
        for some in (close, _from_afar(models, frame, window, close))
    )
    standing = _with_wholes(leaders(_but_ground(masks), least), masks, _but_ground(wholes))
    masks, found = masks | wholes, []
    if plain := helpful_table(frame, table):
        differs, on_thing = np.zeros(points.shape[:2], bool), all_things(prediction).odds_at(points) > OFF_THINGS
        for piece in plain.things():
            sighting = Sighting.cut(frame, *plain.outlined(piece))
            own = sighting.over(frame)[step // 2 :: step, step // 2 :: step]
            differs |= (near := grown(own, 3))
            within = {each: mask for each, mask in masks.items() if near[mask].mean() > WITHIN}
            others = [masks[each] for each in standing if each in masks and each not in within]
            if not boxes_meet(corners(sighting.box), window.box) or _is_several(own, within, standing):
                continue
            if not (_is_part(own, within, others, recorded=table is not None) or _has_shadow(own, within, on_thing)):
                cover = sighting.over(frame)[tuple(window.middles.astype(int).T[::-1])]
                tints = colours(sighting.picture[sighting.mask][:: step**2])
                embedding = np.r_[prediction.tokens[cover].mean(axis=0), tints] if cover.any() else None
                found.append(ObjectCandidate.of(sighting, embedding))
                masks = {each: mask for each, mask in masks.items() if each not in within}
        if table is not None:  # what was there when the table was recorded is a fixture
            masks = {each: mask for each, mask in masks.items() if differs[mask].mean() > NEW}
    covered = np.any([*masks.values(), np.zeros(points.shape[:2], bool)], axis=0)
    pixels, owned = frame[step // 2 :: step, step // 2 :: step][covered], [mask[covered] for mask in masks.values()]
    for each, tints in zip(masks, colours(pixels, np.array(owned)) if masks else (), strict=True):
        outline = partial(outlining.sighting, models, frame, each)
        stands_out = each in standing and each.person < PERSON
        found.append(ObjectCandidate(each.box, outline, stands_out, each.objectness, np.r_[each.embedding, tints]))
    return found


def helpful_table(frame: Picture, table: Table | None) -> PlainTable | None:
    """Background subtraction, where it can be trusted."""
    plain = PlainTable(frame, table)
    return plain if (plain.backdrop.is_clean if table is None else plain.mask.mean() < STALE) else None


def may_be_mat(piece: Mask) -> bool:
    return bool(without_pinholes(piece, piece.size).mean() > LARGEST_THING)


def _from_afar(models: Models, frame: Picture, window: Window, close: list[Proposal]) -> list[Proposal]:
    """Those that the closer look lacks."""
    afar = propose(Prediction.of(models, frame, Window.whole(frame, AFAR_PATCHES).part(window.box)))
    boxes = np.array([each.box for each in close]).reshape(-1, 4)
    return [each for each in afar if each.objectness > WORTH_JOINING and not is_among(each.box, boxes, SAME_EXTENT)]


def _but_ground(masks: Masks) -> Masks:
    """A cloth or a mat that fills the frame is what things lie on, however like a thing it looks."""
    return {each: mask for each, mask in masks.items() if rim_of(mask).mean() < GROUND}


def _with_wholes(standing: list[Proposal], masks: Masks, wholes: Masks) -> list[Proposal]:
    """A main part and the small ones on it give way to the whole seen from afar, unless each is surer than it."""
    for whole in leaders(wholes, WHOLE):
        parts = [each for each in standing if each in masks and wholes[whole][masks[each]].mean() > WITHIN]
        apart = any(each.is_person for each in parts) or all(each.objectness > whole.objectness for each in parts)
        if is_one_body(masks[each] for each in parts) and not apart:
            standing = [each for each in standing if each not in parts] + [whole]
    return standing


def _is_several(piece: Mask, within: Masks, standing: list[Proposal]) -> bool:
    """Whether a piece is things that touch, a hand and what it holds, or a mat with something on it."""
    things = [each for each in within if each in standing]
    if not piece.any() or any(each.is_person for each in within):
        return True
    if any(overlap(within[each], piece) > SAME_PIECE for each in things):
        return False
    if may_be_mat(piece):
        return bool(things or piece.mean() > 2 * LARGEST_THING)
    return sum(each.objectness > APART for each in things) > 1


def _is_part(piece: Mask, within: Masks, others: list[Mask], recorded: bool) -> bool:
    """Whether a piece is only the part of some larger thing that is unlike the table."""
    is_backed = recorded or any(overlap(mask, piece) > BACKED for mask in within.values())
    return any(mask[piece].mean() > IN_OTHER[not is_backed] for mask in others)


def _has_shadow(piece: Mask, within: Masks, on_thing: Mask) -> bool:
    """Whether the mask head is sure of a thing in the piece, and that much of the rest is none, by area or by reach."""
    things = [mask for each, mask in within.items() if each.objectness > APART]
    if not things:
        return False
    stray = piece & ~on_thing & ~grown(np.any(things, axis=0), 3)
    whole, rest = (corners(cv2.boundingRect(mask.view(np.uint8))) for mask in (piece, piece & ~stray))
    return bool(stray[piece].mean() > SHADOW) or not is_among(rest, whole[None])
