"""What passes for a repetition, a reply or "stop" in hands-free mode; and where two sentences part."""

import numpy as np

from ....learner.matchers.default import odds
from ....learner.matchers.default.sounds import scores
from ....learner.matchers.default.spotting import differing
from ....learner.remarks import Remarks
from ...evaluate.splits import grouped
from .corpus import FREE, Corpus
from .search import climb

FALSELY_REPEATED = 0.003  # of pairs of different words in one voice
NAMES_LOST = 0.03  # to each of the replies and "stop"; such a name has to be taught by command
SENTENCES = 30


def fit(corpus: Corpus) -> dict[str, object]:
    remarks = Remarks(corpus.listener)
    commands = [take for take in corpus.spelt if take.group == "commands"]
    names = [take.said for take in corpus.spelt if take.group != "commands"]
    fitted = {"repeated": _repeated(corpus), "shared": _shared(corpus)}
    for key, like, words in (("reply", remarks.like_reply, ("yes", "no")), ("stop", remarks.like_stop, ("stop",))):
        fitted[key] = float(np.quantile([like(said) for said in names], 1 - NAMES_LOST))
        caught = np.mean([like(take.said) > fitted[key] for take in commands if take.name in words])
        print(f"{key}: {caught:.0%} caught")
    return dict(fitted)


def _repeated(corpus: Corpus) -> float:
    found: list[float] = []
    for takes in grouped(corpus.held_out, lambda take: f"{take.group} {take.speaker}").values():
        for place, take in enumerate(takes):
            if others := [other.said.fast for other in takes[:place][-12:] if other.name != take.name]:
                found += scores(take.said.fast, others).tolist()
    return float(np.quantile(found, 1 - FALSELY_REPEATED))


def _shared(corpus: Corpus) -> float:
    """What is left of a sentence, beside another of its pattern, should sound like the name alone."""
    patterns = grouped(corpus.sentences(FREE, 3), lambda take: take.group).values()
    pairs = [pair for takes in patterns for pair in list(zip(takes, takes[7:], strict=False))[::6]][:SENTENCES]

    def merit(alike: float) -> float:
        found = []
        for one, other in pairs:
            name = one.said.part(differing(one.said.fast, other.said.fast, alike)[0])
            found.append(odds.alike(name.fast, [take.said.fast for take in corpus.alone if take.name == one.name]))
        return float(np.clip(found, -3, None).mean())

    return climb([np.arange(0.25, 0.66, 0.05)], merit)[0]
