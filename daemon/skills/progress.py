"""What has been learned: how well each word is known, what to teach next, and the lessons behind an answer."""

from typing import Literal

from pydantic import BaseModel

from ...learner.memory import Features
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from ..perception.tracker import Tracker
from ..runtime import replies
from ..runtime.caller import Caller
from .review import Findings, Record, Reviewer

WELL_KNOWN = 0.8
MOST_ADVICE = 5
MOST_RIVALS = 3
WORDS_BEHIND, LESSONS_BEHIND = 3, 4


class Confusion(BaseModel):
    word: int
    times: int


class WordReview(BaseModel):
    word: int
    lessons: int
    recordings: int
    tried: int  # lessons that were held out
    score: float | None  # the share of those named right; null if none was tried
    missed: list[int]
    confused_with: list[Confusion]


class Advice(BaseModel):
    word: int
    reason: Literal["confused", "missed", "one_lesson"]
    other: int | None  # the word that it is confused with


class CurvePoint(BaseModel):
    lessons_per_word: int
    tried: int
    score: float


class Review(BaseModel):
    revision: int  # as in the status; a lower one means that lessons changed meanwhile
    complete: bool  # false if the time ran out, so that the scores rest on a part of the lessons
    score: float | None  # over all the lessons that were held out
    words: list[WordReview]
    teach_next: list[Advice]
    curve: list[CurvePoint]


class Support(replies.Candidate):
    lessons: list[int]  # the most like the object first


class Reasons(BaseModel):
    candidates: list[Support]


class Progress:
    def __init__(self, jobs: Jobs, tracker: Tracker, reviewer: Reviewer) -> None:
        self._jobs, self._tracker, self._reviewer = jobs, tracker, reviewer

    def review(self, caller: Caller) -> Review:
        findings = self._reviewer.findings(caller)
        counts = self._jobs.run(_counts)
        words = [_word(word, findings, counts) for word in counts]
        tried = sum(word.tried for word in words)
        return Review(
            revision=findings.revision,
            complete=findings.complete,
            score=_score(tried, sum(len(word.missed) for word in words)),
            words=words,
            teach_next=_advice(words),
            curve=[
                CurvePoint(lessons_per_word=depth, tried=of, score=right / of) for depth, of, right in findings.curve
            ],
        )

    def reasons(self, object: int, caller: Caller) -> Reasons:
        def look(vocabulary: Vocabulary) -> tuple[list[replies.Candidate], Features]:
            seen = self._tracker.recall(object)
            candidates = vocabulary.verdict(self._tracker.ranking(vocabulary, seen)).candidates[:WORDS_BEHIND]
            return candidates, vocabulary.learner.describe(seen.sighting).look

        candidates, features = self._jobs.run(look)
        nearest = self._reviewer.nearest(features, [candidate.word.id for candidate in candidates], caller)
        supports = [Support(**vars(c), lessons=nearest.get(c.word.id, [])[:LESSONS_BEHIND]) for c in candidates]
        return Reasons(candidates=supports)


def _counts(vocabulary: Vocabulary) -> dict[int, tuple[int, int]]:
    """Each word's lessons and recordings."""
    lexicon, described = vocabulary.learner.lexicon, vocabulary.learner.described
    recorded = {word: [described[i].sound is not None for i in lexicon.lessons(word)] for word in lexicon}
    return {word: (len(flags), sum(flags)) for word, flags in recorded.items()}


def _word(word: int, findings: Findings, counts: dict[int, tuple[int, int]]) -> WordReview:
    record = findings.records.get(word, Record())
    rivals = [Confusion(word=rival, times=times) for rival, times in record.rivals.most_common() if rival in counts]
    return WordReview(
        word=word,
        lessons=counts[word][0],
        recordings=counts[word][1],
        tried=record.tried,
        score=_score(record.tried, len(record.missed)),
        missed=record.missed,
        confused_with=rivals[:MOST_RIVALS],
    )


def _score(tried: int, missed: int) -> float | None:
    return (tried - missed) / tried if tried else None


def _advice(words: list[WordReview]) -> list[Advice]:
    """The weakest first, by Laplace's rule of succession, which puts an untried word at one half."""
    weak = [word for word in words if word.lessons == 1 or (word.score is not None and word.score < WELL_KNOWN)]
    weak.sort(key=lambda word: (word.tried - len(word.missed) + 1) / (word.tried + 2))
    advice = []
    for word in weak[:MOST_ADVICE]:
        other = word.confused_with[0].word if word.confused_with else None
        reason = "one_lesson" if word.lessons == 1 else "missed" if other is None else "confused"
        advice.append(Advice(word=word.word, reason=reason, other=other))
    return advice
