"""Where to cut a name out of a sentence, so that it sounds most like the name said alone."""

from collections.abc import Iterable

import numpy as np

from ....learner.matchers.default import odds
from ....learner.matchers.default.sounds import DISMISSED
from ....learner.matchers.default.spotting import Stretch, differing, spot
from ...evaluate.splits import grouped
from .corpus import FREE, Corpus, Take
from .search import climb, use

SENTENCES = 30
ONSET_S = 0.04  # kept before the best cut, as real voices vary more, and a clipped name is worse than a padded one
LAGS = np.arange(-0.04, 0.17, 0.04)
MARGINS = np.arange(0, 0.13, 0.02)


def fit(corpus: Corpus) -> dict[str, object]:
    return {"shared": _shared(corpus), "lag": _lag(corpus), "spot margins": _spot_margins(corpus)}


def _shared(corpus: Corpus) -> float:
    """By what it shares with another sentence of its pattern."""
    patterns = grouped(corpus.sentences(FREE, 3), lambda take: take.group).values()
    pairs = [pair for takes in patterns for pair in list(zip(takes, takes[7:], strict=False))[::6]][:SENTENCES]

    def merit(alike: float) -> float:
        return _likeness(corpus, ((one, differing(one.said.fast, other.said.fast, alike)[0]) for one, other in pairs))

    return climb([np.arange(0.25, 0.66, 0.05)], merit)[0]


def _lag(corpus: Corpus) -> tuple[float, ...]:
    """By the times of the transcript's tokens."""
    takes = [take for take in corpus.sentences(FREE, 1) if take.name.lower() in take.said.transcript.text]

    def stretch(take: Take) -> Stretch:
        first = take.said.transcript.text.index(take.name.lower())
        return take.said.stretch(*take.said.transcript.places(first, first + len(take.name)))

    def merit(*lags: float) -> float:
        use({"lag": lags})
        return _likeness(corpus, ((take, stretch(take)) for take in takes[:SENTENCES]))

    start, end = climb([LAGS, LAGS], merit)
    return start - ONSET_S, end


def _spot_margins(corpus: Corpus) -> tuple[float, ...]:
    """By where the name, as the other voice says it alone, fits best."""
    alone = {(take.name, take.speaker): take.said.fast for take in reversed(corpus.alone)}
    pairs = [
        (take, heard)
        for take in corpus.sentences(FREE, 1)
        for (name, speaker), heard in alone.items()
        if name == take.name and speaker != take.speaker
    ]

    def merit(*margins: float) -> float:
        use({"spot margins": margins})
        return _likeness(corpus, ((take, spot(take.said.fast, [heard])[0][1]) for take, heard in pairs))

    return climb([MARGINS, MARGINS], merit)


def _likeness(corpus: Corpus, cuts: Iterable[tuple[Take, Stretch]]) -> float:
    found = [
        odds.alike(take.said.part(cut).fast, [alone.said.fast for alone in corpus.alone if alone.name == take.name])
        for take, cut in cuts
    ]
    return float(np.clip(found, DISMISSED, None).mean())
