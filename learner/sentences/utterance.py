"""Something that was said, and all that has been worked out about it so far."""

import numpy as np

from ..errors import Refused
from ..matchers.default.cascade import Encoded
from ..matchers.default.spotting import Stretch, speech_of
from ..percepts import RATE, Sound
from ..speech.endpoint import halvings
from ..speech.transcript import FRAME_S
from ..speech.word import LONGEST_NAME_S, isolate_word
from ..weights import thresholds

FADE_S, SILENCE_S = 0.01, 0.12  # where a part is cut from its neighbours
AIR_S = 0.7  # the most that trimming leaves around speech
SHORTEST_SENTENCE_S = 0.45  # of speech
WORD_S = 0.4  # few words of a sentence last longer


class Utterance(Encoded):
    @property
    def seconds(self) -> float:
        return len(self.sound) / RATE

    @property
    def could_be_a_name(self) -> bool:
        return self.seconds <= LONGEST_NAME_S + AIR_S

    @property
    def could_be_a_sentence(self) -> bool:
        return self.speech.end - self.speech.start >= SHORTEST_SENTENCE_S

    @property
    def speech(self) -> Stretch:
        return speech_of(self.fast)

    @property
    def words(self) -> float:
        return self._counted(self.transcript.words(), self.speech.end - self.speech.start)

    def part(self, stretch: Stretch) -> Utterance:
        """As if it had been said alone. Where it reaches an end of the speech, it keeps the air there."""
        speech = self.speech
        start = 0 if stretch.start <= speech.start else round(stretch.start * RATE)
        end = len(self.sound) if stretch.end >= speech.end else max(start + 1, round(stretch.end * RATE))
        part = self.sound[start:end]
        ramp = np.arange(len(part), dtype=np.float32) / (FADE_S * RATE)
        silence = round(SILENCE_S * RATE) * np.array([start > 0, end < len(self.sound)])
        return Utterance(self.models, np.pad(part * np.minimum(ramp, ramp[::-1]).clip(max=1), tuple(silence)))

    def stretch(self, start: int, end: int) -> Stretch:
        """When the transcript's tokens between two places were said. The sound lags the decoder's attention."""
        transcript, speech, lags = self.transcript, self.speech, thresholds("hearing")["lag"]
        first = min(transcript.seconds[start] + lags[0], speech.end - FRAME_S)
        return Stretch(
            first if transcript.words(0, start) else speech.start,
            transcript.seconds[end] + lags[1] if transcript.words(end) else speech.end,
        )

    def places(self, stretch: Stretch) -> tuple[int, int]:
        """In the transcript, around the words that lie mostly within a stretch."""
        transcript, speech, lag = self.transcript, self.speech, np.mean(thresholds("hearing")["lag"])
        ends = np.clip([transcript.seconds[place] + lag for place in transcript.breaks], *speech)
        ends[-1] = speech.end
        first, last = np.searchsorted((ends[1:] + ends[:-1]) / 2, stretch).tolist()
        if first == last:  # it is only part of a word, which is then not around it
            first, last = max(0, first - 1), min(last + 1, len(ends) - 1)
        return transcript.breaks[first], transcript.breaks[last]

    def words_around(self, stretch: Stretch) -> tuple[float, float]:
        """How many words lie mostly before a stretch, and how many after."""
        (start, end), transcript, speech = self.places(stretch), self.transcript, self.speech
        before = self._counted(transcript.words(0, start), stretch.start - speech.start)
        return before, self._counted(transcript.words(end), speech.end - stretch.end)

    def halves(self) -> list[tuple[Utterance, Utterance]]:
        """The ways in which it might be a word said twice."""
        return [(Utterance(self.models, a), Utterance(self.models, b)) for a, b in halvings(self.sound)]

    def is_a_name(self) -> bool:
        """Whether it could be one, by its length and by being speech."""
        return self.could_be_a_name and self.is_speech()

    def is_speech(self) -> bool:
        try:
            self.require_speech()
        except Refused as error:
            if error.code != "not_a_word":
                raise
            return False
        return True

    def _counted(self, written: float, seconds: float) -> float:
        """A transcript that Whisper is unsure of may run words together, or leave them out."""
        return written if self.transcript.sure else max(written, seconds / WORD_S)


type Speech = Sound | Utterance  # a whole recording, or one whose speech has been cut out already


def lone_word(speech: Speech) -> Sound:
    return isolate_word(speech.sound if isinstance(speech, Utterance) else speech)
