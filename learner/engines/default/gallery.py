"""The embeddings that have been taught, and how a new one compares with each word's."""

import heapq
from typing import Any, NamedTuple

import numpy as np

from ...percepts import Array
from ...vector_index import VectorIndex
from .embedding import unit
from .patches import agreement

SHORTLIST = 10  # words that are judged by more than their nearest lesson
NEAREST = 16  # lessons of each
MATCHED = 3  # lessons of each, whose patches are matched
LATEST_WORDS = 24  # that show whether the teacher gives one name to unlike things
LATEST_LESSONS = 3  # of each of those
FOCUS = (3, 6), (0.0, 4.0)  # with more lessons, the nearer outweigh the others, so that a word can cover unlike things
COMMON = 0.9, 4  # at most this much of what all words share is set aside; half of that with this many other words
ONE_OBJECT = 0.55, 0.8  # the similarity among a word's lessons at which they begin to show one object, and surely do
LOOKALIKE = 0.45, 0.7  # the similarity of two words at which colour begins to tell them apart, and at which it must
TWINS = 0.82, 0.95, 0.08  # one thing under two names: the least similarity, that of colour, and the most lead
BEYOND = 0.1, 0.65  # a word for one object ends this share of the way from a counter-example to itself, at most here
COLOUR = 0.3  # the similarity that a complete change of colour costs, where a counter-example is in question


class Texture(NamedTuple):
    """What is kept of a thing beside its embedding."""

    colours: Array
    patches: Array
    concepts: Array


class Likeness(NamedTuple):
    """How a thing compares with one word; or, with arrays for numbers, with several. Similarities are cosines."""

    similarity: Any  # to the word's prototype, which is the weighted mean of its lessons
    nearest: Any  # and to its nearest lesson
    lesson: Any  # which that is
    objects: Any  # about how many different objects its lessons show
    variety: Any  # how unlike those are, from 0
    patches: Any  # how well its patches match the word's, by token alone
    coloured_patches: Any  # and by token and colour
    colour: Any  # the overlap of its colours with the word's
    concepts: Any  # and of its concepts
    clearance: Any  # by which it is more like the word than its counter-examples allow; infinite if there are none


class Comparison(NamedTuple):
    """All but the first three are of the shortlisted words."""

    words: Array
    rough: Array  # for every word, the similarity of its nearest lesson
    shared: float  # the mean similarity of two different words: high if, say, all are fruit
    shortlist: Array  # places among `words`
    likeness: Likeness
    colour_gap: Array  # by which its colours fit worse than a look-alike word's
    lookalike: Array  # from 0 to 1: how like the best word it is
    twin: Array  # whether it was taught with the same thing as the best word, and fits about as well


class Gallery:
    def __init__(self, width: int) -> None:
        self._index = VectorIndex(width)
        self._counterexamples = VectorIndex(width)
        self._textures: dict[int, Texture] = {}
        self._centring: tuple[Array, Array, float] | None = None
        self._kinships: dict[int, float] | None = None

    def __len__(self) -> int:
        return len(self._index)

    def add(self, lesson: int, word: int, embedding: Array, texture: Texture) -> None:
        self._index.add(lesson, word, embedding)
        self._textures[lesson] = texture
        self._centring = self._kinships = None

    def drop(self, lesson: int) -> None:
        self._index.drop(lesson)
        del self._textures[lesson]
        self._centring = self._kinships = None

    def add_counterexample(self, lesson: int, word: int, embedding: Array, texture: Texture) -> None:
        self._counterexamples.add(lesson, word, embedding)
        self._textures[lesson] = texture

    def drop_counterexample(self, lesson: int) -> None:
        self._counterexamples.drop(lesson)
        del self._textures[lesson]

    def compare(self, embedding: Array, texture: Texture) -> Comparison:
        centre, lengths, shared = self._centred()
        query = (embedding - centre) / np.linalg.norm(embedding - centre)
        similarities = (self._index.products(query) - centre @ query) / lengths
        words, rough = self._index.index[0], self._index.best(similarities)
        short = np.argsort(-rough, kind="stable")[:SHORTLIST]
        each = (self._with_word(int(word), query, similarities, texture) for word in words[short])
        rows, prototypes, shapes, tints = map(np.array, zip(*each, strict=True))
        likeness = Likeness(*rows.T)
        best = (likeness.similarity + likeness.nearest).argmax()
        # Colour chooses among words and never makes a thing unknown, or a blue cup would be no cup.
        lookalike = np.interp(prototypes @ prototypes[best], LOOKALIKE, (0, 1))
        gap = (likeness.colour[lookalike > 0].max() - likeness.colour).clip(0)
        twin = (shapes @ shapes[best] > TWINS[0]) & (tints @ tints[best] > TWINS[1])
        twin &= likeness.nearest > likeness.nearest[best] - TWINS[2]
        return Comparison(words, rough, shared, short, likeness, gap, lookalike, twin)

    def kinships(self) -> dict[int, float]:
        """The mean similarity among a word's lessons, for the latest words that have several."""
        if self._kinships is None:
            (centre, lengths, _), index = self._centred(), self._index
            several = [own[-LATEST_LESSONS:] for own in index.lessons.values() if len(own) > 1]
            rows = {index.word_of[own[0]]: index.rows(own) for own in heapq.nlargest(LATEST_WORDS, several, key=max)}
            shapes = {word: (index.vectors(own) - centre) / lengths[own, None] for word, own in rows.items()}
            self._kinships = {word: _kinship(own) for word, own in shapes.items()}
        return self._kinships

    def _with_word(
        self, word: int, query: Array, similarities: Array, texture: Texture
    ) -> tuple[Likeness, Array, Array, Array]:
        """With the word's prototype, and its nearest lesson's embedding and colours."""
        centre, lengths, _ = self._centred()
        lessons = self._index.lessons[word][::-1]
        rows = np.array(self._index.rows(lessons))
        order = np.argsort(-similarities[rows], kind="stable")[:NEAREST]
        rows, textures = rows[order], [self._textures[lessons[i]] for i in order]
        shapes, near, count = (self._index.vectors(rows) - centre) / lengths[rows, None], similarities[rows], len(rows)
        weights = np.exp(np.interp(count, *FOCUS) * (near - near[0])).astype(np.float32)
        prototype, tints = unit(weights @ shapes), np.array([each.colours for each in textures])
        kinship = _kinship(shapes)
        sameness = np.interp(kinship, ONE_OBJECT, (0, 1))
        clearance = np.inf
        if refused := self._counterexamples.lessons.get(word):
            others = unit(self._counterexamples.vectors(self._counterexamples.rows(refused)) - centre)
            other_tints = np.array([self._textures[lesson].colours for lesson in refused])
            bar = _with_colour(others @ shapes.T, other_tints @ tints.T)
            # Any word loses what is nearer a counter-example. A word for one object also loses all that is as far off.
            bar = sameness * min(bar + BEYOND[0] * (1 - bar), BEYOND[1])
            bar = max(bar, _with_colour(others @ query, other_tints @ texture.colours))
            clearance = _with_colour(near, tints @ texture.colours) - bar
        patches, coloured_patches = agreement(texture.patches, [each.patches for each in textures[:MATCHED]])
        concepts = unit(np.array([each.concepts for each in textures], np.float32))
        likeness = Likeness(
            similarity=prototype @ query,
            nearest=near[0],
            lesson=lessons[order[0]],
            objects=count / (1 + (count - 1) * sameness),
            variety=max(0, ONE_OBJECT[0] - kinship),
            patches=patches,
            coloured_patches=coloured_patches,
            colour=(tints @ texture.colours).max(),
            concepts=unit(weights @ concepts) @ texture.concepts,
            clearance=clearance,
        )
        return likeness, prototype, shapes[0], tints[0]

    def _centred(self) -> tuple[Array, Array, float]:
        """What all the words share, such as a camera or being fruit; each lesson's length without it; and its size."""
        if self._centring is None:
            words, places = self._index.index
            share = COMMON[0] * (len(words) - 1) / (len(words) - 1 + COMMON[1])
            mean = self._index.total(1 / len(words) / np.bincount(places)[places])
            shared = max(0.0, float(len(words) * (mean @ mean) - 1) / max(1, len(words) - 1))
            centre = np.float32(share) * mean
            self._centring = centre, np.sqrt(1 - 2 * self._index.products(centre) + centre @ centre), shared
        return self._centring


def _kinship(shapes: Array) -> float:
    """The mean similarity of two of these unit vectors."""
    count = len(shapes)
    return float(np.square(shapes.sum(axis=0)).sum() - count) / (count * (count - 1)) if count > 1 else 1


def _with_colour(similarities: Array, overlaps: Array) -> float:
    return float((similarities + COLOUR * (overlaps - 1)).max())
