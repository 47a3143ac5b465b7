"""Comparing written text in any script."""

import unicodedata
from collections import Counter

# The languages that Whisper writes in each script, by the first word of its letters' Unicode names.
_WRITTEN_IN = {
    "ARABIC": "ar fa ur ps sd",
    "ARMENIAN": "hy",
    "BENGALI": "bn as",
    "CJK": "zh ja",
    "CYRILLIC": "ru uk bg sr mk kk be mn tg tt ba",
    "DEVANAGARI": "hi mr ne sa",
    "GEORGIAN": "ka",
    "GREEK": "el",
    "GUJARATI": "gu",
    "GURMUKHI": "pa",
    "HANGUL": "ko",
    "HEBREW": "he yi",
    "HIRAGANA": "ja",
    "KANNADA": "kn",
    "KATAKANA": "ja",
    "MALAYALAM": "ml",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}
NOT_LATIN = frozenset(" ".join(_WRITTEN_IN.values()).split())
_UNSPACED = "CJK", "HIRAGANA", "KATAKANA", "THAI"
_LETTERS_A_WORD = 2  # in those
_VOICING = 8  # the combining class of the marks that turn one kana into another


def plain(text: str) -> str:
    """Lower case, with no accents or punctuation, and single spaces."""
    letters = (
        letter if unicodedata.category(letter)[0] in "LNM" else " "
        for letter in unicodedata.normalize("NFKD", text.casefold())
        if unicodedata.combining(letter) in (0, _VOICING) and letter not in "'’"
    )
    return " ".join("".join(letters).split())


def script(text: str) -> str:
    scripts = Counter(unicodedata.name(letter, "?").split()[0] for letter in text if letter.isalpha())
    return max(scripts, key=scripts.__getitem__, default="LATIN")


def languages_of(script: str) -> list[str]:
    """Empty for Latin, and for a script that Whisper hardly writes."""
    return _WRITTEN_IN.get(script, "").split()


def is_spaced(text: str) -> bool:
    return script(text) not in _UNSPACED


def word_count(text: str) -> float:
    """Of plain text."""
    return sum(1 if is_spaced(run) else max(1, len(run) / _LETTERS_A_WORD) for run in text.split())
