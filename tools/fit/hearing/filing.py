"""When a spoken lesson joins a word, and what its thing's look may count: by teaching, as the benchmark does."""

from collections.abc import Sequence

import numpy as np

from ....learner.learner import Learner
from ....learner.matchers.default import DefaultMatcher
from ....learner.matchers.default.sounds import scores
from ....learner.matchers.default.warp import Array
from ....learner.memory import Features, Setup
from ...bench.filing import AWKWARD, VOICES, Lesson, kinds, teach
from ...bench.labelled import thirds
from ...bench.replaying import Replayed
from ...evaluate.material import Pictures
from ...evaluate.splits import grouped, shuffled
from ...folders import PICTURES, by_name
from .corpus import Corpus
from .search import climb, use

SIZES = 6, 6, 6, 40  # of the vocabularies
MERGING = 2  # what a wrong merge costs, besides its lessons being filed wrong
UNLIKE = 0.85  # of the lessons of a name for unlike things, the least that must be filed right
STEP = 0.25
CHOICES = np.arange(0.5, 3.6, 0.5), np.arange(0.1, 0.8, 0.15), (-2, -1, -0.5, 0), (2, 3, 4.5, 6)


def fit(corpus: Corpus) -> dict[str, object]:
    setup, known = Setup(corpus.listener.models), dict[tuple[int, int], float]()
    runs = _runs(corpus, setup)

    def compare(one: Features, others: Sequence[Features]) -> Array:
        if new := [other for other in others if (id(one), id(other)) not in known]:
            known.update(zip(((id(one), id(other)) for other in new), scores(one, new), strict=True))
        return np.array([known[id(one), id(other)] for other in others])

    def learner() -> Learner:
        made = Learner(setup)
        assert isinstance(made.matcher, DefaultMatcher)
        made.matcher.recordings.compare = compare
        return made

    def outcome(numbers: Sequence[float], chosen: list[list[Lesson]]) -> Array:
        """The shares filed right and merged."""
        use({"join": numbers[:2], "sight": numbers[2:]})
        return np.average([teach(learner(), lessons) for lessons in chosen], 0, list(map(len, chosen)))

    join, growth, against, most = climb(CHOICES, lambda *numbers: outcome(numbers, runs) @ (1, -MERGING))
    # A clear sound outranks sight. Asking for less sound instead would merge more words, and file no more right.
    while against < 0 and outcome((join, growth, against, most), runs[-len(SIZES) :])[0] < UNLIKE:
        against += STEP
    return {"join": (join, growth), "sight": (against, most)}


def _runs(corpus: Corpus, setup: Setup) -> list[list[Lesson]]:
    rng, runs = np.random.default_rng(0), []
    tuning = thirds(list(by_name(corpus.data / "objects/everyday150", PICTURES).items()))[0]
    pictures = Pictures({name: paths[:VOICES] for name, paths in tuning}, Replayed(setup), turned=True)
    words = [grouped(takes, lambda take: take.speaker) for takes in grouped(corpus.held_out, lambda t: t.name).values()]
    for choose in (kinds, kinds, *AWKWARD.values()):
        for size in SIZES:
            lessons: list[Lesson] = []
            chosen = sorted(shuffled(words, rng)[: 2 * size], key=len)[-size:]
            for voices, things in zip(chosen, choose(shuffled(pictures.files.values(), rng)), strict=False):
                for takes, thing in zip(shuffled(voices.values(), rng), things, strict=False):
                    take, looks = takes[-1 if rng.random() < 0.25 else 0], pictures.features(thing)
                    lessons.append((take.name, None if looks is None else looks[0], take.said.both))
            runs.append(shuffled(lessons, rng))
    return runs
