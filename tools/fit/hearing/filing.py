"""When a spoken lesson joins a word, and what sight and transcripts count: by teaching, as the benchmark does."""

from collections.abc import Sequence

import numpy as np

from ....learner.matchers.default.odds import MOST_FITTED
from ....learner.memory import Setup
from ...bench.filing import AWKWARD, VOICES, Lesson, kinds, learners, teach
from ...bench.labelled import thirds
from ...bench.replaying import Replayed
from ...evaluate.material import Pictures
from ...evaluate.splits import grouped, shuffled
from ...folders import PICTURES, by_name
from .corpus import Corpus
from .search import climb, use

SIZES = 6, 6, 6, MOST_FITTED  # of the vocabularies
MOST_MERGED = 0.035  # of new words. Many of these words rhyme, so fewer of a person's will merge
CHOICES = {
    "join": (np.arange(2, 3.1, 0.25), (0.1, 0.2, 0.4), (0, 0.1, 0.3)),
    "sight": ((3, 4, 5), (0, 1, 2)),
    "written": ((0, 0.5, 1, 1.5, 2), (-4, -3, -2), (-4, -3.5, -3)),
}


def fit(corpus: Corpus) -> dict[str, object]:
    setup = Setup(corpus.listener.models)
    runs, learner = _runs(corpus, setup), learners(setup)

    def named(numbers: Sequence[float]) -> dict[str, object]:
        return {"join": numbers[:3], "sight": numbers[3:5], "written": numbers[5:]}

    def merit(*numbers: float) -> float:
        use(named(numbers))
        right, merged = np.average([teach(learner(), lessons) for lessons in runs], 0, list(map(len, runs)))
        return float(right - (merged if merged > MOST_MERGED else 0))

    return named(climb([choices for own in CHOICES.values() for choices in own], merit))


def _runs(corpus: Corpus, setup: Setup) -> list[list[Lesson]]:
    rng, runs = np.random.default_rng(0), []
    tuning = thirds(list(by_name(corpus.data / "objects/everyday150", PICTURES).items()))[0]
    pictures = Pictures({name: paths[:VOICES] for name, paths in tuning}, Replayed(setup), turned=True)
    words = [grouped(takes, lambda take: take.speaker) for takes in grouped(corpus.held_out, lambda t: t.name).values()]
    shared, unlike = AWKWARD.values()
    # The last runs have no transcripts, as in a language that Whisper cannot spell.
    for choose, spelt in ((kinds, True), (kinds, True), (shared, True), (unlike, True), (unlike, False)):
        for size in SIZES:
            lessons: list[Lesson] = []
            chosen = sorted(shuffled(words, rng)[: 2 * size], key=len)[-size:]
            for voices, things in zip(chosen, choose(shuffled(pictures.files.values(), rng)), strict=False):
                for takes, thing in zip(shuffled(voices.values(), rng), things, strict=False):
                    take, looks = takes[-1 if rng.random() < 0.25 else 0], pictures.features(thing)
                    sound = take.said.as_lesson if spelt else take.said.both
                    lessons.append((take.name, None if looks is None else looks[0], sound))
                    vars(take.said).pop("transcript", None)  # which is large
            runs.append(shuffled(lessons, rng))
    return runs
