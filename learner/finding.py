"""Whether a thing is the one that a person has asked for by name."""

from .memory import Ranking

LIKELY = 0.04  # lower than for an answer, since a thing that is asked for is usually there


def match_chance(ranking: Ranking, word: int) -> float:
    """The chance that the thing goes by this word, or 0 if it should not be offered."""
    chance = ranking.chance(word)
    return chance if ranking.answer == word or (ranking.evidence is not None and chance >= LIKELY) else 0.0
