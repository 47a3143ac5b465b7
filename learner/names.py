"""Typed names: which are allowed, and when two are the same."""

import re
import unicodedata

from .errors import Refused

MAX_NAME = 100

_ZWNJ, _ZWJ = "\N{ZERO WIDTH NON-JOINER}", "\N{ZERO WIDTH JOINER}"
# Unicode's default-ignorable characters that never change a letter: zero-width spaces, direction marks and fillers.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb]"
)
_TAGS = re.compile("(\N{WAVING BLACK FLAG}[\U000e0020-\U000e007e]+\U000e007f)|[\U000e0000-\U000e007f]")  # as in Wales's
_JOINERS = re.compile(f"[{_ZWNJ}{_ZWJ}]+")
_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # they choose how one character is drawn
_NEVER_JOIN_ONWARD = "ءآأؤإاةدذرزوٱڈڑژۀۆۇۈۋےۓ"
_VIRAMA = 9  # its combining class, in every Indic script
# Keyboards differ in which of these they give.
_LOOKALIKES = str.maketrans({**dict.fromkeys("‘’ʼʻ′", "'"), **dict.fromkeys("“”„", '"'), "‐": "-", "ک": "ك"})
_INNER_FARSI_YEH = re.compile(r"ی(?=\w)")  # only at a word's end is it drawn unlike the Arabic one


def clean(text: str) -> str:
    """The name as it is kept and shown."""
    if len(text) > 10 * MAX_NAME or len(name := _visible(text)) > MAX_NAME:
        raise Refused("bad_name", f"the name has {len(text.strip())} characters; use at most {MAX_NAME}")
    if {unicodedata.category(character) for character in name} & {"Cc", "Cs", "Zl", "Zp"}:
        raise Refused("bad_name", "the name holds a line break, a control character or broken text; type it again")
    if not key(name):
        raise Refused("bad_name", "the name is empty; type one, or leave it out and say it")
    return name


def key(name: str) -> str:
    """Equal for names that differ only in case, spacing, Unicode form, or marks that a reader cannot tell apart."""
    plain = unicodedata.normalize("NFKC", _SELECTORS.sub("", _visible(name)))
    # Case folding would make "Maße" "masse", which is another word, and leave a second dot on the "i" of "İp".
    folded = "ß".join(part.casefold() for part in re.split("[ßẞ]", plain)).replace("i\u0307", "i")
    alike = _INNER_FARSI_YEH.sub("ي", unicodedata.normalize("NFKC", folded).translate(_LOOKALIKES))
    return " ".join(alike.split())


def _visible(text: str) -> str:
    text = _TAGS.sub(r"\1", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _JOINERS.sub(_joiner_if_seen, unicodedata.normalize("NFC", text))).strip()


def _joiner_if_seen(found: re.Match[str]) -> str:
    """A joiner stays where it changes the shapes: in Persian, in Indic conjuncts and between emoji (UAX #31, 2.3)."""
    joiner, before, after = found[0][0], found.string[: found.start()], found.string[found.end() :][:1]
    if not before:
        return ""
    if _VIRAMA in map(unicodedata.combining, before[-1] + after):
        return joiner
    base = next((letter for letter in reversed(before) if unicodedata.category(letter) not in ("Mn", "Sk", "Cf")), " ")
    joins_onward = _is_arabic(base) and base not in _NEVER_JOIN_ONWARD
    if joiner == _ZWNJ:
        return joiner if joins_onward and _is_arabic(after) else ""
    return joiner if (joins_onward and not _is_arabic(after)) or (_is_emoji(base) and _is_emoji(after)) else ""


def _is_arabic(letter: str) -> bool:
    return letter.isalpha() and unicodedata.bidirectional(letter) == "AL"


def _is_emoji(symbol: str) -> bool:
    """Those that are newer than this Python's tables are unassigned (Cn)."""
    return symbol > "\u2000" and unicodedata.category(symbol) in ("So", "Sm", "Cn")
