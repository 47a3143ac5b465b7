"""Hearing a name that was only typed: Whisper's decoder says how likely each spelling is at a place in a transcript.

The names make a tree of tokens, of which only the likeliest branches are followed. So many names cost no more than few.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from ..encoders import whisper_decoder
from ..encoders.models import Models
from ..encoders.whisper_decoder import Text
from ..encoders.whisper_tokens import END, Tokenizer
from ..percepts import Array
from ..speech.transcript import Transcript, opening
from ..speech.writing import NOT_LATIN, is_spaced, languages_of, plain, script
from ..weights import thresholds
from .priors import Priors

BEAM = 16  # branches followed at each step
HITS = 10
REACH, HOPELESS = 10.0, -30.0  # in log chance: how far behind the best name a branch may fall, and how low
LEAST_LANGUAGE = -3.0  # a word or two say little about their language
LONGEST = 24  # tokens; no more fit in the time that a name may take


class Hit(NamedTuple):
    """A name that may have been said between two places of a transcript."""

    word: int
    name: str  # plain
    start: int
    end: int
    log_chance: float
    prior: float  # the same, with nothing heard
    ending: float  # the part of the log chance which says that the name goes no further
    rival: float  # the log chance of what the transcript has there
    written: str  # and what that is, plain

    def terms(self, names: int) -> list[float]:
        # "Coffee" alone makes "coffee cup" likely, so what is left of such a name has to count for more.
        partly = not set(self.name.split()).isdisjoint(self.written.split())
        behind = partly * min(0, self.log_chance - self.rival)
        alike = ratio(self.name, self.written) / 100
        # Whisper writes other scripts with less conviction, and a low chance says less than a high one.
        foreign, doubt = script(self.name) != "LATIN", np.sqrt(max(0, -self.log_chance))
        return [self.log_chance, doubt, self.prior, self.ending, self.rival, behind, alike, foreign, np.log(names), 1]

    def odds(self, kind: str, names: int) -> float:
        """The log odds that it was said, against a word that is none of these many names."""
        return float(np.dot(thresholds("hearing")["spelt"][kind], self.terms(names)))


class _Branch(NamedTuple):
    log_chance: float
    start: int
    before: Text
    script: str
    tokens: Text


class _Found(NamedTuple):
    word: int
    name: str  # as typed
    start: int


class Spellings:
    def __init__(self, models: Models, names: Mapping[int, Sequence[str]], earlier: Spellings | None = None) -> None:
        """What `earlier` has worked out for a name is used again."""
        self.words = [word for word, called in names.items() if called]
        self._priors: Priors = earlier._priors if earlier else Priors(models)
        self._forms: dict[str, tuple[str, set[Text]]] = {}
        self._ends: dict[Text, dict[int, str]] = defaultdict(dict)
        following: dict[tuple[str, Text], set[int]] = defaultdict(set)
        for word, name in ((each, name) for each, called in names.items() for name in called):
            known = earlier._forms.get(name) if earlier else None
            own, forms = self._forms[name] = known or (script(name), _forms(whisper_decoder.tokens(models), name))
            for form in forms:
                self._ends[form][word] = name
                for length, token in enumerate(form):
                    following[own, form[:length]].add(token)
        self._following = {key: np.array(sorted(found)) for key, found in following.items()}
        self._scripts = sorted({own for own, form in following if not form})

    def filling(self, transcript: Transcript, start: int, end: int) -> list[Hit]:
        """The names that might be all that was said between two places."""
        ending = transcript.decoder.tokens.closes.copy()
        ending[list(transcript.tokens[end : end + 1])] = True
        if transcript.words(0, start):
            # An article, which the pattern took, may be part of the name.
            roots = list(self._roots(transcript, [place for place in transcript.breaks if place <= start][-2:]))
        else:
            roots = list(self._openings(transcript))
        hits = []
        for (word, name, place), (chance, prior, ended) in self._likeliest(transcript, roots, ending):
            rival = transcript.log_chance(place, end) + (0 if place else transcript.languages[transcript.language])
            hits.append(Hit(word, plain(name), place, end, chance, prior, ended, rival, transcript.between(place, end)))
        return hits

    def within(self, transcript: Transcript) -> list[Hit]:
        """The names that might have been said anywhere."""
        roots, hits = list(self._roots(transcript, transcript.breaks[:-1])), []
        for (word, name, start), (chance, prior, ended) in self._likeliest(
            transcript, roots, transcript.decoder.tokens.parts
        ):
            ends = [place for place in transcript.breaks if place > start]
            end = min(ends, key=lambda end: abs(len(transcript.between(start, end)) - len(plain(name))))
            last = transcript.places(0, len(transcript.between(0, end)))[1]  # before any punctuation
            rival, written = transcript.log_chance(start, last), transcript.between(start, end)
            hits.append(Hit(word, plain(name), start, end, chance, prior, ended, rival, written))
        return hits

    def _likeliest(
        self, transcript: Transcript, roots: list[_Branch], ending: Array
    ) -> list[tuple[_Found, tuple[float, float, float]]]:
        """Each with its log chance, its prior and its ending."""
        found, unended = self._search(transcript, roots, ending)
        best = sorted(found, key=found.__getitem__, reverse=True)[:HITS]
        priors = self._priors.of({each.name: self._forms[each.name][1] for each in best})
        return [(each, (found[each], priors[each.name], found[each] - unended[each])) for each in best]

    def _roots(self, transcript: Transcript, places: Sequence[int]) -> Iterator[_Branch]:
        return (_Branch(0, place, transcript.before(place), own, ()) for place in places for own in self._scripts)

    def _openings(self, transcript: Transcript) -> Iterator[_Branch]:
        """Each script in the likeliest language that is written in it, and Latin in English too."""
        chances = transcript.languages
        for own in self._scripts:
            written = languages_of(own)
            likeliest = max(written or (each for each in chances if each not in NOT_LATIN), key=chances.__getitem__)
            for language in sorted({likeliest} if written else {likeliest, "en"}):
                yield _Branch(max(chances[language], LEAST_LANGUAGE), 0, opening(language), own, ())

    def _search(
        self, transcript: Transcript, branches: list[_Branch], ending: Array
    ) -> tuple[dict[_Found, float], dict[_Found, float]]:
        """The log chance of each over its forms: followed by a token that `ending` marks, and by anything."""
        decoder, found, unended = transcript.decoder, dict[_Found, float](), dict[_Found, float]()
        while branches:
            decoder.run([branch.before + branch.tokens for branch in branches])
            grown = []
            for branch in branches:
                after = decoder.after(branch.before + branch.tokens)
                for word, name in self._ends.get(branch.tokens, {}).items():
                    ended = branch.log_chance + np.log(np.exp(after[: END + 1]) @ ending + 1e-30)
                    key = _Found(word, name, branch.start)
                    found[key] = float(np.logaddexp(found.get(key, -np.inf), ended))
                    unended[key] = float(np.logaddexp(unended.get(key, -np.inf), branch.log_chance))
                if (tokens := self._following.get((branch.script, branch.tokens))) is not None:
                    for token in tokens[np.argsort(-after[tokens])[:BEAM]].tolist():
                        chance = branch.log_chance + float(after[token])
                        grown.append(branch._replace(log_chance=chance, tokens=(*branch.tokens, token)))
            least = max(HOPELESS, max(found.values(), default=HOPELESS) - REACH)
            branches = sorted((branch for branch in grown if branch.log_chance > least), reverse=True)[:BEAM]
        return found, unended


def _forms(tokens: Tokenizer, name: str) -> set[Text]:
    """The ways in which Whisper might write a name. One with no letter or digit cannot be said."""
    name = " ".join(name.replace("_", " ").replace("’", "'").split())
    cased = {name, name.lower(), name[:1].upper() + name[1:], " ".join(word.capitalize() for word in name.split())}
    forms = {tokens.encode(space + each) for each in cased for space in ([" "] if is_spaced(name) else [" ", ""])}
    return {form for form in forms if len(form) <= LONGEST and plain(name)}
