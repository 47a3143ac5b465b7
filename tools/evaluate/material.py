"""The files that an evaluation teaches from, and what a learner makes of each."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...learner.engines.base import Engine
from ...learner.errors import Refused
from ...learner.learner import LESSON_SIDE
from ...learner.media import read_picture, read_sound
from ...learner.memory import Features, Memory
from ...learner.percepts import Shrunk, Sighting, Sound
from ...learner.speech.word import isolate_word
from ..turning import turn

type Files = Mapping[str, list[Path]]


def source_of(path: Path) -> str:
    """The speaker of a recording, or the object in a picture: the file's name up to the first `_`."""
    return path.stem.partition("_")[0]


def label(path: Path) -> str:
    """NAME/FILE, fit to print."""
    return "".join(c if c.isprintable() else "?" for c in f"{path.parent.name}/{path.name}")


def angle_of(path: Path) -> float:
    """The random angle by which a picture is turned. It follows from the file's name."""
    return zlib.crc32(label(path).encode()) * 360 / 2**32


class Material[Percept](ABC):
    """Describes each file once. An unreadable file is the user's to mend; a refused one counts against the robot."""

    def __init__(self, files: Files, memory: Memory[Percept]) -> None:
        self.files = files
        self.refusals: dict[Path, str] = {}
        self._memory = memory
        self._features: dict[Path, Features | None] = {}
        memory.warm_up()  # so that missing models are not taken for refusals of every file

    def features(self, path: Path) -> Features | None:
        if path not in self._features:
            percept = self.percept(path)
            try:
                self._features[path] = None if percept is None else self._describe(percept)
            except Refused as refusal:
                self._features[path] = None
                self._note(path, refusal)
        return self._features[path]

    def percept(self, path: Path) -> Percept | None:
        try:
            decoded = self._decode(path.read_bytes())
        except OSError as error:
            raise Refused("bad_file", f"cannot read {path}: {error.strerror}") from error
        except Refused as error:
            raise Refused(error.code, f"{path}: {error}") from error
        try:
            return self._isolate(decoded, path)
        except Refused as refusal:
            self._note(path, refusal)
            return None

    def _note(self, path: Path, refusal: Refused) -> None:
        self.refusals[path] = f"{label(path)}: {refusal}"

    def _describe(self, percept: Percept) -> Features:
        return self._memory.describe(percept)

    @abstractmethod
    def _decode(self, data: bytes) -> Any: ...

    @abstractmethod
    def _isolate(self, decoded: Any, path: Path) -> Percept: ...


class Pictures(Material[Sighting]):
    """Each is a portrait of one thing. They may be `turned`, each by its `angle_of`."""

    def __init__(self, files: Files, engine: Engine, turned: bool) -> None:
        super().__init__(files, engine)
        self._segmenter = engine.segmenter
        self._turned = turned

    def _decode(self, data: bytes) -> Shrunk:
        return read_picture(data)

    def _isolate(self, decoded: Shrunk, path: Path) -> Sighting:
        picture = decoded.picture
        if self._turned:
            picture = turn(picture, angle_of(path))
        sighting = self._segmenter.portrait(picture)
        return replace(sighting, scale=sighting.scale * decoded.scale)

    def _describe(self, percept: Sighting) -> Features:
        return super()._describe(percept.shrunk(LESSON_SIDE))


class Sounds(Material[Sound]):
    def _decode(self, data: bytes) -> Sound:
        return read_sound(data)

    def _isolate(self, decoded: Sound, path: Path) -> Sound:
        return isolate_word(decoded)
