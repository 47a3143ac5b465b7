import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from showtell.hal.mock import PAPER_NAMES
from showtell.learner.encoders.models import Models
from showtell.learner.errors import Refused
from showtell.learner.learner import Described, Learner
from showtell.learner.lexicon import Entry
from showtell.learner.matchers.default import DefaultMatcher, odds
from showtell.learner.matchers.default.sounds import with_transcript
from showtell.learner.matchers.default.warp import cheapest
from showtell.learner.media import read_picture, read_sound
from showtell.learner.memory import Ranking, Setup
from showtell.learner.speech.word import isolate_word
from showtell.tools.bench.conditions import faster, slower
from showtell.tools.evaluate.material import Sounds
from showtell.tools.folders import SOUNDS, by_name
from support.accuracy import assert_right
from support.daemons import photo
from support.voices import joined, said


@pytest.fixture
def learner(setup):
    return Learner(setup, "support.plain:ByColour")


def lesson(learner, word, voice=0):
    return Described(np.zeros(3), learner.matcher.describe(isolate_word(joined(0.2, said(word, voice), 0.2))))


def look(learner, thing):
    return learner.describe(learner.engine.segmenter.portrait(read_picture(photo(thing))[0])).look


@given(st.integers(0, 1000), st.integers(1, 6), st.integers(1, 6))
def test_warping_finds_the_cheapest_path(seed, rows, columns):
    rng = np.random.default_rng(seed)
    costs, down, across = rng.random((rows, columns)), rng.random(rows), rng.random(columns)

    def total(i, j):
        if min(i, j) < 0:
            return 0 if i == j else np.inf
        ways = ((1, 0), (0, 1), (1, 1))
        return min(total(i - a, j - b) + costs[i, j] * (a * down[i] + b * across[j]) for a, b in ways)

    assert cheapest(costs, down, across)[-1, -1] == pytest.approx(total(rows - 1, columns - 1))


def test_sight_tips_a_close_call_and_never_overrules_sound():
    words, needed = np.arange(3), odds.to_join(3)
    heard = np.array([-1.0, needed - 1, needed + 3])
    for seen, joins in ((50, [False, True, True]), (-50, [False, False, True])):
        assert (
            odds.with_sight(heard, words, Ranking.of(words, [0.3] * 3, True, [seen] * 3)) > needed
        ).tolist() == joins


def test_sight_speaks_for_a_faint_likeness_only_if_it_beats_many_other_words():
    def joined_words(heard):
        words = np.arange(len(heard))
        sight = Ranking.of(words, np.full(len(words), 0.01), True, np.full(len(words), 50))
        return np.flatnonzero(odds.with_sight(np.array(heard), words, sight) > odds.to_join(len(words))).tolist()

    assert joined_words([-1.0, -1.5] + [-6.0] * 20) == [0]
    assert joined_words([-1.0, -6.0]) == joined_words([-3.0] + [-6.0] * 20) == []


def test_the_accurate_encoder_hears_only_what_the_fast_one_leaves_in_doubt(setup):
    passes = []
    matcher = DefaultMatcher(Setup(Models(setup.models.folder, beat=lambda: passes.append(1))))
    sounds = {name: isolate_word(joined(0.2, said(name, 0), 0.2)) for name in ("banana", "screwdriver", "horse")}
    for number, name in enumerate(("banana", "screwdriver")):
        matcher.learn(number, number, matcher.describe(sounds[name]))

    def check(name, answer, count):
        passes.clear()
        ranking = matcher.recognise(sounds[name])
        assert (ranking.answer, len(passes)) == (answer, count)
        assert np.array_equal(ranking.scores, matcher.rank(matcher.describe(sounds[name])).scores)

    check("banana", 0, 1)
    check("horse", None, 1)
    matcher.learn(2, 2, matcher.describe(sounds["banana"]))
    check("banana", 0, 2)


def test_a_stored_recording_is_not_judged_to_be_no_word(learner):
    beep = np.pad(np.sin(np.arange(6000) / 2) * np.hanning(6000), 2000).astype(np.float32)
    with pytest.raises(Refused, match="no word"):
        learner.matcher.describe(beep)
    learner.matcher.learn(1, 1, features := learner.matcher.describe_taught(beep))
    assert learner.matcher.rank(features).first == 1


def test_a_correction_rules_out_the_rejected_word_but_mentions_it(learner):
    first = learner.teach(lesson(learner, "banana"))
    second = learner.teach(lesson(learner, "banana", 2), rejected=first.word)
    assert second.new_word and second.unsure == (first.word,)


def test_a_split_word_is_joined_and_a_stray_lesson_moved_as_lessons_arrive(learner):
    learner.lesson_ids, learner.word_ids = iter(range(10, 99)), iter(range(10, 99))
    name = "pencil"
    filed = [(name, 0, 1), (name, 0, 2), ("banana", 0, 3), ("banana", 1, 3), (name, 1, 3)]
    for number, (word, voice, home) in enumerate(filed, 1):
        learner.put(number, Entry(home, "default"), lesson(learner, word, voice))
    learner.teach(lesson(learner, name, 2))
    assert sorted(learner.lexicon.lessons(word) for word in learner.lexicon) == [[1, 2, 5, 10], [3, 4]]


@pytest.mark.long
def test_the_mocks_voices_are_understood_across_speakers(learner):
    for number, name in enumerate(PAPER_NAMES):
        learner.matcher.learn(number, number, lesson(learner, name).sound)
    firsts = [learner.matcher.rank(lesson(learner, name, 1).sound).first for name in PAPER_NAMES]
    assert_right(np.equal(firsts, range(13)), usual=1)


@pytest.mark.long
def test_a_child_is_understood_as_an_adult_is(data, setup):
    matcher, words = DefaultMatcher(setup), list(by_name(data / "words/arabic40", SOUNDS).values())[:20]
    for number, takes in enumerate(words):
        matcher.learn(number, number, matcher.describe(isolate_word(read_sound(takes[0].read_bytes()))))
    children = [isolate_word(slower(faster(read_sound(takes[12].read_bytes()), 1.4), 1.4)) for takes in words]
    assert_right([matcher.recognise(sound).answer == number for number, sound in enumerate(children)], usual=0.95)


@pytest.mark.parametrize(("text", "sureness", "sign"), [("tree", -1, 1), ("three", -1, -1), ("dri", -9, 0), ("", 0, 0)])
def test_transcripts_count_in_filing_only_if_they_agree_or_are_sure(learner, text, sureness, sign):
    sound, recordings = lesson(learner, "tree").sound, learner.matcher.recordings
    recordings.add(1, 1, with_transcript(sound, "tree", -1))
    other = with_transcript(sound, text, sureness)
    assert np.sign(recordings.weigh_lesson(other)[1] - recordings.weigh(other)[1]) == sign


@pytest.mark.long
def test_coughs_knocks_and_alarms_are_no_words(data, setup):
    sounds = Sounds(by_name(data / "not_words", SOUNDS), DefaultMatcher(setup))
    assert_right([sounds.features(path) is None for paths in sounds.files.values() for path in paths[::2]], usual=0.98)


def test_among_many_words_a_match_needs_more_evidence_if_others_come_near():
    def needed(*nearest, words):
        return odds.to_know(np.r_[nearest, np.full(words - len(nearest), -6.0)])

    assert needed(5, words=1) < needed(5, words=10) <= needed(5, -1, words=500) < needed(5, 4, words=500)


@pytest.mark.parametrize(("things", "mixed"), [(("cup", "cup", "cup"), False), (("cup", "horse", "fork"), True)])
def test_a_teacher_who_gives_one_name_to_unlike_things_is_not_held_to_their_look(setup, things, mixed):
    learner = Learner(setup)
    looks = {thing: look(learner, thing) for thing in {*things, "star", "car"}}
    for thing in things:
        toy = learner.teach(Described(looks[thing]), "toy").word
    star = learner.teach(Described(looks["star"]), "star").word
    own, habit = odds.spared(np.array([toy, star]), learner.engine.rank(looks["car"]))
    assert (own > 0.5 and 0.1 < habit < own) if mixed else max(own, habit) < 0.01
