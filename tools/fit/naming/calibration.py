"""The weights that turn similarities into chances, when to stop looking, and when to answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit, softmax

from ....learner.engines.default.chances import TERMS, crowding, hope, ranking, terms
from ....learner.engines.default.embedding import BOTH_ENCODERS
from ....learner.engines.default.gallery import SHORTLIST, Comparison
from ....learner.percepts import Array
from ...evaluate.splits import grouped
from .episodes import Question

MOST_WRONG = 0.07  # of the questions about taught things, in each use
LEAST_REFUSED = 0.9  # of the things that were not taught, where names are for kinds
MOST_SPOILED = 0.003  # of the questions in each use, by stopping early at one stage, in either way
# Which terms count for which word it is, and for whether it is any; and the sign that each weight must have.
LIKENESS = dict.fromkeys(("similarity", "very object", "patches", "same colours", "concepts"), 1)
WHICH = LIKENESS | {"few objects": 0, "variety": 0, "colour": -1, "look-alike's colour": -1}
WHETHER = LIKENESS | {
    "few objects": 1,
    "variety": 1,
    "rival": -1,
    "shared": -1,
    "words": 0,
    "1": 0,
}


def calibrate(questions: Sequence[Question]) -> dict[str, Any]:
    models = [
        _regression([(q.truth, compared) for q in questions if (compared := dict(q.compared).get(stage))])
        for stage in range(BOTH_ENCODERS + 1)
    ]
    fitted: dict[str, Any] = {"terms": TERMS, "stages": models, "witness": _witness(questions), "answer": 0, "boost": 0}
    last = [ranking(q.compared[-1][1], models[-1], fitted) for q in questions]
    confidence = np.array([each.confidence for each in last])
    right = np.array([each.first == q.truth for each, q in zip(last, questions, strict=True)])
    taught, uses = np.array([q.truth is not None for q in questions]), np.array([q.use for q in questions])
    bars = [np.quantile((confidence * ~right)[taught & (uses == use)], 1 - MOST_WRONG) for use in set(uses)]
    fitted["answer"] = max(0.5, *bars, np.quantile(confidence[~taught & (uses == "kinds")], LEAST_REFUSED))
    many = np.array([crowding(q.compared[-1][1]) for q in questions])
    fitted["boost"] = _boost(logit(confidence.clip(1e-6, 1 - 1e-6)), many, right)
    outcomes = dict(zip(map(id, questions), zip(last, right, strict=True), strict=True))
    for stage, model in enumerate(models):
        sure, unknown = [0.9], [0.5 if stage == BOTH_ENCODERS else 0.25]
        for own in grouped(questions, lambda q: q.use).values():
            spoilers, missed = [0.0] * len(own), [1.0] * len(own)
            for place, q in enumerate(own):
                if early := next((compared for at, compared in q.compared[:-1] if at == stage), None):
                    found, (final, is_right) = ranking(early, model, fitted), outcomes[id(q)]
                    answered = final.confidence > fitted["answer"]
                    if found.first != q.truth and not (answered and final.first == found.first):
                        spoilers[place] = found.confidence
                    if is_right and answered:
                        missed[place] = hope(found, stage)
            sure.append(np.quantile(spoilers, 1 - MOST_SPOILED))
            unknown.append(np.quantile(missed, MOST_SPOILED))
        model["sure"], model["unknown"] = max(sure), min(unknown)
    return fitted


def _boost(odds: Array, many: Array, right: Array) -> float:
    """By maximum likelihood. Whether to answer is decided without it."""
    signs = np.where(right, -1, 1)
    return float(minimize(lambda boost: np.logaddexp(0, signs * (odds + boost * many)).sum(), [0]).x[0])


def _regression(cases: Sequence[tuple[int | None, Comparison]]) -> dict[str, Any]:
    """By maximum likelihood."""
    given, (real, true) = np.zeros((len(cases), SHORTLIST, len(TERMS))), np.zeros((2, len(cases), SHORTLIST), bool)
    for row, (truth, compared) in enumerate(cases):
        count = len(compared.shortlist)
        given[row, :count], real[row, :count] = terms(compared), True
        true[row, :count] = compared.words[compared.shortlist] == truth
    scale = np.where(np.ptp(given[real], axis=0), given[real].std(axis=0), 1)
    given /= scale
    known = true.any(axis=1, keepdims=True)

    def loss(weights: Array) -> tuple[float, Array]:
        which, whether = np.split(weights, 2)
        share, chance = softmax(np.where(real, given @ which, -np.inf), axis=1), expit(given @ whether)
        parts = share * np.where(known, true * chance, 1 - chance)
        likelihood = parts.sum(axis=1, keepdims=True) + 1e-12
        blame = parts / likelihood
        slopes = [np.tensordot(each, given, 2) for each in (share - blame, blame * (chance - known))]
        return weights @ weights / 2 - np.log(likelihood).sum(), np.concatenate(slopes) + weights

    limits = {1: (0, None), -1: (None, 0), 0: (None, None), None: (0, 0)}
    bounds = [limits[signs.get(term)] for signs in (WHICH, WHETHER) for term in TERMS]
    which, whether = minimize(loss, np.zeros(2 * len(TERMS)), jac=True, bounds=bounds).x.reshape(2, -1) / scale
    return {"which": which.tolist(), "whether": whether.tolist()}


def _witness(questions: Sequence[Question]) -> list[float]:
    """The slope and intercept of the log odds, from a similarity, for the true word against an unrelated one."""
    true, false = [], []
    for question in questions:
        compared = question.compared[-1][1]
        if question.use == "kinds" and question.truth is not None and len(compared.words) > 1:
            similarity = compared.rough.copy()
            similarity[compared.shortlist] = compared.likeness.similarity
            true.append(similarity[question.truth])
            false += np.delete(similarity, question.truth).tolist()

    def loss(line: Array) -> float:
        return float(
            sum(np.logaddexp(0, sign * np.polyval(line, side)).mean() for sign, side in ((-1, true), (1, false)))
        )

    return minimize(loss, [10, -2]).x.tolist()
