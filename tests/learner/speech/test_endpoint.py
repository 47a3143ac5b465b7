import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showtell.learner.errors import Refused
from showtell.learner.percepts import RATE
from showtell.learner.speech.endpoint import Endpointer, NearVoice, halvings
from showtell.learner.speech.word import isolate_word
from support.voices import click, joined, over_hiss, said, seconds


def listen(stream, chunk=800, **options):
    """Each utterance, with the time at which it was given."""
    endpointer = Endpointer(**options)
    fed = ((start + chunk, endpointer.feed(stream[start : start + chunk])) for start in range(0, len(stream), chunk))
    return [(end / RATE, utterance) for end, utterance in fed if utterance is not None]


def near_voice(stream):
    """The first utterance, and when it was given."""
    near, stream = NearVoice(), over_hiss(stream, 3e-4)
    fed = ((start, near.feed(stream[start : start + 1600])) for start in range(0, len(stream), 1600))
    return next((sound, start / RATE) for start, sound in fed if sound is not None)


@pytest.mark.parametrize("hiss", [0, 0.001, 0.02])
@pytest.mark.parametrize("wait", [0, 0.3, 6])
def test_listening_stops_three_quarters_of_a_second_after_the_word(wait, hiss):
    word = said("banana")
    [(when, utterance)] = listen(over_hiss(joined(wait, word, 3), hiss))
    assert when - wait - seconds(word) == pytest.approx(0.75, abs=0.17)
    assert seconds(isolate_word(utterance)) >= seconds(word)


@settings(max_examples=10)
@given(st.integers(37, 20_000))
def test_the_size_of_the_chunks_changes_nothing(chunk):
    stream = over_hiss(joined(1, said("banana"), 1.2, said("hammer"), 3))
    expected = [utterance.tolist() for _, utterance in listen(stream)]
    assert len(expected) == 2
    assert [utterance.tolist() for _, utterance in listen(stream, chunk)] == expected


def test_two_words_in_one_chunk_are_both_given():
    endpointer = Endpointer()
    given = [endpointer.feed(joined(1, said("banana"), 1.2, said("hammer"), 1))]
    given += [endpointer.feed(joined(0)) for _ in range(2)]
    assert [utterance is not None for utterance in given] == [True, True, False]


def test_speaking_is_true_only_during_the_word():
    endpointer, states = Endpointer(), []
    for part in joined(1), said("banana"), joined(1):
        endpointer.feed(over_hiss(part))
        states.append(endpointer.speaking)
    assert states == [False, True, False]


def test_clicks_and_hiss_are_no_utterances():
    assert listen(over_hiss(joined(1, click(), 1, click(), 2), 0.01)) == []


def test_hiss_after_a_microphones_first_zeros_does_not_hold_up_the_word():
    word = said("banana")
    [(when, _)] = listen(joined(0.4, over_hiss(joined(1, word, 4), 0.01)))
    assert when < 1.4 + seconds(word) + 0.95


def test_a_word_is_heard_over_a_fan_that_was_switched_on():
    stream = joined(over_hiss(joined(3), 0.0005), over_hiss(joined(6, said("banana"), 2), 0.02))
    when, utterance = listen(stream)[-1]
    assert when == pytest.approx(9.75 + seconds(said("banana")), abs=0.2)
    assert seconds(utterance) < 2


def test_the_end_of_long_talk_does_not_pass_for_a_name():
    talk = joined(*[said("banana"), 0.2] * 16)
    [(_, first), (_, second)] = listen(over_hiss(joined(1, talk, 2, said("hammer"), 1)))
    with pytest.raises(Refused, match="too long"):
        isolate_word(first)
    assert seconds(isolate_word(second)) < 1


def test_memory_does_not_grow_while_listening():
    endpointer, stream = Endpointer(), over_hiss(joined(4, said("banana")))
    tracemalloc.start()
    for _ in range(15):
        endpointer.feed(stream)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 3 * stream.nbytes


@pytest.mark.parametrize("pause", [0.12, 0.3, 0.7])
@pytest.mark.parametrize("name", ["cup", "banana", "big red box"])
def test_a_name_said_twice_is_split_between_its_sayings(name, pause):
    word = said(name)
    [(_, utterance)] = listen(over_hiss(joined(1, word, pause, 0.5 * word, 2), 0.001), pause=0.9)
    halves = map(isolate_word, halvings(utterance)[0])
    assert [seconds(half) for half in halves] == [pytest.approx(seconds(word) + 0.25, abs=0.22)] * 2


def test_a_short_word_and_silence_have_no_halves():
    assert halvings(joined(0.5, said("cup")[:4800], 0.5)) == halvings(np.zeros(RATE, np.float32)) == []


def test_talk_that_leads_up_to_a_nearer_voice_is_cut_away():
    talk, word = said("I was just telling my neighbour about the weather last week"), said("banana")
    stream = joined(1.0, talk * (0.2 * np.abs(word).max() / np.abs(talk).max()), 3.0)
    stream[int(2.5 * RATE) :][: len(word)] += word
    assert seconds(word) - 0.1 < seconds(near_voice(stream)[0]) < seconds(word) + 0.7


def test_talk_that_goes_on_after_a_nearer_voice_is_cut_away_and_not_waited_for():
    talk, word = said("I was just telling my neighbour about the weather last week and she agreed"), said("banana")
    stream = joined(2.0, talk * (0.15 * word.std() / talk.std()), 3.0)
    stream[2 * RATE :][: len(word)] += word
    heard, when = near_voice(stream)
    assert seconds(word) - 0.1 < seconds(heard) < seconds(word) + 0.7 and when < 2 + seconds(word) + 2


def test_faint_talk_that_was_under_way_is_not_taken_for_the_name_after_a_lull():
    talk, word = said("about the weather last week")[RATE // 10 :], said("banana")
    heard, _ = near_voice(joined(talk * (0.1 * word.std() / talk.std()), 3.5, word, 2.0))
    assert np.abs(heard).max() > 0.9 * np.abs(word).max()
