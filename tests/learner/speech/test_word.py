import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showtell.learner.errors import Refused
from showtell.learner.percepts import RATE
from showtell.learner.speech.word import HIDDEN, isolate_word
from support.voices import click, joined, over_hiss, said, seconds

SENTENCE = "I was just telling my neighbour about the weather that we had all of last week up in the hills"


def refusal(sound):
    with pytest.raises(Refused) as caught:
        isolate_word(sound)
    return caught.value.code


def holds_just(found, word):
    return seconds(word) < seconds(found) < seconds(word) + 0.45 + 2 * HIDDEN / 100


@settings(max_examples=40)
@given(st.floats(0.2, 4), st.floats(0.2, 4), st.floats(0.002, 1), st.sampled_from([0, 0.001, 0.01]), st.integers(0, 3))
def test_the_word_is_cut_out_at_any_loudness_and_cutting_again_changes_little(before, after, gain, hiss, speaker):
    word = said("banana", speaker)
    found = isolate_word(gain * over_hiss(joined(before, word, after), hiss))
    assert holds_just(found, word)
    assert seconds(isolate_word(found)) > seconds(found) - 0.08


def test_clicks_louder_than_the_word_are_left_out():
    word = 0.1 * said("banana")
    assert holds_just(isolate_word(over_hiss(joined(0.3, click(), 0.4, word, 0.4, click(), 1), 0.0003)), word)


def test_hum_and_an_offset_do_not_hide_the_word():
    sound = joined(1, 0.1 * said("banana"), 1)
    sound += 0.3 + 0.2 * np.sin(2 * np.pi * 50 * np.arange(len(sound)) / RATE)
    assert seconds(isolate_word(sound)) == pytest.approx(seconds(said("banana")) + 0.25, abs=0.25)


def test_a_name_of_three_words_is_kept_whole():
    name = joined(said("big"), 0.25, said("yellow"), 0.25, said("box"))
    assert holds_just(isolate_word(over_hiss(joined(1, name, 1))), name)


@pytest.mark.parametrize("word", ["moon", "eye", "banana"])
def test_a_word_with_no_air_around_it_is_kept_whole(word):
    assert seconds(isolate_word(said(word))) == pytest.approx(seconds(said(word)), abs=0.02)


@pytest.mark.parametrize("length", [0, 1, 400, RATE])
def test_silence_is_refused(length):
    assert refusal(np.zeros(length, np.float32)) == "silence"


def test_steady_noise_and_a_click_are_no_words():
    assert refusal(over_hiss(joined(2), 0.1)) == "not_a_word"
    assert refusal(joined(1, click(), 1)) == "not_a_word"


def test_a_sentence_is_too_long():
    assert refusal(joined(0.5, said(SENTENCE), 0.5)) == "too_long"


def test_talk_in_short_phrases_is_too_long():
    phrases = "so anyway", "as I was saying", "we went home", "and had dinner", "quite late"
    assert refusal(joined(*(part for phrase in phrases for part in (said(phrase), 0.7)))) == "too_long"
