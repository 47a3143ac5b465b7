"""When two recordings are one word, when a word is known, and when the fast stage may answer alone."""

from collections.abc import Sequence
from functools import cache
from itertools import batched, product
from typing import NamedTuple

import numpy as np

from ....learner.encoders.whisper_decoder import Decoder
from ....learner.matchers.default import odds
from ....learner.matchers.default.matcher import CLEAR
from ....learner.matchers.default.recordings import Recordings
from ....learner.matchers.default.sounds import DISMISSED, compared
from ....learner.memory import Features
from ....learner.percepts import Array
from ....learner.speech.transcript import Transcript
from ...evaluate.splits import shuffled
from .corpus import FAMILIES, Corpus
from .search import use

SIZES = 2, 8, 30, 120, 700  # of the vocabularies
UNKNOWN = 0.25  # the share of questions that are about a word never taught
FAINT = -2.0  # the least score that sight can make a match of
KIN_MERGED = 0.03  # of names that share a part; most are spoiled, and some beyond telling apart
LOSS = 0.002  # of right answers, that the fast stage may cost


class SpokenQuestion(NamedTuple):
    fast: Array  # the evidence for each word, with the right one first
    both: Array


def fit(corpus: Corpus) -> dict[str, object]:
    use(fitted := {"mismatch": _mismatch(corpus)})
    questions = _questions(corpus)
    use(known := _know(questions))
    rest = {"fast stage": _fast_stage(questions), "wordness": _wordness(corpus), "written alike": _written(corpus)}
    return {**fitted, **known, **rest}


def _mismatch(corpus: Corpus) -> list[float]:
    """What costs one name in two voices least, and still parts names that share a part, in one voice."""
    same, kin = list[tuple[Features, Features]](), list[tuple[Features, Features]]()
    for takes in (corpus.alone, corpus.held_out):
        for take in takes:
            family = next((family for family in FAMILIES if take.name in family), ())
            others = [other for other in takes if other.name > take.name and other.speaker == take.speaker]
            again = [other for other in takes if other.name == take.name and other.speaker > take.speaker]
            same += [(take.said.both, other.said.both) for other in again[:2]]
            kin += [(take.said.both, other.said.both) for other in others if other.name in family]

    @cache
    def columns(share: float) -> list[Array]:
        return [np.hstack([compared(one, [other], share) for one, other in pairs]) for pairs in (same, kin)]

    def cost(numbers: tuple[float, ...]) -> tuple[bool, float]:
        right, wrong = (whole - numbers[2] * (worst - numbers[1]).clip(0) for whole, worst in columns(numbers[0]))
        return bool(np.mean(wrong > FAINT) > KIN_MERGED), float(np.logaddexp(0, -right.clip(DISMISSED)).mean())

    return list(min(product((0.75, 0.85, 0.95), np.arange(0, 2, 0.05), (6, 12, 18)), key=cost))


def _questions(corpus: Corpus) -> list[SpokenQuestion]:
    """Each word is taught by one clean recording, and asked by the other speakers."""
    lessons = {take.name: take for take in corpus.held_out if "spoiled" not in take.group}
    rng, questions = np.random.default_rng(0), []
    for size in SIZES:
        for names in batched(shuffled(lessons, rng), size + 1, strict=False):
            others = [take for name, take in lessons.items() if name not in names]
            recordings = Recordings()
            for number, take in enumerate([*map(lessons.__getitem__, names), *others, *corpus.crowd][: size + 1]):
                recordings.add(number, number, take.said.both)
            for take in corpus.held_out:
                if take.name in names and take.speaker != lessons[take.name].speaker:
                    heard = (recordings.weigh(features)[1] for features in (take.said.fast, take.said.both))
                    questions.append(SpokenQuestion(*(np.roll(each, -names.index(take.name)) for each in heard)))
    return questions


def _know(questions: list[SpokenQuestion]) -> dict[str, object]:
    """The lines with the fewest mistakes, if each question is asked with its word taught and with it untaught."""
    right = np.array([question.both[0] for question in questions])
    second, rival = np.transpose([np.sort(question.both[1:])[-2:] for question in questions])
    sizes, runner_up = np.array([len(q.both) - 1 for q in questions]), np.median([right, rival, second], axis=0)

    def mistakes(know: Sequence[float], crowd: Sequence[float] = (-np.inf, 0, 0)) -> Array:
        taught, untaught = (odds.needed(sizes, each, know, crowd) for each in (runner_up, second))
        wrong = np.where(right > rival, right <= taught, rival > taught)
        return (1 - UNKNOWN) * wrong + UNKNOWN * (rival > untaught)

    lines = product(odds.PLAUSIBLE + np.arange(0, 2, 0.1), np.arange(0, 1, 0.02))
    know = min(lines, key=lambda line: mistakes(line)[sizes <= odds.FEW].mean())
    planes = product(np.arange(-1, 3, 0.2), np.arange(0, 0.7, 0.1), np.arange(0, 0.7, 0.1))
    crowd = min(planes, key=lambda plane: mistakes(know, plane).mean())
    return {"know": know, "crowd": crowd}


def _fast_stage(questions: list[SpokenQuestion]) -> list[float]:
    """The lead and the evidence that settle most questions, and lose hardly a right answer or refusal."""
    fasts, lost, weights = [], [], []
    for question, untaught in product(questions, (0, 1)):
        fast, both = (evidence[untaught:] for evidence in question)
        right = [e.max() <= odds.to_know(e) if untaught else e[0] == e.max() > odds.to_know(e) for e in (both, fast)]
        fasts.append(fast)
        lost.append(int(right[0]) - int(right[1]))
        weights.append((1 - UNKNOWN, UNKNOWN)[untaught])

    def settled(pair: tuple[float, float]) -> float:
        alone = np.array([odds.settled(fast, *pair) for fast in fasts])
        return np.average(alone, weights=weights) * (np.average(alone * lost, weights=weights) <= LOSS)

    return list(max(product(np.arange(0.5, 3, 0.5), np.arange(0, 2, 0.25)), key=settled))


def _written(corpus: Corpus) -> float:
    """How much oftener one word is written down alike than two are, among the pairs that sound leaves in doubt."""
    takes = [take for take in corpus.held_out if "spoiled" not in take.group]
    texts = [Transcript(Decoder(take.said.models, take.said.layers)).text for take in takes]
    recordings, counts = Recordings(), np.ones((2, 2))
    for number, take in enumerate(takes):
        if number:
            earlier, evidence = recordings.weigh(take.said.both)
            for other in earlier[
                (evidence > DISMISSED) & (evidence < odds.to_know(np.full(odds.FEW, odds.UNLIKELY)) + CLEAR)
            ].tolist():
                counts[int(takes[other].name == take.name), int(texts[other] == texts[number])] += 1
        recordings.add(number, number, take.said.both)
    different, same = counts[:, 1] / counts.sum(axis=1)
    return float(np.log(same / different))


def _wordness(corpus: Corpus) -> list[float]:
    """The line lies midway between noises and speech. The fast stage is believed well above any noise."""
    noises, speech = ([said.wordness for said in own] for own in (corpus.noises, [t.said for t in corpus.held_out]))
    least = (np.quantile(np.array(noises)[:, 1], 0.95) + np.quantile(np.array(speech)[:, 1], 0.002)) / 2
    return [max(fast for fast, _ in noises) + 1, least]
