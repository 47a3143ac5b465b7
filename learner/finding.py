"""Whether a thing is the one that a person has asked for by name."""

from .memory import Ranking


def match_chance(ranking: Ranking, word: int) -> float:
    """The chance that the thing goes by this word, or 0 if it should not be offered."""
    chance = ranking.chance(word)
    return chance if ranking.answer == word or chance >= 0.1 else 0.0
