"""The log odds that a typed name was said, by logistic regression on the decoder's chances."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extract
from scipy.optimize import minimize
from scipy.special import logsumexp

from ....learner.sentences.spellings import HITS, Hit, Spellings
from ....learner.sentences.utterance import Utterance
from ....learner.speech.writing import plain, script
from .corpus import FAMILIES, FOREIGN, FREE, PATTERNED, Corpus, Take

SIZES = 5, 10, 25, 150, 600  # of the vocabularies
NAMES_OF_THINGS = 8  # how much likelier each is drawn than a word of `fit/`, which are all short
LOOK_ALIKES = 0.5  # the share of vocabularies that hold the two names spelt most like the one that is said
RIDGE = 1e-3
REFUSED = 0.93  # of the names that were not typed, at least: a wrong name is worse than none

Question = tuple[list[list[float]], int]  # each name's terms, and which is right: -1 if none is


def fit(corpus: Corpus) -> dict[str, object]:
    takes = {
        "alone": corpus.spelt + corpus.alone[::2] + corpus.foreign,
        "in a pattern": corpus.sentences(PATTERNED, 3),
        "anywhere": corpus.sentences(FREE, 3),
    }
    return {"spelt": {kind: _regress(kind, list(_questions(corpus, kind, own))) for kind, own in takes.items()}}


def _questions(corpus: Corpus, kind: str, takes: list[Take]) -> Iterator[Question]:
    for take, names, spellings in _vocabularies(corpus, takes):
        best, text = dict[str, Hit](), f" {plain(take.group.format(take.name))} "
        for hit in sorted(_hits(corpus, kind, spellings, take.said), key=lambda hit: hit.rival - hit.log_chance):
            # Anywhere in a sentence, its other words were truly said too.
            if kind != "anywhere" or names[hit.word] == take.name or f" {hit.name} " not in text:
                best.setdefault(names[hit.word], hit)
        if take.name in best or take.name not in names:
            terms = [hit.terms(len(names)) for hit in best.values()]
            yield terms, list(best).index(take.name) if take.name in best else -1


def _vocabularies(corpus: Corpus, takes: list[Take]) -> Iterator[tuple[Take, list[str], Spellings]]:
    """Each take is searched with its name known, and again without, as the search then reaches further."""
    models, rng = corpus.listener.models, np.random.default_rng(0)
    every = sorted({*corpus.names, *(word for words in corpus.files.values() for word in words)})
    # Where no name in another script is said, none may be typed either, or the fit would learn to distrust them all.
    said = {script(take.name) for take in takes}
    every = [name for name in every if script(name) in said]
    earlier = Spellings(models, {0: every})
    shares = np.array([NAMES_OF_THINGS if name in corpus.names else 1 for name in every], float)
    for take in takes:
        others = {every[i] for i in rng.choice(len(every), rng.choice(SIZES), False, shares / shares.sum())}
        others |= set(next((family for family in FAMILIES if take.name in family), ()))
        if take.group in FOREIGN:
            others = set(FOREIGN[take.group].split())
        if rng.random() < LOOK_ALIKES:
            others |= {name for name, *_ in extract(take.name, every, scorer=ratio, limit=3)}
        for names in (sorted(others | {take.name}), sorted(others - {take.name})):
            yield take, names, Spellings(models, {i: [name] for i, name in enumerate(names)}, earlier)
        vars(take.said).pop("transcript", None)  # which is large


def _hits(corpus: Corpus, kind: str, spellings: Spellings, said: Utterance) -> list[Hit]:
    if kind == "anywhere":
        return spellings.within(said.transcript)
    if kind == "alone":
        return spellings.filling(said.transcript, 0, len(said.transcript))
    return spellings.filling(said.transcript, slot.start, slot.end) if (slot := corpus.listener.slot(said)) else []


def _regress(kind: str, questions: list[Question]) -> list[float]:
    terms = np.zeros((len(questions), HITS + 1, max(len(hit) for hits, _ in questions for hit in hits)))
    absent = np.full(terms.shape[:2], -np.inf)
    for row, (hits, _) in enumerate(questions):
        terms[row, : len(hits)], absent[row, : len(hits)] = hits or 0, 0
    absent[:, -1] = 0  # "none of them" has log odds of 0
    right, rows = np.array([answer for _, answer in questions]), np.arange(len(questions))

    def cost(weights: np.ndarray) -> float:
        odds = terms @ weights + absent
        return float((logsumexp(odds, axis=1) - odds[rows, right]).mean() + RIDGE * weights[:-1] @ weights[:-1])

    weights = minimize(cost, np.zeros(terms.shape[2])).x
    weights[-1] -= max(0, np.quantile((terms @ weights + absent)[right < 0, :-1].max(axis=1).clip(-99), REFUSED))
    met = (terms @ weights + absent).argmax(axis=1) == right % terms.shape[1]
    print(f"spelt {kind}: {met[right >= 0].mean():.1%} answered right, {met[right < 0].mean():.1%} of others refused")
    return weights.tolist()
