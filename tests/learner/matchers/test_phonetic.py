"""The spoken-words paper's measures and its Algorithm 1, on words spelt out by hand."""

from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from showtell.learner.learner import Described, Learner
from showtell.learner.matchers.levenshtein import LevenshteinMatcher
from showtell.learner.matchers.phoneme_dtw import PhonemeDtwMatcher, dtw
from showtell.learner.matchers.phonetic import as_features
from showtell.learner.memory import Setup
from showtell.learner.speech.phonemes import Phoneme

frames = st.lists(st.integers(-9, 9), min_size=1, max_size=5)


def word(spelling):
    """Each letter is a phoneme of one frame, whose first MFCC is its place in the alphabet."""
    return as_features([Phoneme(letter, np.eye(1, 13) * (ord(letter) - 96)) for letter in spelling])


@given(frames, st.lists(frames, min_size=1, max_size=3))
def test_dtw_agrees_with_the_recursion(own, others):
    def expected(other):
        @cache
        def total(i, j):
            if min(i, j) < 0:
                return 0 if i == j else np.inf
            return abs(own[i] - other[j]) + min(total(i - 1, j), total(i, j - 1), total(i - 1, j - 1))

        return total(len(own) - 1, len(other) - 1) / (len(own) + len(other))

    starts = np.cumsum([0, *map(len, others[:-1])])
    found = dtw(np.array(own, float)[:, None], np.concatenate(others)[:, None], starts)
    assert found == approx([expected(other) for other in others], abs=1e-6)


def test_eq_1_and_2_take_the_cheapest_neighbour_of_each_phoneme_and_the_cheaper_direction():
    # From "aek": a-b 1, e-d 1, k-m 2. From "bdm": the same. From "aaz": 1, 1, 13; back from "bdm": 1, 3, 12.
    costs = PhonemeDtwMatcher(Setup()).costs(word("bdm"), [word("aek"), word("aaz"), word("bdm")])
    assert costs == approx([4 / 2, 15 / 2, 0])


def test_levenshtein_counts_edits():
    assert LevenshteinMatcher(Setup()).costs(word("kitten"), [word("sitting"), word("kitten")]).tolist() == [3, 0]


def test_algorithm_1_starts_a_word_at_its_second_utterance_and_takes_the_objects_along():
    learner = Learner(Setup(), "support.plain:ByColour", "levenshtein")
    red, blue = np.array([0, 0, 200]), np.array([200, 0, 0])
    for look, spelling in ((red, "kap"), (red, "kup"), (blue, "stole")):
        learner.teach(Described(look, word(spelling)))
    assert [learner.lexicon.lessons(each) for each in learner.lexicon] == [[1, 2, 3]]
    assert learner.teach(Described(blue, word("stale"))).new_word
    assert [learner.lexicon.lessons(each) for each in learner.lexicon] == [[1, 2], [3, 4]]
    assert [learner.engine.rank(look).answer for look in (red, blue)] == [1, 2]
