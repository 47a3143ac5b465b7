"""Reading an untrusted zip. Nothing is unpacked to disk: its paths are only ever keys into the zip."""

import struct
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from pydantic import ValidationError

from ....learner import media, names
from ....learner.errors import Refused
from ....learner.lexicon import DENIED
from ....learner.percepts import RATE, Sighting
from .. import records
from . import format as limits
from .format import FORMAT, MANIFEST, Manifest, PackedLesson, Versioned

MOST_DIRECTORY_BYTES = 120 * limits.MOST_ENTRIES
LONGEST_RECORDING_S, LONGEST_UTTERANCE_S = 10, 30
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, struct.error)


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        try:
            # The closing record gives the directory's size before zipfile loads all of it.
            end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
            if end and (end[4] > limits.MOST_ENTRIES or end[5] > MOST_DIRECTORY_BYTES):
                raise Refused("too_large", f"the archive has over {limits.MOST_ENTRIES} entries; split it")
            self._zip = zipfile.ZipFile(file)
        except _BROKEN as error:
            raise _bad(f"it is not a whole zip file ({error})") from None
        if sum(entry.file_size for entry in self._zip.infolist()) > limits.MOST_BYTES:
            raise Refused("too_large", f"the archive unpacks to over {limits.MOST_BYTES // 2**30} GB; split it")
        # An export that was unpacked and zipped again has everything one folder down.
        found = [path for path in map(PurePosixPath, self._zip.namelist()) if path.name == MANIFEST]
        self._top = min(found, key=lambda path: len(path.parts), default=PurePosixPath(MANIFEST)).parent
        self.manifest = self._read_manifest()

    def lesson(self, packed: PackedLesson) -> records.Lesson:
        """Decoded and encoded again, so that only what we wrote ourselves is ever stored."""
        try:
            shrunk = media.read_picture(self._read(packed.picture))
            mask = media.read_picture(self._read(packed.mask))[0][..., 0] > 127
            sound = None if packed.recording is None else media.read_sound(self._read(packed.recording))
            whole = None if packed.utterance is None else media.read_sound(self._read(packed.utterance))
        except Refused as error:
            raise Refused(error.code, f"lesson {packed.key} of the archive: {error}") from None
        if mask.shape != shrunk.picture.shape[:2] or not mask.any():
            raise _bad(f"the mask of lesson {packed.key} is empty, or not the size of its picture")
        if sound is not None and not 0.05 * RATE < len(sound) <= LONGEST_RECORDING_S * RATE:
            raise _bad(f"the recording of lesson {packed.key} is not 0.05 to {LONGEST_RECORDING_S} s long")
        if whole is not None and (sound is None or len(whole) > LONGEST_UTTERANCE_S * RATE):
            raise _bad(f"the utterance of lesson {packed.key} is over {LONGEST_UTTERANCE_S} s, or has no recording")
        sighting = Sighting(shrunk.picture, mask, packed.origin, packed.scale * shrunk.scale)
        lesson = records.Lesson.of(sighting, sound, None if packed.name is None else names.clean(packed.name), whole)
        return lesson._replace(key=packed.key, taught_at=packed.taught_at)

    def _read_manifest(self) -> Manifest:
        text = self._read(MANIFEST, limits.MOST_MANIFEST_BYTES).decode("utf-8-sig", errors="replace")
        try:
            if (found := Versioned.model_validate_json(text).format) > FORMAT:
                raise _bad(f"it has format {found} and this showtell reads {FORMAT}; upgrade showtell")
            manifest = Manifest.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            raise _bad(f"{MANIFEST}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        keys = [lesson.key for word in manifest.words for lesson in word.everything]
        if len(keys) > limits.MOST_LESSONS:
            raise Refused("too_large", f"the archive has over {limits.MOST_LESSONS} lessons; split it")
        if len(set(keys)) < len(keys):
            raise _bad("two of its lessons have the same key")
        for word in manifest.words:
            for name in word.names:
                names.clean(name)
            if any(lesson.filed_by == DENIED for lesson in word.lessons):
                raise _bad(f'a lesson is filed by "{DENIED}"; list it under `counterexamples`')
            if any(lesson.recording or lesson.name for lesson in word.counterexamples):
                raise _bad("a counter-example has a name or a recording; list it under `lessons`")
        return manifest

    def _read(self, path: str, most: int = limits.MOST_FILE_BYTES) -> bytes:
        try:
            entry = self._zip.getinfo(str(self._top / path))
            if entry.file_size > most:
                raise Refused("too_large", f"{path[:80]!r} in the archive is over {most // 2**20} MB")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack unbounded
                raise _bad("it uses an unusual compression; zip it again with the default one")
            with self._zip.open(entry) as file:
                return file.read(most + 1)
        except KeyError:
            raise _bad(f"it holds no {path[:80]!r}; make one with `showtell export`") from None
        except _BROKEN as error:
            raise _bad(f"{path[:80]!r} is damaged ({error})") from None


def _bad(cause: str) -> Refused:
    return Refused("bad_archive", f"the archive cannot be imported: {cause}")
