"""The default engine."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from ...encoders.dinov2 import DINOV2, WIDTH
from ...encoders.siglip import SIGLIP
from ...fingerprint import fingerprint, probe_sighting
from ...memory import Features, Ranking, Setup
from ...percepts import Array, Sighting
from ...vector_index import VectorIndex
from ...vision.colours import SIZE as COLOURS
from ...weights import load_weights, thresholds
from ..base import Engine
from ..options import read_options
from . import embedding, patches
from .chances import hope, mixed, ranking
from .crops import Crop
from .embedding import ALL_GLANCES, BOTH_ENCODERS, FULL, METRIC, QUICK, Tokens
from .gallery import Comparison, Gallery, Texture

# A lesson's features, in bytes: its quick, full and context embeddings, its colours, its patches and its concepts.
PARTS = np.cumsum([QUICK, FULL, WIDTH, COLOURS, patches.KEPT * patches.WIDTH])
BY_COLOUR = (0.6, 1), (0, 0.24)  # an overlap of colours, and what it adds to a resemblance. No colour counts against
RULED_OUT = 1e-4, 1e-4, 0.005, 0.005  # for each stage: a word with less chance hardly ever ends as a match


class Query(NamedTuple):
    stage: int
    embedding: Array
    texture: Texture


class NoOptions(BaseModel):
    pass


class DefaultEngine(Engine):
    version = "dinov2-siglip"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        read_options(NoOptions, setup)
        self._quick, self._full, self._contexts = Gallery(QUICK), Gallery(FULL), VectorIndex(WIDTH + COLOURS)

    def cache_key(self) -> str:
        return fingerprint(self, self.describe(probe_sighting()))

    def warm_up(self) -> None:
        for encoder in (DINOV2, SIGLIP):
            self.setup.models.session(encoder)
        load_weights(METRIC)

    def describe(self, percept: Sighting) -> Features:
        crop = Crop.of(percept)
        *_, tokens = embedding.stages(self.setup.models, crop, load_weights(METRIC))
        return features_of(tokens, embedding.in_context(self.setup.models, percept), crop.colours)

    def learn(self, lesson: int, word: int, features: Features) -> None:
        quick, full, context, texture = _unpacked(features)
        self._quick.add(lesson, word, quick, texture)
        self._full.add(lesson, word, full, texture)
        self._contexts.add(lesson, word, np.r_[context, texture.colours])

    def forget(self, lesson: int) -> None:
        for kept in (self._quick, self._full, self._contexts):
            kept.drop(lesson)

    def learn_counterexample(self, lesson: int, word: int, features: Features) -> None:
        quick, full, _, texture = _unpacked(features)
        self._quick.add_counterexample(lesson, word, quick, texture)
        self._full.add_counterexample(lesson, word, full, texture)

    def forget_counterexample(self, lesson: int) -> None:
        self._quick.drop_counterexample(lesson)
        self._full.drop_counterexample(lesson)

    def rank(self, features: Features) -> Ranking:
        _, full, _, texture = _unpacked(features)
        texture = Texture(texture.colours, patches.unpacked(texture.patches), embedding.unit(texture.concepts))
        found = self.decide([Query(BOTH_ENCODERS, full, texture)])
        return replace(found, mixed=mixed(found.words, self._full.kinships())) if self._full else found

    def recognise(self, percept: Sighting) -> Ranking:
        return self.decide(self.queries(percept))

    def recognise_as(self, percept: Sighting, word: int) -> Ranking:
        return self.decide(self.queries(percept), word)

    def resemblance(self, embeddings: Sequence[Array], word: int | None = None) -> Array | None:
        contexts = self._contexts
        rows = slice(len(contexts)) if word is None else contexts.rows(contexts.lessons.get(word, []))
        (tokens, tints), known = np.split(np.array(embeddings), [WIDTH], axis=1), contexts.vectors(rows).T
        alike = embedding.context_embedding(tokens, load_weights(METRIC)) @ known[:WIDTH]
        return (alike + np.interp(tints @ known[WIDTH:], *BY_COLOUR)).max(axis=1, initial=-1)

    def queries(self, percept: Sighting) -> Iterator[Query]:
        """Ever closer, and each made only when it is asked for."""
        crop = Crop.of(percept)
        for tokens in embedding.stages(self.setup.models, crop, load_weights(METRIC)):
            yield query_of(tokens, crop.colours)

    def compare(self, query: Query) -> Comparison:
        return (self._full if query.stage == BOTH_ENCODERS else self._quick).compare(query.embedding, query.texture)

    def decide(self, queries: Iterable[Query], wanted: int | None = None) -> Ranking:
        """Stop at the first stage after which a closer look would seldom change the answer or find the `wanted` word.

        Only both encoders can settle on a word that has counter-examples.
        """
        found, fitted = Ranking(), thresholds("naming")
        for query in queries if self._full else ():
            compared, stage = self.compare(query), fitted["stages"][query.stage]
            found = ranking(compared, stage, fitted)
            may_be_found = query.stage < ALL_GLANCES and found.fits is not None and found.fits.max() > stage["unknown"]
            unknown = hope(found, query.stage) < stage["unknown"] and not may_be_found
            settled = unknown or found.confidence > stage["sure"]
            if settled and (query.stage == BOTH_ENCODERS or np.isinf(compared.likeness.clearance[0])):
                break
            if wanted is not None and found.chance(wanted) < RULED_OUT[query.stage]:
                return replace(found, only_for=wanted)
        return found


def query_of(tokens: Tokens, tints: Array) -> Query:
    embed = embedding.full_embedding if tokens.stage == BOTH_ENCODERS else embedding.quick_embedding
    weights = load_weights(METRIC)
    own = patches.descriptors(tokens.patches, tokens.pixels, weights)
    return Query(tokens.stage, embed(tokens, weights), Texture(tints, own, embedding.concepts(tokens, weights)))


def features_of(tokens: Tokens, context: Array, tints: Array) -> Features:
    weights = load_weights(METRIC)
    quick, full = embedding.quick_embedding(tokens, weights), embedding.full_embedding(tokens, weights)
    vectors = quick, full, embedding.context_embedding(context, weights), tints
    own = patches.packed(patches.descriptors(tokens.patches, tokens.pixels, weights))
    return np.concatenate([*map(_as_bytes, vectors), own.ravel(), _as_bytes(embedding.concepts(tokens, weights))])


def _as_bytes(vector: Array) -> Array:
    return np.rint(127 * vector / np.abs(vector).max()).astype(np.int8)


def _unpacked(features: Features) -> tuple[Array, Array, Array, Texture]:
    """The vectors get their unit length back."""
    *vectors, own, concepts = np.split(features, PARTS)
    quick, full, context, tints = (embedding.unit(each.astype(np.float32)) for each in vectors)
    return quick, full, context, Texture(tints, own.reshape(patches.KEPT, -1), concepts)
