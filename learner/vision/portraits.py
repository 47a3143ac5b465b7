"""A picture that is given as showing one thing: whether to cut that thing out, or to keep all of the picture."""

import cv2
import numpy as np

from ..encoders.models import Models
from ..percepts import Mask, Picture, Sighting
from . import outlining
from .head import Prediction, Window
from .plain_table import PlainTable
from .proposals import PERSON, Proposal, leaders, propose
from .segmenter import against_backdrop
from .shapes import grown, rim_of

PATCHES, HELD_PATCHES = 144, 560  # that the picture is divided into
WHITE = 250  # a rim that is brighter belongs to a picture that has been cut out already
FILLS = 0.55  # a subject whose box is this share of the picture may be a heap, and is looked at more closely
AT_EDGE = 0.3  # what a thing counts for if the picture cuts it off
SUBJECT = 0.5  # the objectness that a subject needs
CLOSE_UP = 0.68  # and one that fills the picture. Heaps of fruit, which also do, seldom have as much
RUNS_OUT = 0.22  # a close-up touches the picture's edges. What covers this share of them goes on beyond them
LEAD = 0.6  # the share that a subject needs of all the things, by size and nearness to the middle
ALIKE = 0.55  # the similarity at which a patch outside the subject shows more of the same
HEAP = 0.35  # with this many such patches for each of its own, it is only a piece of a heap, or of a larger thing
SMALLEST = 0.01  # of the picture, for a subject in its middle


def portrait(models: Models, picture: Picture) -> Sighting:
    """The subject, without any hand that holds it; or the whole picture, if no one thing leads."""
    plain = PlainTable(picture, portrait=True)
    if plain.backdrop.is_clean and not rim_of(plain.mask).any():
        return against_backdrop(picture, plain)
    prediction = Prediction.of(models, picture, Window.whole(picture, PATCHES))
    proposals = propose(prediction)
    held = any(each.is_person for each in proposals)
    if plain.backdrop.is_clean and np.median(rim_of(picture)) > WHITE and not held:
        return against_backdrop(picture, plain)
    if held:  # at first sight, the fingers run into what they hold
        proposals = propose(prediction := Prediction.of(models, picture, Window.whole(picture, HELD_PATCHES)))
    subject = _subject(proposals, picture, held)
    if subject and not _is_in_heap(prediction, subject) and (sighting := outlining.sighting(models, picture, subject)):
        return sighting
    filling = outlining.filling_picture(models, picture)
    if filling.objectness > CLOSE_UP and filling.share > outlining.FILLS_BOX and not _runs_out(filling.mask):
        return Sighting.cut(picture, filling.mask)
    if plain.backdrop.is_clean or not plain.pieces():
        return against_backdrop(picture, plain)
    return Sighting.whole(picture)


def _subject(proposals: list[Proposal], picture: Picture, held: bool) -> Proposal | None:
    """The thing that is far larger and nearer the middle than any other."""
    size = np.array(picture.shape[1::-1])
    masks = {each: each.odds > 0 for each in proposals}
    things = [each for each in leaders(masks, outlining.PART) if each.person < PERSON]
    off_centre = [np.linalg.norm((each.box[:2] + each.box[2:]) / size - 1) for each in things]
    weights = np.array([masks[each].mean() for each in things]) * np.exp(-2 * np.square(off_centre))
    weights *= [AT_EDGE if rim_of(masks[each]).any() else 1 for each in things]
    if not things or weights.max() < max(LEAD * weights.sum(), SMALLEST):
        return None
    subject = things[int(weights.argmax())]
    fills = np.prod((subject.box[2:] - subject.box[:2]) / size) > (FILLS / 2 if rim_of(masks[subject]).any() else FILLS)
    return subject if held or (subject.objectness > SUBJECT and not fills) else None


def _runs_out(mask: Mask) -> bool:
    inset = min(mask.shape) // 25
    return bool(rim_of(mask[inset : -inset or None, inset : -inset or None]).mean() > RUNS_OUT)


def _is_in_heap(prediction: Prediction, subject: Proposal) -> bool:
    size = prediction.window.columns, prediction.window.rows
    cover = cv2.resize((subject.odds > 0).astype(np.float32), size, interpolation=cv2.INTER_AREA)
    lengths = np.linalg.norm(prediction.tokens, axis=1) * np.linalg.norm(subject.embedding)
    alike = (prediction.tokens @ subject.embedding > ALIKE * lengths) & (prediction.thing > 0.5)
    return bool(np.count_nonzero(alike & ~grown(cover > 0.5, 3).ravel()) > HEAP * cover.sum())
