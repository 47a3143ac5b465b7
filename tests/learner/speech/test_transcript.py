import itertools

import numpy as np
import pytest

from showtell.learner.encoders import whisper_decoder
from showtell.learner.encoders.whisper_tokens import NO_TIMES
from showtell.learner.speech.transcript import Transcript, opening


class Endless:
    """Says its text again and again. Which recordings make Whisper do so differs between processors."""

    frames = 50

    def __init__(self, models, text):
        self.tokens = whisper_decoder.tokens(models)
        self._said = list(itertools.islice(itertools.cycle(self.tokens.encode(text)), 100))

    def run(self, texts):
        pass

    def after(self, text):
        return np.where(np.arange(NO_TIMES) == self._said[max(0, len(text) - len(opening("en")))], 0.0, -20)


@pytest.mark.parametrize(("text", "kept"), [(" ah", False), (" ta ti", False), (" bring me the red cup please", True)])
def test_a_stutter_is_dropped_and_a_sentence_that_runs_on_is_kept(models, text, kept):
    written = Transcript(Endless(models, text)).text
    assert written.startswith(text.strip()) if kept else written == ""
