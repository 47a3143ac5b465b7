"""What Whisper writes down for an utterance, and when each token was said."""

import re
from functools import cached_property

import numpy as np
from scipy.special import log_softmax

from ..encoders.whisper_decoder import Decoder, Text
from ..encoders.whisper_tokens import CLOSING, END, FIRST_LANGUAGE, LANGUAGES, NO_TIMES, START, TRANSCRIBE
from .writing import plain, word_count

FRAME_S = 0.02
TOKENS_A_SECOND = 14  # more than anyone says, even in a script that takes a token for each letter
LOOP = 4  # a transcript that never ends, and has no more different tokens than this, is a stutter, and is dropped
SURE = -1.0  # the mean log chance of a token below which Whisper itself takes a transcript for a failure
COMMON = 12  # Whisper lists its languages by how much it heard of each, and takes a short word for too rare a one
COMMON_BONUS = 1.5


def opening(language: str) -> Text:
    return START, FIRST_LANGUAGE + LANGUAGES.index(language), TRANSCRIBE, NO_TIMES


class Transcript:
    """The likeliest token at each step. A place is a number of tokens from the beginning."""

    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        decoder.run([opening("en")])  # a guess that saves a step
        heard = decoder.after((START,))[FIRST_LANGUAGE:][: len(LANGUAGES)]
        chances = log_softmax(heard + COMMON_BONUS * (np.arange(len(LANGUAGES)) < COMMON))
        self.languages = dict(zip(LANGUAGES, chances.tolist(), strict=True))  # the log chance of each
        self.language = LANGUAGES[int(chances.argmax())]
        self.tokens: Text = ()
        while len(self.tokens) < TOKENS_A_SECOND * FRAME_S * decoder.frames + 2:
            chances = decoder.after(self.before(len(self.tokens)))[: END + 1] + decoder.tokens.unsaid
            if (token := int(chances.argmax())) == END:
                break
            self.tokens += (token,)
        else:
            self.tokens = self.tokens if len(set(self.tokens)) > LOOP else ()
        self.written = decoder.tokens.decode(self.tokens).strip()
        self.text = plain(self.written)
        self._lengths = np.array([len(plain(decoder.tokens.decode(self.tokens[:i]))) for i in range(len(self) + 1)])

    def __len__(self) -> int:
        return len(self.tokens)

    def before(self, place: int) -> Text:
        return opening(self.language) + self.tokens[:place]

    def between(self, start: int, end: int) -> str:
        return self.text[self._lengths[start] : self._lengths[end]].strip()

    def spelling(self, start: int = 0, end: int | None = None) -> str:
        """As a name would be typed: in lower case, with its accents and without the punctuation around it."""
        written = " ".join(self.decoder.tokens.decode(self.tokens[start:end]).lower().split())
        return re.sub(rf"[{CLOSING}¿¡]+(?= |$)|^[¿¡]", "", written).strip()

    def words(self, start: int = 0, end: int | None = None) -> float:
        return word_count(self.between(start, len(self) if end is None else end))

    def places(self, first: int, last: int) -> tuple[int, int]:
        """Around the tokens that hold these characters of `text`."""
        return int(np.searchsorted(self._lengths, first, "right")) - 1, int(np.searchsorted(self._lengths, last))

    def log_chance(self, start: int, end: int) -> float:
        return self.decoder.log_chance(self.before(start), self.tokens[start:end])

    @property
    def sure(self) -> bool:
        """A foreign or made-up word is written as whatever is nearest, with little conviction."""
        return self.log_chance(0, len(self)) >= SURE * len(self)

    @cached_property
    def breaks(self) -> list[int]:
        """The places at which a word may begin, and the end."""
        spaced = " " in self.text or word_count(self.text) <= 1
        grows = np.flatnonzero(np.diff(self._lengths)).tolist()
        begins = [i for i in grows if not spaced or not self._lengths[i] or self.text[self._lengths[i]] == " "]
        return [*begins, len(self)]

    @cached_property
    def seconds(self) -> list[float]:
        """When each place comes: the path through the decoder's attention that gathers most, as Whisper finds it."""
        attention = np.array([self.decoder.attention(self.before(i)) for i in range(len(self) + 1)])
        attention /= attention.sum(axis=2, keepdims=True) + 1e-9
        gains = ((attention - attention.mean(axis=0)) / (attention.std(axis=0) + 1e-9)).mean(axis=1)
        along = np.pad(gains.cumsum(axis=1), [(0, 0), (1, 0)])
        best, entries = along[0], []
        for row in along[1:]:
            entries.append(best - row)
            best = np.maximum.accumulate(entries[-1]) + row
        frames = [self.decoder.frames]
        for entry in reversed(entries):
            frames.append(int(entry[: frames[-1] + 1].argmax()))
        return [0.0, *(FRAME_S * frame for frame in frames[:0:-1])]
