"""Mending the words as lessons arrive: joining two that are one, and moving a lesson that was filed in haste."""

from collections.abc import Iterator

import numpy as np

from ..base import Grouping, Move
from . import odds
from .recordings import Recordings

RECENT = 5  # lessons of a word that are looked at again
NEIGHBOURS = 3
RELUCTANCE = 1.0  # the evidence by which another word must be better, so that no lesson goes to and fro
STRAYS = 0.4  # the share of a word's lessons that may disagree when it is joined to another


def regroup(recordings: Recordings, lesson: int, grouping: Grouping) -> Iterator[Move]:
    summaries = recordings.summaries
    words, evidence = recordings.weigh_lesson(recordings.features[lesson], without=lesson)
    near = [int(words[i]) for i in np.argsort(-evidence)[: NEIGHBOURS + 1] if evidence[i] > odds.least(len(words))]
    for other in near:
        home = summaries.word_of[lesson]
        if other != home and other in summaries.lessons and _are_one(recordings, home, other, grouping):
            # The word that a person has settled stays, or else the larger.
            goes, stays = sorted((home, other), key=lambda word: _standing(summaries.lessons[word], grouping))
            if all(map(grouping.movable, summaries.lessons[goes])):
                yield Move(tuple(summaries.lessons[goes]), stays)
    affected = dict.fromkeys([summaries.word_of[lesson], *near])
    for doubted in [each for word in affected for each in summaries.lessons.get(word, [])[-RECENT:]]:
        if doubted != lesson and grouping.movable(doubted):
            yield from _refile(recordings, doubted, grouping)


def _standing(lessons: list[int], grouping: Grouping) -> tuple[bool, int, int]:
    return not all(map(grouping.movable, lessons)), len(lessons), -lessons[0]


def _are_one(recordings: Recordings, one: int, other: int, grouping: Grouping) -> bool:
    lessons = recordings.summaries.lessons
    pairs = ((one, other), (other, one))
    if any(grouping.rejected(lesson) == rival for word, rival in pairs for lesson in lessons[word]):
        return False
    fewer, more = min(pairs, key=lambda pair: len(lessons[pair[0]]))
    recent = lessons[fewer][-RECENT:]
    table = recordings.table(recent, lessons[more][-RECENT:])
    heard = np.mean([odds.evidence(row) for row in table])
    # Most lessons of both must agree, or one stray lesson would join two words.
    if min(heard, np.quantile([odds.evidence(column) for column in table.T], STRAYS)) < odds.least(len(lessons)):
        return False
    word, first = np.array([more]), grouping.sight(recent[0])
    if table.mean() + odds.spared(word, first)[0] > odds.to_join(len(lessons), table.size):
        return True
    # Which word is nearest is slow to find, and matters only where the sound alone is not plausible.
    nearest = heard > odds.PLAUSIBLE or all(_nearest_other(recordings, lesson) == more for lesson in recent)
    # Several objects say more than one, though not each as much again.
    seen = np.sum([odds.seen(word, sight) for sight in (first, *map(grouping.sight, recent[1:]))]) / len(recent) ** 0.5
    return bool(odds.fused(heard, seen, nearest, len(lessons)) > odds.to_join(len(lessons)) + RELUCTANCE / 2)


def _nearest_other(recordings: Recordings, lesson: int) -> int:
    words, evidence = recordings.weigh_lesson(recordings.features[lesson], without=lesson)
    return int(words[np.where(words == recordings.summaries.word_of[lesson], -np.inf, evidence).argmax()])


def _refile(recordings: Recordings, lesson: int, grouping: Grouping) -> Iterator[Move]:
    """Its own word is given the benefit of sight, which cannot be asked without the lesson in it."""
    summaries = recordings.summaries
    home = summaries.word_of[lesson]
    if len(summaries.lessons[home]) < 2:
        return
    words, evidence = recordings.weigh_lesson(recordings.features[lesson], without=lesson)
    here, needed = float(evidence[words == home][0]), odds.to_join(len(words))
    evidence[(words == home) | (words == grouping.rejected(lesson))] = -np.inf
    if evidence.max() > here:
        evidence = odds.with_sight(evidence, words, grouping.sight(lesson))
        if evidence.max() > max(here + odds.most_sight() / 2 + RELUCTANCE, needed):
            yield Move((lesson,), int(words[evidence.argmax()]))
            return
    if len(summaries.lessons[home]) > 2 and here < odds.PLAUSIBLE - 2 * RELUCTANCE:
        yield Move((lesson,), None)
