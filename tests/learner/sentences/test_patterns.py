import pytest
from hypothesis import given
from hypothesis import strategies as st

from showtell.learner.encoders import whisper_decoder
from showtell.learner.errors import Refused
from showtell.learner.sentences.patterns import Patterns
from showtell.learner.speech.writing import plain

SHIPPED = Patterns()


def read(text, language="en", patterns=SHIPPED):
    sentence = patterns.read(plain(text), language)
    return sentence.intent, sentence.name and plain(text)[slice(*sentence.name)]


@pytest.mark.parametrize(
    ("text", "language", "meaning"),
    [
        ("Look, this is a teddy bear!", "en", ("teach", "teddy bear")),
        ("This is my mug.", "en", ("teach", "my mug")),
        ("No, that's a fork.", "en", ("correct", "fork")),
        ("Could you bring me the banana, please?", "en", ("fetch", "banana")),
        ("What's this?", "en", ("ask", None)),
        ("Stop, stop!", "de", ("stop", None)),
        ("Wo ist die Tasse?", "de", ("find", "tasse")),
        ("¿Dónde está la taza?", "es", ("find", "taza")),
        ("ما هذا؟", "ar", ("ask", None)),
    ],
)
def test_a_sentence_gives_its_intent_and_its_name(text, language, meaning):
    assert read(text, language) == meaning


def test_a_users_files_add_languages_and_patterns(tmp_path):
    (tmp_path / "ja.yaml").write_text('teach: ["これは {name} です"]')
    (tmp_path / "en.yaml").write_text('teach: ["behold the {name}"]')
    patterns = Patterns(tmp_path)
    assert read("これはコップです。", "ja", patterns) == ("teach", plain("コップ"))
    assert read("Behold the cup", "en", patterns) == read("This is a cup", "en", patterns) == ("teach", "cup")


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("klingon.yaml", "", "language codes"),
        ("it.yaml", "teach: [", "it.yaml"),
        ("it.yaml", "dance: []", "its keys"),
        ("it.yaml", "agree: [yes]", "in quotes"),
        ("it.yaml", 'teach: ["questo"]', "{name} once"),
        ("it.yaml", 'teach: ["(questo {name}"]', "pair up"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, file, text, cause):
    (tmp_path / file).write_text(text)
    with pytest.raises(Refused) as refusal:
        Patterns(tmp_path)
    assert cause in refusal.value.message


@given(st.text(max_size=30))
def test_any_text_survives_being_turned_into_tokens(models, text):
    tokens = whisper_decoder.tokens(models)
    assert tokens.decode(tokens.encode(text)) == text
