import pytest
from hypothesis import given
from hypothesis import strategies as st

from showtell.learner.errors import Refused
from showtell.learner.names import clean, key

WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("cup", "c\u200bup\u200e"),
        ("cup", "\ufeff \u202ecu\xadp\u2069"),
        ("cup", "c\u200du\u200cp\U000e0061"),
        ("Ann's cup", "ANN’S\xa0 CUP"),
        ("t-shirt", "T\u2011shirt"),
        ("Maße", "MAẞE"),
        ("İp", "ip"),
        ("σκύλος", "ΣΚΎΛΟΣ"),
        ("maçã", "mac\u0327a\u0303"),
        ("❤", "❤\ufe0f"),
        ("درها", "در\u200cها"),  # nothing joins onward from that letter anyway
        ("کیف", "كيف"),  # from a Persian keyboard and an Arabic one
    ],
)
def test_names_that_look_the_same_are_one_name(one, other):
    assert key(one) == key(other) == key(clean(other))


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Maße", "Masse"),
        ("نامه\u200cای", "نامهای"),  # "a letter" and "names"
        ("क्\u200dष", "क्ष"),
        ("र\u200d्य", "र्य"),
        ("👩\u200d🔬", "👩🔬"),
        ("👩🏽\u200d🔬", "👩🏽🔬"),
        ("🏳\ufe0f\u200d🌈", "🏳\ufe0f🌈"),
        (WALES, "🏴"),
    ],
)
def test_a_mark_that_a_reader_sees_is_kept(name, other):
    assert clean(name) == name and key(name) != key(other)


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\ufe0f", " \u200d "])
def test_a_name_with_nothing_to_see_is_empty(name):
    with pytest.raises(Refused, match="empty"):
        clean(name)


@given(st.text("aeİß’ \u0301\u200b\u200c\u200d\u202e\u2066\ufe0fهریक्👩🏴\U000e0067\U000e007f", max_size=8))
def test_cleaning_leaves_no_direction_mark_and_a_second_cleaning_changes_nothing(text):
    name = clean(f"x{text}")
    assert not {"\u202e", "\u2066", "\u200b"} & set(name)
    assert clean(name) == name and key(name) == key(f"x{text}")
