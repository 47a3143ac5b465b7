"""The looks that have been taught, and the chances that a new one is each of them, or none."""

from typing import Any, NamedTuple

import numpy as np

from ...encoders.dinov2 import WIDTH
from ...memory import Features, Ranking
from ...shelf import Shelf
from .study import Vector

SHAPE = 2 * WIDTH
SHORTLIST = 12  # words that are judged by more than their nearest lesson
NEAREST = 16  # lessons of each

# Likeness is a cosine. Evidence is the log odds for a word against an unrelated one.
FOCUS = (3, 6), (0.0, 4.0)  # with more lessons, the nearer outweigh the others, so that a word can cover unlike things
CHANCE = 0.15  # how much of the likeness to a word's nearest lesson alone is put down to chance
FEW = 0.12  # how much further from a word's only lesson its things lie than from the middle of many
# A word reaches further if its lessons are unlike, and less far if they are alike, until they show one object.
REACH = (0.28, 0.48, 0.65, 0.8, 0.9), (0.08, 0.0, -0.08, -0.1, 0.0)
SLOPE, EVEN = 18.0, 0.28  # evidence for each unit of likeness, and the likeness that says nothing
WITNESS = 1.6, -2.0  # the slope and zero of the evidence that hearing is given, which must hold for weak matches too
RIVALRY = 2.0  # a lead over another word says this much more than the same lead over the unknown
SAME_THING = 0.75  # above this, a lesson shows the very object, and outweighs any resemblance to a kind
BLUR = (0.86, 0.94, 0.96, 1.0)  # the share of its likeness that a look has reached at each stage of study
COMMON = 0.9, 6  # at most this much of what all words share is set aside; half of that with this many words

LOOKALIKE = (0.55, 0.75)  # from where colour begins to tell two words apart to where it alone must
COLOUR = (1.0, 16.0)  # evidence lost by a complete change of colour, in those two cases
TWINS = 0.8, 0.95, 0.06  # one thing under two names: the least likeness of shape and of colour, and the most lead
NEWER_NAME = 0.9  # the share of the chance that goes to the name given last


class Verdict(NamedTuple):
    ranking: Ranking
    lead: float = 0.0  # of the best word over the best that is not the same thing
    sureness: float = 0.0  # above 0 if the thing is known


class Match(NamedTuple):
    """How a look compares with one word; or, as arrays, with several."""

    whole: Any  # the likeness to the word as a whole
    middle: Any  # of the word's lessons
    overlap: Any  # of the colours, with the lesson that suits them best
    lesson: Any  # the nearest; the rest is of that one
    nearest: Any
    shape: Any
    colours: Any


class Gallery:
    def __init__(self) -> None:
        self._shelf = Shelf(SHAPE)
        self._colours: dict[int, Features] = {}
        self._centring: tuple[Vector, Vector] | None = None

    def __len__(self) -> int:
        return len(self._shelf)

    def add(self, lesson: int, word: int, features: Features) -> None:
        self._shelf.add(lesson, word, features[:SHAPE])
        self._colours[lesson], self._centring = features[SHAPE:], None

    def drop(self, lesson: int) -> None:
        self._shelf.drop(lesson)
        del self._colours[lesson]
        self._centring = None

    def judge(self, features: Features, stage: int = -1) -> Verdict:
        if not self._shelf:
            return Verdict(Ranking())
        shape, tints = np.split(features.astype(np.float32), [SHAPE])
        centre, lengths = self._centred()
        shape -= centre
        shape /= np.linalg.norm(shape) * BLUR[stage]
        likeness = (self._shelf.products(shape) - centre @ shape) / lengths
        words, nearest = self._shelf.index[0], self._shelf.best(likeness)
        short = np.argsort(-nearest, kind="stable")[:SHORTLIST]
        matches = Match(*map(np.array, zip(*(self._match(int(words[i]), likeness, tints) for i in short), strict=True)))

        close = _by_colour(SLOPE * (matches.whole - EVEN + (matches.nearest - SAME_THING).clip(0)), matches)
        best = int(close.argmax())
        twins = _twins(matches, best)
        evidence = SLOPE * (nearest - EVEN)
        evidence[short] = np.where(twins, close[best], close)
        shares = np.ones(len(words))
        if (count := np.count_nonzero(twins)) > 1:
            shares[short[twins]] = (1 - NEWER_NAME) / (count - 1)
            shares[short[np.where(twins, matches.lesson, 0).argmax()]] = NEWER_NAME

        odds = np.exp(evidence - _unknown(len(words)), dtype=np.float64)
        fits = odds / (1 + odds @ shares)  # a thing that is asked for by name is allowed to be the runner-up
        rivals = shares * odds**RIVALRY
        chances = rivals / rivals.sum() / (1 + rivals.sum() ** (-1 / RIVALRY))
        sureness = float(close[best]) - _line(len(words))
        lead = float(close[best] - np.delete(evidence, short[twins]).max(initial=-np.inf))
        witness = WITNESS[0] * (evidence - WITNESS[1])
        return Verdict(Ranking.of(words, chances, sureness > 0, witness, fits), lead, sureness)

    def _match(self, word: int, likeness: Vector, tints: Vector) -> Match:
        centre, lengths = self._centred()
        lessons = self._shelf.lessons[word][::-1]
        rows = np.array(self._shelf.rows(lessons))
        order = np.argsort(-likeness[rows], kind="stable")[:NEAREST]
        rows, colours = rows[order], np.array([self._colours[lessons[i]] for i in order], np.float32)
        shapes = (self._shelf.vectors(rows) - centre) / lengths[rows, None]
        weights = np.exp(np.interp(len(rows), *FOCUS) * (likeness[rows] - likeness[rows[0]]))
        length = np.linalg.norm(middle := weights @ shapes)
        whole = max(weights @ likeness[rows] / length, likeness[rows[0]] - CHANCE)
        whole += (1 - whole) * FEW * max(1 / len(rows) - 1 / 3, 0)
        if (count := len(rows)) > 2:
            kinship = (np.square(shapes.sum(axis=0)).sum() - count) / (count * (count - 1))
            whole += np.interp(kinship, *REACH)
        overlap = (colours @ tints).max()
        return Match(whole, middle / length, overlap, lessons[order[0]], likeness[rows[0]], shapes[0], colours[0])

    def _centred(self) -> tuple[Vector, Vector]:
        """What all the words share, such as a style of drawing or a camera; and each lesson's length without it."""
        if self._centring is None:
            words, places = self._shelf.index
            share = COMMON[0] * (len(words) - 1) / (len(words) - 1 + COMMON[1])
            centre = self._shelf.total(share / len(words) / np.bincount(places)[places])
            self._centring = centre, np.sqrt(1 - 2 * self._shelf.products(centre) + centre @ centre)
        return self._centring


def _by_colour(evidence: Vector, matches: Match) -> Vector:
    """Colour chooses among words and never makes a thing unknown, or a blue cup would be no cup."""
    alike = matches.middle @ matches.middle[evidence.argmax()]
    shortfall = matches.overlap[alike > LOOKALIKE[0]].max() - matches.overlap
    return evidence - np.interp(alike, LOOKALIKE, COLOUR) * shortfall.clip(0)


def _twins(matches: Match, best: int) -> Vector:
    """The words that were taught with the same thing as the best one, and fit about as well."""
    same = (matches.shape @ matches.shape[best] > TWINS[0]) & (matches.colours @ matches.colours[best] > TWINS[1])
    return same & (matches.nearest > matches.nearest[best] - TWINS[2])


def _unknown(words: int) -> float:
    """The log odds of a thing never taught against one taught word. The more is known, the less is left unknown."""
    return float(0.3 + 0.29 * np.log(words))


def _line(words: int) -> float:
    """The evidence that the best of this many unrelated words seldom reaches."""
    return float(np.interp(np.log(words), np.log([1, 40, 75, 150, 10_000]), [0.8, 2.45, 3.1, 3.6, 5.6]))
