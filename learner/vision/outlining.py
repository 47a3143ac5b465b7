"""The outline of the thing that a person points at, by a box or by clicks; and of a proposal, seen close up."""

import cv2
import numpy as np

from ..encoders.models import Models
from ..percepts import Box, Mask, Picture, Point
from .head import CELLS, Prediction, Window
from .proposals import FAINT, Proposal, elect
from .shapes import Array, box_overlaps, corners, grown

CLOSE_PATCHES = 16  # along the side of a window about one thing
ZOOM = 1.42  # that window's side over the thing's, as the head was fitted
FIRST_PATCHES = 340  # in the first look at a frame that has been clicked
MISSED = 0.25  # where that look finds nothing, the next is at this share of the frame
MOST_LOOKS = 3  # close ones; another is taken only while the thing outgrows its window, or is lost in it
NO_THING = 0.3  # a click means nothing if the patches about it are less likely than this to be on a thing
FILLS_BOX = 0.3  # a thing that takes up less of a box is not what the box was drawn round
BOX_SLACK = 0.04  # how far a thing may stick out of its box, as a share of the box


def at_click(models: Models, frame: Picture, point: Point) -> Proposal | None:
    """The whole thing, not the part that was clicked."""
    found = _clicked(Prediction.of(models, frame, Window.whole(frame, FIRST_PATCHES)), point)
    reach = MISSED * max(frame.shape) / ZOOM / 2
    for _ in range(MOST_LOOKS):
        box = np.add(point * 2, (-reach, -reach, reach, reach)) if found is None else found.box
        window = Window.about(box, ZOOM, CLOSE_PATCHES)
        closer = _clicked(Prediction.of(models, frame, window), point)
        if closer is None:
            break
        found = closer
        if _suits(found, frame):
            break
    return found


def in_box(models: Models, frame: Picture, box: Box) -> Mask:
    """The thing that fills a box, however loosely it was drawn; else all the things in it; else all of it."""
    edges = corners(box)
    prediction = Prediction.of(models, frame, Window.about(edges, ZOOM - 0.1, CLOSE_PATCHES))
    allowed = np.zeros(frame.shape[:2], bool)
    left, top, right, bottom = (edges + BOX_SLACK * np.array([-box[2], -box[3], *box[2:]])).clip(0).round().astype(int)
    allowed[top:bottom, left:right] = True
    middles = prediction.window.middles
    within = ((middles > edges[:2]) & (middles < edges[2:])).all(axis=1)
    fit = box_overlaps(edges[None], prediction.boxes)[0]
    found = elect(prediction, within * fit**4 * (1.01 - prediction.person))
    if found is not None and found.objectness > FAINT:
        mask = whole_mask(found, frame) & allowed
        if box_overlaps(edges[None], corners(cv2.boundingRect(mask.view(np.uint8)))[None]) > FILLS_BOX:
            return mask
    things = (prediction.thing * (1 - prediction.person)).reshape(CLOSE_PATCHES, CLOSE_PATCHES) - 0.5
    things = cv2.resize(things, None, fx=CELLS, fy=CELLS)
    mask = whole_mask(Proposal(prediction.window, 20 * things, 0, 0, np.zeros(0)), frame) & allowed
    if np.count_nonzero(mask) < FILLS_BOX / 2 * box[2] * box[3]:
        mask[:], mask[box[1] : box[1] + box[3], box[0] : box[0] + box[2]] = False, True
    return mask


def close_up(models: Models, frame: Picture, proposal: Proposal) -> Proposal:
    """The same thing, or the whole of which it was a part."""
    for _ in range(MOST_LOOKS - 1):
        prediction = Prediction.of(models, frame, Window.about(proposal.box, ZOOM, CLOSE_PATCHES))
        covered = 1 / (1 + np.exp(-proposal.odds_at(prediction.window.middles).clip(-9, 9)))
        proposal = elect(prediction, covered * box_overlaps(proposal.box[None], prediction.boxes)[0]) or proposal
        if _suits(proposal, frame):
            break
    return proposal


def whole_mask(proposal: Proposal | None, frame: Picture) -> Mask:
    mask = np.zeros(frame.shape[:2], bool)
    if proposal is not None:
        part, (left, top) = proposal.mask(frame)
        mask[top : top + part.shape[0], left : left + part.shape[1]] = part
    return mask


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
            spares_the_rest = not any(other[y, x] for x, y in include) and (mask & ~other).sum() > 0.2 * mask.sum()
            if not (other[point[::-1]] and spares_the_rest):
                other = _part(models, frame, mask, point, include, inside=True)
            rest = mask & ~grown(other, 5)
            mask = mask & ~other & grown(rest, 5)  # and no rim of the part is left behind
    return mask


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
    near = np.argsort(distance, kind="stable")[:13]
    place = ((point - window.corner[:2]) / window.step[:2] * CELLS).astype(int)
    odds = prediction.draw(prediction.kernels[near], prediction.boxes[near])
    x, y = place.clip(0, np.subtract(odds.shape[:0:-1], 1))
    covers: Array = 1 / (1 + np.exp(-odds[:, y, x].clip(-3, 9)))
    votes = np.bincount(near, covers * np.exp(-(distance[near] ** 2) / 3), len(distance))
    if prediction.thing[near[:4]].max() < NO_THING:
        return None
    return elect(prediction, votes)


def _suits(found: Proposal, frame: Picture) -> bool:
    """Whether the window shows all of the thing, and shows it large."""
    window, size = found.window, np.array(frame.shape[1::-1])
    gaps = np.r_[found.box[:2] - window.corner[:2], window.corner[:2] + window.width - found.box[2:]]
    at_frame_edge = np.r_[found.box[:2] <= 2, found.box[2:] >= size - 2]
    large = (found.box[2:] - found.box[:2]).max() > 0.45 * window.width or window.width < 60
    return bool(large and ((gaps > 0.02 * window.width) | at_frame_edge).all())
