"""What passes for a repetition, a reply or "stop" in hands-free mode."""

import numpy as np

from ....learner.matchers.default.sounds import scores
from ....learner.remarks import Remarks
from ...evaluate.splits import grouped
from .corpus import Corpus

FALSELY_REPEATED = 0.003  # of pairs of different words in one voice
NAMES_LOST = 0.03  # to each of the replies and "stop"; such a name has to be taught by command


def fit(corpus: Corpus) -> dict[str, object]:
    remarks = Remarks(corpus.listener)
    commands = [take for take in corpus.spelt if take.group == "commands"]
    names = [take.said for take in corpus.spelt if take.group != "commands"]
    fitted = {"repeated": _repeated(corpus)}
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
