"""The log odds that a typed name was said, by logistic regression on the decoder's chances."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from ....learner.sentences.spellings import HITS, Hit, Spellings
from ....learner.sentences.utterance import Utterance
from ....learner.sentences.writing import plain
from .corpus import FAMILIES, FREE, PATTERNED, Corpus, Take

SIZES = 5, 25, 150, 700  # of the vocabularies

Question = tuple[list[list[float]], int]  # each name's terms, and which is right: -1 if none is


def fit(corpus: Corpus) -> dict[str, object]:
    takes = {
        "alone": corpus.spelt + corpus.alone[::2],
        "in a pattern": corpus.sentences(PATTERNED, 2),
        "anywhere": corpus.sentences(FREE, 3),
    }
    return {"spelt": {kind: _regress(kind, _questions(corpus, kind, own)) for kind, own in takes.items()}}


def _questions(corpus: Corpus, kind: str, takes: list[Take]) -> list[Question]:
    """Each take is asked with its name known and with it unknown."""
    models, rng = corpus.listener.models, np.random.default_rng(0)
    names = sorted({*corpus.names, *(word for words in corpus.files.values() for word in words)})
    every, questions = Spellings(models, {i: [name] for i, name in enumerate(names)}), []
    for take in takes:
        kin = next((family for family in FAMILIES if take.name in family), [take.name])
        own, text = {names.index(name) for name in kin}, f" {plain(take.group.format(take.name))} "
        known = own | set(rng.permutation(len(names))[: rng.choice(SIZES)].tolist())
        spellings, best = Spellings(models, {i: [names[i]] for i in known}, every), dict[int, Hit]()
        for hit in sorted(_hits(corpus, kind, spellings, take.said), key=lambda hit: hit.rival - hit.log_chance):
            # Anywhere in a sentence, its other words were truly said too.
            if kind != "anywhere" or names[hit.word] == take.name or f" {hit.name} " not in text:
                best.setdefault(hit.word, hit)
        if right := best.pop(names.index(take.name), None):
            wrong = [hit.terms(len(known)) for hit in best.values()]
            questions += [([right.terms(len(known)), *wrong], 0), (wrong, -1)]
        vars(take.said).pop("transcript", None)  # which is large
    return questions


def _hits(corpus: Corpus, kind: str, spellings: Spellings, said: Utterance) -> list[Hit]:
    if kind == "anywhere":
        return spellings.within(said.transcript)
    if kind == "alone":
        return spellings.filling(said.transcript, 0, len(said.transcript))
    return spellings.filling(said.transcript, slot.start, slot.end) if (slot := corpus.listener.slot(said)) else []


def _regress(kind: str, questions: list[Question]) -> list[float]:
    terms = np.zeros((len(questions), HITS + 1, len(questions[0][0][0])))
    absent = np.full(terms.shape[:2], -np.inf)
    for row, (hits, _) in enumerate(questions):
        terms[row, : len(hits)], absent[row, : len(hits)] = hits or 0, 0
    absent[:, -1] = 0  # "none of them" has log odds of 0
    right, rows = np.array([answer for _, answer in questions]), np.arange(len(questions))

    def cost(weights: np.ndarray) -> float:
        odds = terms @ weights + absent
        return float((logsumexp(odds, axis=1) - odds[rows, right]).mean() + 1e-5 * weights @ weights)

    weights = minimize(cost, np.zeros(terms.shape[2])).x
    met = (terms @ weights + absent).argmax(axis=1) == right % terms.shape[1]
    print(f"spelt {kind}: {met[right == 0].mean():.1%} answered right, {met[right < 0].mean():.1%} of others refused")
    return weights.tolist()
