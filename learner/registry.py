"""Engines and word matchers by name. One's own is named as `module:Class`."""

from pkgutil import resolve_name
from typing import Any

from .engines.base import Engine
from .errors import Refused
from .matchers.base import Matcher
from .memory import Setup

ENGINES = {
    "default": "showtell.learner.engines.default:DefaultEngine",
    "ensemble": "showtell.learner.engines.ensemble:EnsembleEngine",
    "svdd": "showtell.learner.engines.svdd:SvddEngine",
}
MATCHERS = {
    "default": "showtell.learner.matchers.default:DefaultMatcher",
    "phoneme-dtw": "showtell.learner.matchers.phoneme_dtw:PhonemeDtwMatcher",
    "levenshtein": "showtell.learner.matchers.levenshtein:LevenshteinMatcher",
}


def make_engine(name: str, setup: Setup) -> Engine:
    return _find("engine", name, ENGINES, Engine)(setup)


def make_matcher(name: str, setup: Setup) -> Matcher:
    return _find("matcher", name, MATCHERS, Matcher)(setup)


def _find(kind: str, name: str, built_in: dict[str, str], base: type) -> Any:
    cure = f"choose {', '.join(built_in)}, or your own as module:Class"
    if name not in built_in and ":" not in name:
        raise Refused(f"unknown_{kind}", f'there is no {kind} "{name}"; {cure}')
    try:
        found = resolve_name(built_in.get(name, name))
    except (Exception, SystemExit) as error:
        raise Refused(f"unknown_{kind}", f'cannot load the {kind} "{name}": {error!r}; {cure}') from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise Refused(f"unknown_{kind}", f'"{name}" is not a subclass of {base.__module__}.{base.__name__}')
    return found
