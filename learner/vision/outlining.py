"""The outline of the thing that a person points at, by a box or by clicks; and of a proposal, seen close up."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit

from ..encoders.models import Models
from ..percepts import Array, Box, Mask, Picture, Point, Sighting
from .head import CELLS, Prediction, Window
from .proposals import PERSON, SAME_EXTENT, Proposal, all_things, elect, joined, leaders, propose
from .shapes import box_overlaps, corners, grown, hull, is_among, rim_of
from .tips import with_tips

CLOSE_PATCHES = 16  # along the side of a window about one thing
ZOOM = 1.42  # that window's side over the thing's, as the head was fitted
BOX_ZOOM = ZOOM - 0.1  # a person's box is a little loose
FIRST_PATCHES = 192  # in the first look at a frame that has been clicked
MISSED = 0.25  # where that look finds nothing, the next is at this share of the frame
MOST_LOOKS = 3  # close ones; another is taken only while the thing outgrows its window, or is lost in it
NO_THING = 0.3  # a click means nothing if the patches about it are less likely than this to be on a thing
SUPPORT = 0.11  # of the frame: what is larger may be only what the clicked thing lies on
ON_SUPPORT = (0.25, 0.6), 12  # the windows that look for that thing: their sides, as shares of its; and their patches
SURE_THING = 0.5  # the objectness that it needs there
RUNS_OUT = 0.08  # of that window's rim: what covers more goes on beyond it
AROUND = 0.25  # of a thing's surroundings there; if more is on some thing, it is a label or a pattern
FILLS_BOX = 0.3  # a thing that takes up less of a box is not what the box was drawn round
FILLS_WELL = 0.7  # with one that takes up less, the box is also looked at from afar, where parts run together
AFAR = 1.9, 9  # the zoom and the patches of that look
PART = 0.15  # the objectness that a part needs, or the thing in a box
WITHIN = 0.7  # of a part, that must lie within what it is a part of
END = 0.5  # of a thing's area: what is larger and touches it is a neighbour
LEAST_END, LESS_SURE = 0.35, 0.1  # an end's objectness is above a reflection's, and this far below the thing's own
BOX_SLACK = 0.04  # how far a thing may stick out of its box, as a share of the box
FILLS_BETTER = 0.1, 0.02  # by which the look from afar, or one more part, must fill a box better to be taken
LEAST_LEFT = 0.2  # of a mask; a click that would take more away means a part, not the thing
SHOWN_LARGE = 0.45, 60  # of a window's side, that a thing spans; or pixels, under which a closer window shows no more
MARGIN = 0.02  # of a window's side: a thing that comes nearer its edge may go on beyond it
VOTERS = 13  # the patches nearest a click


class Filling(NamedTuple):
    """The thing that best fills a box."""

    mask: Mask
    share: float  # the overlap of its own box with that one
    objectness: float


def at_click(models: Models, frame: Picture, point: Point) -> Proposal | None:
    """The whole thing, not the part that was clicked."""
    found = _clicked(Prediction.of(models, frame, Window.whole(frame, FIRST_PATCHES)), point)
    if found is not None and (found.odds > 0).mean() > SUPPORT:
        found = _lying_on(models, frame, found, point) or found
    reach = MISSED * max(frame.shape) / ZOOM / 2
    for _ in range(MOST_LOOKS):
        box = np.add(point * 2, (-reach, -reach, reach, reach)) if found is None else found.box
        prediction = Prediction.of(models, frame, Window.about(box, ZOOM, CLOSE_PATCHES))
        if (closer := _clicked(prediction, point)) is None:
            break
        found = _with_ends(prediction, closer, found)
        if _suits(found, frame):
            break
    return found


def in_box(models: Models, frame: Picture, box: Box) -> Mask:
    """The thing that fills a box, however loosely it was drawn; else all the things in it; else all of it."""
    prediction = Prediction.of(models, frame, Window.about(corners(box), BOX_ZOOM, CLOSE_PATCHES))
    allowed = np.zeros(frame.shape[:2], bool)
    reach = (corners(box) + BOX_SLACK * np.array([-box[2], -box[3], *box[2:]])).clip(0).round().astype(int)
    allowed[reach[1] : reach[3], reach[0] : reach[2]] = True
    best = _filling(prediction, frame, box, allowed)
    if best.share < FILLS_WELL:
        afar = _filling(Prediction.of(models, frame, Window.about(corners(box), *AFAR)), frame, box, allowed)
        best = afar if afar.share > best.share + FILLS_BETTER[0] else best
    if best.share > FILLS_BOX:
        return best.mask
    mask = whole_mask(all_things(prediction), frame) & allowed
    if np.count_nonzero(mask) < FILLS_BOX / 2 * box[2] * box[3]:
        mask[:], mask[box[1] : box[1] + box[3], box[0] : box[0] + box[2]] = False, True
    return mask


def filling_picture(models: Models, picture: Picture) -> Filling:
    """The thing that best fills a picture, as if a box had been drawn round all of it."""
    box = 0, 0, picture.shape[1], picture.shape[0]
    prediction = Prediction.of(models, picture, Window.about(corners(box), BOX_ZOOM, CLOSE_PATCHES))
    return _filling(prediction, picture, box, np.ones(picture.shape[:2], bool))


def sighting(models: Models, frame: Picture, proposal: Proposal) -> Sighting | None:
    """The same thing seen close up, with all its parts; or the whole of which it was a part."""
    for _ in range(MOST_LOOKS - 1):
        proposal = joined(_close_parts(models, frame, proposal))
        if _suits(proposal, frame):
            break
    mask = whole_mask(proposal, frame)
    return Sighting.cut(frame, mask) if mask.any() else None


def whole_mask(proposal: Proposal | None, frame: Picture) -> Mask:
    mask = np.zeros(frame.shape[:2], bool)
    if proposal is not None:
        part, (left, top) = proposal.mask(frame)
        mask[top : top + part.shape[0], left : left + part.shape[1]] = part
    return with_tips(frame, mask)


def mended(models: Models, frame: Picture, mask: Mask, include: list[Point], exclude: list[Point]) -> Mask:
    """Add the part at each point of `include`, and take away the part at each of `exclude`.

    A part is another thing, if the head sees one there. Otherwise it is what looks more like that point than like the
    points that say the opposite.
    """
    for point in include:
        if not mask[point[::-1]]:
            other = whole_mask(at_click(models, frame, point), frame)
            if not other[point[::-1]]:
                other = _part(models, frame, mask, point, include + exclude, inside=False)
            mask = mask | other
    for point in exclude:
        if mask[point[::-1]]:
            other = whole_mask(at_click(models, frame, point), frame)
            spares_the_rest = (
                not any(other[y, x] for x, y in include) and (mask & ~other).sum() > LEAST_LEFT * mask.sum()
            )
            if not (other[point[::-1]] and spares_the_rest):
                other = _part(models, frame, mask, point, include, inside=True)
            rest = mask & ~grown(other, 5)
            mask = mask & ~other & grown(rest, 5)  # and no rim of the part is left behind
    return mask


def _filling(prediction: Prediction, frame: Picture, box: Box, allowed: Mask) -> Filling:
    edges, window = corners(box), prediction.window
    within, guide = (((at > edges[:2]) & (at < edges[2:])).all(axis=-1) for at in (window.middles, window.cell_middles))
    fit = box_overlaps(edges[None], prediction.boxes)[0]
    found = elect(prediction, within * fit**4 * (1.01 - prediction.person))
    if found is None or found.objectness <= PART:
        return Filling(allowed, 0, 0)
    mask = whole_mask(joined(_parts(prediction, found, grown(guide, 3), edges)), frame) & allowed
    share = box_overlaps(edges[None], corners(cv2.boundingRect(mask.view(np.uint8)))[None]).item()
    return Filling(mask, share, found.objectness)


def _close_parts(models: Models, frame: Picture, proposal: Proposal) -> list[Proposal]:
    prediction = Prediction.of(models, frame, Window.about(proposal.box, ZOOM, CLOSE_PATCHES))
    covered = expit(proposal.odds_at(prediction.window.middles))
    main = elect(prediction, covered * box_overlaps(proposal.box[None], prediction.boxes)[0])
    if main is None:
        return [proposal]
    return _parts(prediction, main, grown(proposal.odds_at(prediction.window.cell_middles) > 0, 9), proposal.box)


def _parts(prediction: Prediction, main: Proposal, guide: Mask, box: Array) -> list[Proposal]:
    """A thing's main part, those that it surrounds, and those within a guide that help it to fill a box."""
    masks = {each: each.odds > 0 for each in (main, *propose(prediction)) if each is main or each.person < PERSON}
    parts, rest = [main], [each for each in leaders(masks, min(PART, main.objectness / 2)) if each is not main]
    while True:
        so_far = joined(parts)
        near, span = grown(so_far.odds > 0, 5), hull(so_far.odds > 0)
        filled = box_overlaps(so_far.box[None], box[None])
        for each in rest:
            own = masks[each]
            fills = box_overlaps(joined([so_far, each]).box[None], box[None]) > filled + FILLS_BETTER[1]
            if near[own].any() and guide[own].mean() > WITHIN and (fills or span[own].mean() > WITHIN):
                parts.append(each)
                rest.remove(each)
                break
        else:
            return parts


def _part(models: Models, frame: Picture, mask: Mask, point: Point, rivals: list[Point], inside: bool) -> Mask:
    """Of the mask, or of what is outside it: the pixels about a point that are more like it than like any rival."""
    with_point = cv2.circle(mask.astype(np.uint8), point, 1, (1,))
    window = Window.about(corners(cv2.boundingRect(with_point)), ZOOM, CLOSE_PATCHES)
    side = CLOSE_PATCHES * CELLS
    tokens = Prediction.of(models, frame, window).tokens.reshape(CLOSE_PATCHES, CLOSE_PATCHES, -1)
    tokens = np.dstack([cv2.resize(part, (side, side)) for part in np.dsplit(tokens, 3)])
    tokens /= np.linalg.norm(tokens, axis=2, keepdims=True)
    colours = cv2.cvtColor(cv2.blur(window.of(frame, CELLS), (2, 2)), cv2.COLOR_BGR2LAB) / 70
    looks = np.dstack([tokens, colours, *(np.mgrid[:side, :side] / side)])
    step = window.width / side
    cells = [
        tuple(((np.array(p) - window.corner[:2]) / step).astype(int).clip(0, side - 1)[::-1]) for p in [point, *rivals]
    ]
    cells = cells[:1] + [cell for cell in cells[1:] if cell != cells[0]]
    if not inside:  # the window's rim stands for the surroundings
        cells += [(row, column) for row in (0, side // 2, -1) for column in (0, side // 2, -1) if row + column != side]
    distances = np.array([np.linalg.norm(looks - looks[cell], axis=2) for cell in cells], np.float32)
    lead = distances[1:].min(axis=0, initial=1.5) - distances[0]
    place = np.c_[np.eye(2) * step, window.corner[:2] + step / 2]
    nearer = (cv2.warpAffine(lead, place, frame.shape[1::-1], borderValue=(-1,)) > 0) & (mask == inside)
    parts = cv2.connectedComponents(cv2.circle(nearer.view(np.uint8), point, 2, (1,), cv2.FILLED))[1]
    return parts == parts[point[::-1]]


def _clicked(prediction: Prediction, point: Point) -> Proposal | None:
    """The patches about the click vote, each as far as its own mask covers the click."""
    window = prediction.window
    distance = np.hypot(*((window.middles - point) / window.step[:2]).T)
    near = np.argsort(distance, kind="stable")[:VOTERS]
    place = ((point - window.corner[:2]) / window.step[:2] * CELLS).astype(int)
    odds = prediction.draw(prediction.kernels[near], prediction.boxes[near])
    x, y = place.clip(0, np.subtract(odds.shape[:0:-1], 1))
    covers = expit(odds[:, y, x].clip(-3, None))
    votes = np.bincount(near, covers * np.exp(-(distance[near] ** 2) / 3), len(distance))
    if prediction.thing[near[:4]].max() < NO_THING:
        return None
    return elect(prediction, votes)


def _with_ends(prediction: Prediction, main: Proposal, whole: Proposal | None) -> Proposal:
    """With the small parts that hang on it by a neck, as a cap or a wrapper's ends do, if they were one from afar."""
    if whole is None or is_among(main.box, whole.box[None], SAME_EXTENT):
        return main
    body, most = main.odds > 0, main.objectness - LESS_SURE

    def is_end(part: Proposal) -> bool:
        own, area = part.odds > 0, np.count_nonzero(body)
        neck = np.count_nonzero(grown(body, 5) & grown(own, 5)) / 4
        return bool(own.sum() < END * area and 0 < neck**2 < area and LEAST_END < part.objectness < most)

    parts = _parts(prediction, main, grown(whole.odds_at(prediction.window.cell_middles) > 0, 9), whole.box)
    return joined([main, *filter(is_end, parts[1:])])


def _lying_on(models: Models, frame: Picture, support: Proposal, point: Point) -> Proposal | None:
    """A small thing on a book or a tray, or in a heap. From afar it passes for a part of that."""
    surest = 0.0
    for share in ON_SUPPORT[0]:
        reach = (support.box[2:] - support.box[:2]).max() * share / 2
        window = Window.about(np.add(point * 2, (-reach, -reach, reach, reach)), 1, ON_SUPPORT[1])
        prediction = Prediction.of(models, frame, window)
        if (found := _clicked(prediction, point)) is None or found.objectness < SURE_THING:
            break
        surest = max(surest, found.objectness)
        if rim_of(own := found.odds > 0).mean() < RUNS_OUT:
            around = all_things(prediction).odds[grown(own, 3 * CELLS + 1) & ~grown(own, CELLS + 1)] > 0
            return found if around.sum() < AROUND * around.size or surest > support.objectness else None
    return None


def _suits(found: Proposal, frame: Picture) -> bool:
    """Whether the window shows all of the thing, and shows it large."""
    window, size = found.window, np.array(frame.shape[1::-1])
    gaps = np.r_[found.box[:2] - window.corner[:2], window.corner[:2] + window.width - found.box[2:]]
    at_frame_edge = np.r_[found.box[:2] <= 2, found.box[2:] >= size - 2]
    large = (found.box[2:] - found.box[:2]).max() > SHOWN_LARGE[0] * window.width or window.width < SHOWN_LARGE[1]
    return bool(large and ((gaps > MARGIN * window.width) | at_frame_edge).all())
