"""The sentences that the robot understands, from a short file for each language. See docs/speech.md."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from ..encoders.whisper_tokens import LANGUAGES
from ..errors import Refused
from ..speech.writing import is_spaced, plain

SHIPPED = Path(__file__).with_name("phrases")
NAMELESS = "stop", "agree", "disagree", "ask"
NAMING = "correct", "teach", "maybe", "find", "fetch", "name"
AROUND = "before", "after", "never"  # what may open or close any sentence, and the words that no name has
_SLOT = re.compile(r"\{([^{}]*)name\}")  # words before "name" are its beginning, as in "{my name}"
_PARTS = re.compile(r"name\}|[()\[\]|{]|[^\s()\[\]|{}]+")
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u9fff]"  # Thai, Japanese and Chinese
_MARKS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|"}
_MARKS |= {"{": "(?P<name>", "name}": rf".+?)(?: |$|(?<={_UNSPACED}))"}


class Sentence(NamedTuple):
    intent: str
    name: tuple[int, int] | None  # its first character, and one past its last
    plausible: bool = True  # False if the name has a word that no name has, as in "this is what I meant"


class Patterns:
    def __init__(self, folder: Path | None = None) -> None:
        """The files in `folder` add to those that are shipped."""
        listed: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        if folder is not None and not folder.is_dir():
            raise Refused("bad_config", f"phrases: there is no folder {folder}; make it, or leave the key out")
        for path in (path for each in (folder, SHIPPED) if each for path in sorted(each.glob("*.yaml"))):
            for key, patterns in _read(path).items():
                listed[path.stem][key] += patterns
        self._languages = {language: _Language(lists) for language, lists in listed.items()}

    def read(self, text: str, language: str) -> Sentence | None:
        """The pattern that plain text fits from end to end, in its own language or else in English."""
        found = (self._languages[each].read(text) for each in (language, "en") if each in self._languages)
        return min(filter(None, found), key=lambda sentence: sentence.intent == "name", default=None)

    def could_name(self, text: str, language: str) -> bool:
        """Whether plain text is free of the words that no name has."""
        return language not in self._languages or not self._languages[language].never.search(text)

    def stops(self, language: str) -> list[str]:
        """The single words for stopping, in a language and in English."""
        return [word for each in {language, "en"} & set(self._languages) for word in self._languages[each].stops]

    def has_stop(self, text: str) -> bool:
        """Whether any language's word for stopping comes anywhere in plain text."""
        return any(language.stop.search(text) for language in self._languages.values())


class _Language:
    def __init__(self, written: dict[str, list[str]]) -> None:
        lists = {key: [_expression(pattern) for pattern in written[key]] for key in (*NAMELESS, *NAMING, *AROUND)}
        self.stops = [word for pattern in written["stop"] if (word := pattern.partition("[")[0].strip()).isalpha()]
        before, after, never = (_any(lists[key]) for key in AROUND)
        self.stop, self.never = (re.compile(rf"(?<!\w)(?:{each})") for each in (_any(lists["stop"]), never))
        # A word such as "no" may come any number of times.
        bodies = [(intent, f"(?:{_any(lists[intent])})+") for intent in NAMELESS]
        bodies += [(intent, expression) for intent in NAMING for expression in lists[intent]]
        self._patterns = [(intent, f"(?:{before}){{,3}}{body}(?:{after}){{,3}}") for intent, body in bodies]

    def read(self, text: str) -> Sentence | None:
        for intent, pattern in self._patterns:
            if found := re.fullmatch(pattern, text):  # compiled only for the languages that are heard
                if intent in NAMELESS:
                    return Sentence(intent, None)
                return Sentence(intent, found.span("name"), not self.never.search(found["name"]))
        return None


def _any(expressions: Sequence[str]) -> str:
    return "|".join(expressions) or "(?!)"


def _read(path: Path) -> dict[str, list[str]]:
    def bad(cause: str) -> Refused:
        return Refused("bad_config", f"{path}: {cause}; {SHIPPED / 'en.yaml'} is an example")

    if path.stem not in LANGUAGES:
        raise bad("the file must be called after one of Whisper's language codes, such as it.yaml")
    try:
        lists = yaml.safe_load(path.read_bytes()) or {}
    except (OSError, yaml.YAMLError) as error:
        raise bad(" ".join(str(error).split())) from error
    if not isinstance(lists, dict) or set(lists) - {*NAMELESS, *NAMING, *AROUND}:
        raise bad(f"its keys must be among {', '.join(NAMELESS + NAMING + AROUND)}")
    for key, patterns in lists.items():
        if not isinstance(patterns, list) or not all(isinstance(pattern, str) for pattern in patterns):
            raise bad(f"{key} must be a list of texts, each in quotes")
        for pattern in patterns:
            if {len(_SLOT.findall(pattern)), pattern.count("{"), pattern.count("}")} != {int(key in NAMING)}:
                raise bad(f'"{pattern}" must have {{name}} once' if key in NAMING else f"{key} takes no {{name}}")
            if not _is_whole(pattern):
                raise bad(f'in "{pattern}" the brackets must pair up, with no {{name}} inside them and a word outside')
    return lists


def _is_whole(pattern: str) -> bool:
    rest, count = pattern, 1
    while count:
        rest, count = re.subn(r"(\([^()\[\]{}]*\))|\[[^()\[\]{}]*\]", lambda group: "x" * bool(group[1]), rest)
    return not re.search(r"[()\[\]|]", rest) and bool(plain(rest))


def _expression(pattern: str) -> str:
    def word(part: str) -> str:
        # After an apostrophe, as in "l'", the next word follows with no space.
        joined = not is_spaced(part) or part.endswith(("'", "’"))
        return re.escape(plain(part)) + (" ?" if joined else "(?: |$)") if plain(part) else ""

    return "".join(_MARKS.get(part) or word(part) for part in _PARTS.findall(pattern))
