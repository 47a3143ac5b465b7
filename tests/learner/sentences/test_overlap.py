import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from showtell.learner.matchers.default.sounds import FRAME_S
from showtell.learner.sentences.overlap import SHORTEST_NAME, Alignment, Overlap, differing


def dipping(before, name, after, level=0.9):
    return Overlap(5, level * np.r_[np.ones(before), np.full(name, 0.3), np.ones(after)])


@given(st.integers(0, 40), st.integers(SHORTEST_NAME, 25), st.integers(0, 40), st.floats(0.6, 1))
def test_the_name_is_where_sentences_differ_wherever_it_lies_and_however_unlike_the_voices(before, name, after, level):
    before, after = (before + 10, after) if before % 2 else (before, after + 10)
    overlap = dipping(before, name, after, level)
    assert Alignment(overlap, overlap).is_pattern(alike=True)
    assert np.allclose(differing([overlap]), FRAME_S * np.array([5 + before, 5 + before + name]))


def test_a_name_that_begins_like_one_other_is_still_whole():
    assert differing([dipping(20, 20, 0), dipping(30, 10, 0), dipping(20, 20, 0)]) == differing([dipping(20, 20, 0)])


def test_one_sentence_twice_and_two_unrelated_ones_show_no_pattern():
    for overlap in (dipping(40, 0, 0), dipping(20, 15, 10, level=0.35)):
        assert not Alignment(overlap, overlap).is_pattern(alike=False)
