"""Where to cut a name out of a sentence, so that it sounds most like the name said alone."""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice, permutations

import numpy as np

from ....learner.matchers.default import odds
from ....learner.matchers.default.sounds import DISMISSED
from ....learner.matchers.default.spotting import Stretch, differing, spot
from ...bench.speaking import joined, trimmed
from ...evaluate.splits import grouped, shuffled
from .corpus import FREE, Corpus, Take
from .search import climb, use

SENTENCES = 60
ONSET_S = 0.04  # kept before the best cut, as real voices vary more, and a clipped name is worse than a padded one
LAGS = np.arange(-0.04, 0.17, 0.04)
MARGINS = np.arange(0, 0.13, 0.02)


def fit(corpus: Corpus) -> dict[str, object]:
    return {"shared": _shared(corpus), "lag": _lag(corpus), "spot margins": _spot_margins(corpus)}


def _shared(corpus: Corpus) -> float:
    """By what it shares with another sentence of its pattern, in the same voice or another."""
    patterns = grouped(corpus.sentences(FREE, 3), lambda take: take.group).values()
    pairs = [pair for takes in patterns for pair in list(zip(takes, takes[7:], strict=False))[::3]][:SENTENCES]
    pairs += _real_pairs(corpus)

    def merit(alike: float) -> float:
        return _likeness(corpus, ((one, differing(one.said.fast, other.said.fast, alike)[0]) for one, other in pairs))

    return climb([np.arange(0.25, 0.76, 0.05)], merit)[0]


def _real_pairs(corpus: Corpus) -> Iterator[tuple[Take, Take]]:
    """Two people say three words, and then one each. Real voices, in rooms, differ more than synthetic ones."""
    rng, speakers = np.random.default_rng(0), grouped(corpus.held_out, lambda take: f"{take.group} {take.speaker}")
    voices = [{take.name: take for take in takes} for key, takes in speakers.items() if key.startswith("rhymes")]
    pairs = [(one, other) for one, other in permutations(voices, 2) if len(one.keys() & other.keys()) > 4]

    def sentence(takes: list[Take]) -> Take:
        sound = joined(0.2, *(trimmed(take.said.sound) for take in takes), 0.2)
        return takes[-1]._replace(said=corpus.listener.utterance(sound))

    for one, other in islice(cycle(shuffled(pairs, rng)), SENTENCES):
        *shared, first, second = shuffled(sorted(one.keys() & other.keys()), rng)[:5]
        yield (
            sentence([one[word] for word in (*shared, first)]),
            sentence([other[word] for word in (*shared, second)]),
        )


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
    alone = grouped(corpus.alone + corpus.held_out, lambda take: take.name)
    found = [odds.alike(take.said.part(cut).fast, [own.said.fast for own in alone[take.name]]) for take, cut in cuts]
    return float(np.clip(found, DISMISSED, None).mean())
