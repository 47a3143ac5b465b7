"""From what each patch says to a few proposed things. Patches that predict the same box vote together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.special import expit, logit

from ..percepts import Array, Mask, Picture, Point
from .head import CELLS, Prediction, Window
from .shapes import box_overlaps, without_pinholes

SAME_BOX = 0.62  # the overlap at which two patches speak of one thing
FAINT = 0.06  # a patch that is less likely to be on a thing proposes none
MOST = 96  # proposals from one window
SAME_MASK = 0.7  # the overlap above which the weaker of two proposals is dropped
SAME_EXTENT = 0.78  # the overlap of two boxes at which neither holds a part that the other lacks
COLOUR = 0.5  # what a pixel's colour counts for at an edge, beside the head
SHARED = 0.35  # of a proposal that better ones may cover, if it is to be a thing or a part in its own right
SMALL_PART = 0.4  # of a thing's main part: what is larger and touches it is more often a neighbour than a cap or a plug
SHARP_SIDE = 256  # edges are sharpened at no more than this size
PERSON = 0.5  # the chance above which a proposal is a person or a hand
LEAST_PERSON = 0.15  # the objectness under which a hand is only a guess
LEAST_COVER = 0.25  # of one patch
SPECK = 0.1  # of a mask's largest piece


@dataclass(frozen=True, eq=False)
class Proposal:
    window: Window
    odds: Array  # for each of the window's cells, the log odds that it is part of the thing
    objectness: float  # from 0 to 1: that this is one whole thing
    person: float  # the chance that it is a person or a hand
    embedding: Array  # the mean of the encoder's tokens under it

    @cached_property
    def box(self) -> Array:
        """Left, top, right and bottom, in the frame."""
        x, y, width, height = cv2.boundingRect((self.odds > 0).view(np.uint8))
        return np.array([x, y, x + width, y + height]) * self.window.step / CELLS + self.window.corner

    @property
    def is_person(self) -> bool:
        return self.person > PERSON and self.objectness > LEAST_PERSON

    def odds_at(self, points: Array) -> Array:
        """At points of the frame. Beyond the window they are low."""
        places = ((points - self.window.corner[:2]) * CELLS / self.window.step[:2] - 0.5).astype(np.float32)
        beyond = ((places < -1) | (places > self.odds.shape[::-1])).any(axis=-1)
        odds = cv2.remap(self.odds, places.reshape(len(places), -1, 2), None, 1, borderMode=cv2.BORDER_REPLICATE)
        return np.where(beyond, -9, odds.reshape(beyond.shape))

    def mask(self, frame: Picture) -> tuple[Mask, Point]:
        """With its edges sharpened by colour, over a part of the frame; and that part's top left."""
        cell = self.window.step / CELLS
        reach = (self.box + (2 * cell + 2) * (-1, -1, 1, 1)).clip(0, frame.shape[1::-1] * 2)
        left, top, right, bottom = reach.round().astype(int).tolist()
        if right <= left or bottom <= top:
            return np.zeros((1, 1), bool), (0, 0)
        part, shrink = frame[top:bottom, left:right], min(1, SHARP_SIDE / max(right - left, bottom - top))
        size = np.maximum(np.round(np.multiply(part.shape[1::-1], shrink)), 1).astype(int)
        step = part.shape[1::-1] / size / cell[:2]
        start = ((left, top) - self.window.corner[:2]) / cell[:2] + step / 2 - 0.5
        flags, place = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, np.c_[np.diag(step), start]
        odds = cv2.warpAffine(self.odds, place, size.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        odds += COLOUR * _by_colour(cv2.resize(part, size.tolist()), odds)
        mask = cv2.resize(odds, part.shape[1::-1]) > 0
        return without_pinholes(mask, np.count_nonzero(mask) / 100), (left, top)


def propose(prediction: Prediction) -> list[Proposal]:
    """Every thing that the window may hold, likeliest first. They may overlap."""
    merit = prediction.thing * prediction.quality
    live = np.flatnonzero(prediction.thing > FAINT)
    live = live[np.argsort(-merit[live], kind="stable")]
    agree = box_overlaps(prediction.boxes[live], prediction.boxes[live]) > SAME_BOX
    free, ballots = np.ones(len(live), bool), list[Array]()
    for seed in range(len(live)):
        if free[seed] and len(ballots) < MOST:
            ballots.append(np.bincount(live, agree[seed] * merit[live] ** 2, len(merit)))
            free &= ~agree[seed]
    found = sorted(_drawn(prediction, np.array(ballots)), key=lambda each: -each.objectness) if ballots else []
    if not found:
        return []
    cells = np.array([each.odds[::2, ::2].ravel() > 0 for each in found], np.float32)
    shared = cells @ cells.T
    alike = shared >= SAME_MASK * (shared.diagonal() + shared.diagonal()[:, None] - shared)
    kept: list[int] = []
    for index in range(len(found)):
        if not alike[index, kept].any():
            kept.append(index)
    return [found[index] for index in kept]


def elect(prediction: Prediction, votes: Array) -> Proposal | None:
    """The thing that most of the patches agree on, given a weight for each."""
    votes = votes * prediction.thing * prediction.quality
    voters = np.flatnonzero(votes > votes.max() / 20)
    if not len(voters):
        return None
    accord = box_overlaps(prediction.boxes[voters], prediction.boxes[voters])
    winner = prediction.boxes[voters[(accord**2 @ votes[voters]).argmax()]]
    accord = box_overlaps(winner[None], prediction.boxes)[0]
    ballot = votes / votes.max() + 0.1 * prediction.thing * prediction.quality * accord**4
    return next(iter(_drawn(prediction, (ballot * (accord > SAME_BOX))[None])), None)


def all_things(prediction: Prediction) -> Proposal:
    """Whatever is on any thing, and not on a person."""
    window = prediction.window
    chances = (prediction.thing * (1 - prediction.person)).reshape(window.rows, window.columns)
    return Proposal(window, 20 * cv2.resize(chances - 0.5, None, fx=CELLS, fy=CELLS), 0, 0, np.zeros(0))


def leaders(masks: Mapping[Proposal, Mask], least: float) -> list[Proposal]:
    """The best proposals that do not cover each other, down to this objectness."""
    found, taken = list[Proposal](), np.zeros((), bool)
    for proposal, mask in masks.items():
        if proposal.objectness > least and np.count_nonzero(mask & taken) < SHARED * np.count_nonzero(mask):
            found.append(proposal)
            taken = taken | mask
    return found


def joined(parts: Sequence[Proposal]) -> Proposal:
    """Parts of one window, as one thing. Their chances add up, so that no seam is left."""
    if len(parts) == 1:
        return parts[0]
    odds = logit(expit([each.odds for each in parts]).sum(axis=0).clip(1e-4, 1 - 1e-4))
    areas = [np.count_nonzero(each.odds > 0) for each in parts]
    objectness, person = np.average([(each.objectness, each.person) for each in parts], 0, areas)
    embedding = np.average([each.embedding for each in parts], 0, areas).astype(np.float32)
    return Proposal(parts[0].window, odds, objectness, person, embedding)


def is_one_body(parts: Iterable[Mask]) -> bool:
    """Whether these are a main part with small ones on it."""
    areas = sorted(map(np.count_nonzero, parts))
    return len(areas) > 1 and bool(areas[-2] < SMALL_PART * areas[-1])


def _drawn(prediction: Prediction, ballots: Array) -> list[Proposal]:
    """One for each row of weights, unless its mask is empty."""
    ballots = (ballots / (ballots.sum(axis=1, keepdims=True) + 1e-12)).astype(np.float32)
    boxes, window, found = ballots @ prediction.boxes, prediction.window, []
    accords = box_overlaps(boxes, prediction.boxes)
    for odds, accord, ballot in zip(
        prediction.draw(ballots @ prediction.kernels, boxes), accords, ballots, strict=True
    ):
        odds = _without_specks(odds)
        cover = cv2.resize((odds > 0).astype(np.float32), (window.columns, window.rows), interpolation=cv2.INTER_AREA)
        if cover.sum() > LEAST_COVER:
            share = cover.ravel() ** 2 / np.square(cover).sum()
            objectness = float(ballot @ prediction.quality * (share @ (prediction.thing * accord)))
            found.append(
                Proposal(window, odds, objectness, float(share @ prediction.person), share @ prediction.tokens)
            )
    return found


def _without_specks(odds: Array) -> Array:
    count, parts, facts, _ = cv2.connectedComponentsWithStats((odds > 0).view(np.uint8))
    if count <= 2:
        return odds
    speck = facts[:, 4] < SPECK * facts[1:, 4].max()
    return np.where(speck[parts] & (odds > 0), np.float32(-2), odds)


def _by_colour(picture: Picture, odds: Array) -> Array:
    """What each pixel's colour says, judged by the pixels that the head is sure of."""
    bins = (picture >> 4).astype(np.intp) @ (256, 16, 1)
    inside, outside = (np.bincount(bins[sure], minlength=4096) / (1 + sure.sum()) for sure in (odds > 1, odds < -1))
    return cv2.blur(np.log((inside + 2e-4) / (outside + 2e-4)).clip(-3, 3).astype(np.float32)[bins], (3, 3))
