"""Whether an engine's or matcher's confidence can be read as the chance of being right.

One that cannot say "I don't know" shares all its confidence among its words, whatever it is given. Each is tried on
nonsense, and not asked, so that this holds for plug-ins too.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...learner.errors import Refused
from ...learner.fingerprint import probe_sighting, probe_sound
from ...learner.memory import Memory
from ...learner.percepts import Sighting, Sound

GARISH = (255, 0, 255), (0, 255, 0), (255, 255, 0)


def names_any_thing(engine: Memory[Sighting]) -> bool:
    probe = probe_sighting().shrunk(128)
    painted = (np.where(probe.mask[..., None], np.array(colour, np.uint8), probe.picture) for colour in GARISH)
    return _knows_all(engine, (replace(probe, picture=picture) for picture in painted))


def names_any_sound(matcher: Memory[Sound]) -> bool:
    return _knows_all(matcher, [probe_sound()])


def _knows_all[Percept](memory: Memory[Percept], nonsense: Iterable[Percept]) -> bool:
    try:
        return all(ranking.known and ranking.evidence is None for ranking in map(memory.recognise, nonsense))
    except Refused as error:
        if error.code != "not_a_word":
            raise
        return False
