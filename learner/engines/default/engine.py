"""The default engine."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from ...encoders.dinov2 import DINOV2, WIDTH
from ...encoders.siglip import SIGLIP
from ...fingerprint import fingerprint, probe_sighting
from ...memory import Features, Ranking, Setup
from ...percepts import Sighting
from ...vector_index import VectorIndex
from ...vision.shapes import Array
from ...weights import load_weights, thresholds
from ..base import Engine
from ..options import read_options
from . import embedding, patches
from .chances import ranking
from .colours import SIZE as COLOURS
from .colours import colours
from .crops import Crop
from .embedding import ALL_GLANCES, BOTH_ENCODERS, FULL, METRIC, QUICK, Tokens
from .gallery import Comparison, Gallery, Surface

# A lesson's features: its quick, full and context embeddings, its colours, and then its patches.
PARTS = np.cumsum([QUICK, FULL, WIDTH, COLOURS])


class Query(NamedTuple):
    stage: int
    embedding: Array
    surface: Surface


class NoOptions(BaseModel):
    pass


class DefaultEngine(Engine):
    version = "dinov2-siglip"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        read_options(NoOptions, setup)
        self._quick, self._full, self._contexts = Gallery(QUICK), Gallery(FULL), VectorIndex(WIDTH)

    def cache_key(self) -> str:
        return fingerprint(self, self.describe(probe_sighting()))

    def warm_up(self) -> None:
        for encoder in (DINOV2, SIGLIP):
            self.setup.models.session(encoder)
        load_weights(METRIC)

    def describe(self, percept: Sighting) -> Features:
        crop = Crop.of(percept)
        *_, tokens = embedding.stages(self.setup.models, crop, load_weights(METRIC))
        return features_of(tokens, embedding.in_context(self.setup.models, percept), colours(crop))

    def learn(self, lesson: int, word: int, features: Features) -> None:
        quick, full, context, surface = _unpacked(features)
        self._quick.add(lesson, word, quick, surface)
        self._full.add(lesson, word, full, surface)
        self._contexts.add(lesson, word, context)

    def forget(self, lesson: int) -> None:
        for kept in (self._quick, self._full, self._contexts):
            kept.drop(lesson)

    def learn_counterexample(self, lesson: int, word: int, features: Features) -> None:
        quick, full, _, surface = _unpacked(features)
        self._quick.add_counterexample(lesson, word, quick, surface)
        self._full.add_counterexample(lesson, word, full, surface)

    def forget_counterexample(self, lesson: int) -> None:
        self._quick.drop_counterexample(lesson)
        self._full.drop_counterexample(lesson)

    def rank(self, features: Features) -> Ranking:
        _, full, _, tints, own = np.split(features.astype(np.float32), PARTS)
        return self.decide([Query(BOTH_ENCODERS, full, Surface(tints, own.reshape(-1, patches.WIDTH)))])

    def recognise(self, percept: Sighting) -> Ranking:
        return self.decide(self.queries(percept))

    def resemblance(self, embeddings: Sequence[Array], word: int | None = None) -> Array | None:
        contexts = self._contexts
        rows = slice(len(contexts)) if word is None else contexts.rows(contexts.lessons.get(word, []))
        found = embedding.context_embedding(np.array(embeddings), load_weights(METRIC))
        return (found @ contexts.vectors(rows).T).max(axis=1, initial=-1)

    def queries(self, percept: Sighting) -> Iterator[Query]:
        """Ever closer, and each made only when it is asked for."""
        tints = colours(crop := Crop.of(percept))
        for tokens in embedding.stages(self.setup.models, crop, load_weights(METRIC)):
            yield query_of(tokens, tints)

    def compare(self, query: Query) -> Comparison:
        return (self._full if query.stage == BOTH_ENCODERS else self._quick).compare(query.embedding, query.surface)

    def decide(self, queries: Iterable[Query]) -> Ranking:
        """Stop at the first stage after which a closer look would seldom change the answer.

        A word with counter-examples always gets both encoders.
        """
        found, fitted = Ranking(), thresholds("naming")
        for query in queries if self._full else ():
            compared, stage = self.compare(query), fitted["stages"][query.stage]
            found = ranking(compared, stage, fitted)
            may_be_found = query.stage < ALL_GLANCES and found.fits is not None and found.fits.max() > stage["unknown"]
            unknown = found.scores.sum() < stage["unknown"] and not may_be_found
            settled = unknown or found.confidence > stage["sure"]
            if settled and (query.stage == BOTH_ENCODERS or np.isinf(compared.clearance[0])):
                break
        return found


def query_of(tokens: Tokens, tints: Array) -> Query:
    embed = embedding.full_embedding if tokens.stage == BOTH_ENCODERS else embedding.quick_embedding
    weights = load_weights(METRIC)
    own = patches.descriptors(tokens.patches, tokens.pixels, weights)
    return Query(tokens.stage, embed(tokens, weights), Surface(tints, own))


def features_of(tokens: Tokens, context: Array, tints: Array) -> Features:
    weights = load_weights(METRIC)
    parts = embedding.quick_embedding(tokens, weights), embedding.full_embedding(tokens, weights)
    own = patches.sampled(patches.descriptors(tokens.patches, tokens.pixels, weights))
    return np.concatenate([*parts, embedding.context_embedding(context, weights), tints, own.ravel()], dtype=np.float16)


def _unpacked(features: Features) -> tuple[Array, Array, Array, Surface]:
    quick, full, context, tints, own = np.split(features, PARTS)
    return quick, full, context, Surface(tints.copy(), patches.packed(own))  # a view would keep all the features
