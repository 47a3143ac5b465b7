"""Where to cut a name out of a sentence, so that it sounds most like the name said alone."""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice, pairwise, permutations

import numpy as np

from ....learner.matchers.default import odds
from ....learner.matchers.default.sounds import DISMISSED
from ....learner.matchers.default.spotting import Stretch, spot
from ....learner.sentences.overlap import Alignment, align, differing
from ...bench.speaking import joined, trimmed
from ...evaluate.splits import grouped, shuffled
from ..words.voices import PIPER_VOICES
from .corpus import FOREIGN, FREE, Corpus, Take
from .search import climb, use

SENTENCES = 60
MISTAKEN = 0.03  # of pairs: two names for one, where the things are unlike; and one name for two, where they are alike
ONSET_S = 0.04  # kept before the best cut, as real voices vary more, and a clipped name is worse than a padded one
LAGS = np.arange(-0.04, 0.17, 0.04)
MARGINS = np.arange(0, 0.13, 0.02)

type TwoTakes = tuple[Take, Take]


def fit(corpus: Corpus) -> dict[str, object]:
    patterns = list(grouped(corpus.sentences(FREE, 3), lambda take: take.group).values())
    pairs = [pair for takes in patterns for pair in list(zip(takes, takes[7:], strict=False))[::3]][:SENTENCES]
    pairs += _real_pairs(corpus)
    use(shared := {"shared": _shared(corpus, pairs)})
    pairs += [pair for language in FOREIGN for pair in pairwise(corpus.foreign_sentences(language))]
    pattern = _pattern(
        corpus, pairs, [pair for one, other in pairwise(patterns) for pair in zip(one, other, strict=False)]
    )
    return {**shared, "pattern": pattern, "lag": _lag(corpus), "spot margins": _spot_margins(corpus)}


def _shared(corpus: Corpus, pairs: list[TwoTakes]) -> float:
    """By what it shares with another sentence of its pattern, in the same voice or another."""

    def merit(shared: float) -> float:
        use({"shared": shared})
        return _likeness(corpus, ((one, differing([_align(one, other).one])) for one, other in pairs))

    return climb([np.arange(0.5, 0.81, 0.03)], merit)[0]


def _pattern(corpus: Corpus, pairs: list[TwoTakes], unrelated: list[TwoTakes]) -> list[float]:
    """What parts two sentences of one pattern from those of two patterns; and from one sentence in two voices."""

    def again(take: Take) -> Take:
        voice = next(voice for voice in PIPER_VOICES if voice != take.speaker)
        return take._replace(said=corpus.listener.utterance(corpus.say(take.group.format(take.name), voice)))

    repeated = [(take, again(take)) for take, _ in pairs if take.group in FREE]
    own, others, same = ([_align(*pair) for pair in some] for some in (pairs, unrelated, repeated))
    return [
        _between([each.agreement for each in others], [each.agreement for each in own]),
        float(np.quantile([each.difference for each in own], MISTAKEN)),
        float(np.quantile([each.difference for each in same], 1 - MISTAKEN)),
    ]


def _between(low: list[float], high: list[float]) -> float:
    """The line that the same share of each lies on the wrong side of."""
    return min(low + high, key=lambda line: abs(np.mean(np.greater(low, line)) - np.mean(np.less_equal(high, line))))


def _align(one: Take, other: Take) -> Alignment:
    return align(one.said.fast, other.said.fast)


def _real_pairs(corpus: Corpus) -> Iterator[TwoTakes]:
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
