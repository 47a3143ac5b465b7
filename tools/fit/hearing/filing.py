"""When a spoken lesson joins a word, and what sight and transcripts count: by teaching, as the benchmark does."""

from collections.abc import Sequence

import numpy as np

from ....learner.memory import Setup
from ...bench.filing import AWKWARD, VOICES, Lesson, kinds, learners, teach
from ...bench.labelled import thirds
from ...bench.replaying import Replayed
from ...evaluate.material import Pictures
from ...evaluate.splits import grouped, shuffled
from ...folders import PICTURES, by_name
from .corpus import Corpus
from .search import climb, use

SIZES = 6, 6, 6, 40  # of the vocabularies
MERGING = 2  # what a wrong merge costs, besides its lessons being filed wrong
UNLIKE = 0.9  # of the lessons of a name for unlike things, that should be filed right; other voices do worse
SHORTFALL = 1  # what falling short of that costs besides
CHOICES = {
    "join": (np.arange(1, 3.1, 0.25), (0.25, 0.4, 0.55), (0, 0.2, 0.4, 0.6)),
    "sight": ((4, 5, 6),),
    "mixed": (np.arange(0.5, 2.1, 0.25),),
    "written": ((0, 0.5, 1, 1.5, 2), (-4, -3, -2, -1, 0), (-4, -3.5, -3, -2.5, -2)),
}


def fit(corpus: Corpus) -> dict[str, object]:
    setup = Setup(corpus.listener.models)
    runs, learner = _runs(corpus, setup), learners(setup)

    def named(numbers: Sequence[float]) -> dict[str, object]:
        return {"join": numbers[:3], "sight": numbers[3], "mixed": numbers[4], "written": numbers[5:]}

    def merit(*numbers: float) -> float:
        use(named(numbers))
        outcomes, sizes = np.array([teach(learner(), lessons) for lessons in runs]), np.array(list(map(len, runs)))
        unlike = np.average(outcomes[-len(SIZES) :, 0], weights=sizes[-len(SIZES) :])
        return float(np.average(outcomes, 0, sizes) @ (1, -MERGING) - SHORTFALL * max(0, UNLIKE - unlike))

    return named(climb([choices for own in CHOICES.values() for choices in own], merit))


def _runs(corpus: Corpus, setup: Setup) -> list[list[Lesson]]:
    rng, runs = np.random.default_rng(0), []
    tuning = thirds(list(by_name(corpus.data / "objects/everyday150", PICTURES).items()))[0]
    pictures = Pictures({name: paths[:VOICES] for name, paths in tuning}, Replayed(setup), turned=True)
    words = grouped(corpus.held_out, lambda take: take.name).values()
    # Only sight parts the rhyme test's words, which differ in one sound, so they would teach nothing of unlike things.
    distinct = [takes for takes in words if not takes[0].group.startswith("rhymes")]
    shared, unlike = AWKWARD.values()
    # The last runs have no transcripts, as in a language that Whisper cannot spell.
    for choose, spelt in ((kinds, True), (kinds, True), (shared, True), (unlike, True), (unlike, False)):
        for size in SIZES:
            lessons: list[Lesson] = []
            drawn = shuffled(distinct if choose is unlike else words, rng)[: 2 * size]
            chosen = sorted((grouped(takes, lambda take: take.speaker) for takes in drawn), key=len)[-size:]
            for voices, things in zip(chosen, choose(shuffled(pictures.files.values(), rng)), strict=False):
                for takes, thing in zip(shuffled(voices.values(), rng), things, strict=False):
                    take, looks = takes[-1 if rng.random() < 0.25 else 0], pictures.features(thing)
                    sound = take.said.as_lesson if spelt else take.said.both
                    lessons.append((take.name, None if looks is None else looks[0], sound))
                    vars(take.said).pop("transcript", None)  # which is large
            runs.append(shuffled(lessons, rng))
    return runs
