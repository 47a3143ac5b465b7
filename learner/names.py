"""Typed names: which are allowed, and when two are the same."""

import unicodedata

from .errors import Refused

MAX_NAME = 100


def clean(text: str) -> str:
    """The name as it is kept and shown."""
    name = unicodedata.normalize("NFC", text.strip())
    if len(name) > MAX_NAME:
        raise Refused("bad_name", f"the name has {len(name)} characters; use at most {MAX_NAME}")
    kinds = {unicodedata.category(character) for character in name}
    if kinds & {"Cc", "Cs", "Zl", "Zp"}:
        raise Refused("bad_name", "the name holds a line break, a control character or broken text; type it again")
    if kinds <= {"Cf", "Zs"}:
        raise Refused("bad_name", "the name is empty; type one, or leave it out and say it")
    return name


def key(name: str) -> str:
    """Equal for names that differ only in case, outer spaces or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).strip()
