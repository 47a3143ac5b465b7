"""State folders of a chosen size, filled without encoding every lesson anew."""

import itertools
import uuid
from pathlib import Path

from ...daemon.lessons import records
from ...daemon.lessons.store import Store
from ...daemon.lessons.vocabulary import Vocabulary
from ...daemon.runtime.events import Events
from ...learner.learner import Described, Learner
from ...learner.lexicon import PERSON, Entry
from ..evaluate.material import Sounds
from ..evaluate.progress import bar
from ..folders import SOUNDS, by_name
from .objects import everyday
from .report import Trial


def things(trial: Trial, count: int) -> list[Path]:
    """Different objects, from all the categories by turns."""
    return [path for paths in zip(*everyday(trial).files.values(), strict=False) for path in paths][:count]


def takes(trial: Trial) -> list[list[Path]]:
    """The recordings of nearly a thousand different words."""
    folders = [*sorted((trial.data / "words").iterdir()), *sorted((trial.data / "fit").iterdir())]
    return [paths for folder in folders for paths in by_name(folder, SOUNDS).values()]


def fill(trial: Trial, folder: Path, words: int, each: int) -> None:
    """Word N is called "thing N". It has one object and one recording, stored `each` times."""
    folder.mkdir()
    store = Store(folder, lambda: None)
    store.create()
    store.open()
    vocabulary = Vocabulary(store, Learner(trial.setup), Events())
    pictures, recordings = everyday(trial), Sounds({}, vocabulary.learner.matcher)
    # The words run out a little short, so the last come round again: the first are those that are asked about.
    firsts = [paths[0] for paths in takes(trial)]
    spoken = (path for path in itertools.cycle(firsts + firsts[::-1]) if recordings.features(path) is not None)
    with vocabulary.changing("teach") as edit:
        for number, (thing, take) in enumerate(
            zip(bar("filling", "words", things(trial, words)), spoken, strict=False)
        ):
            looks, sighting = pictures.features(thing), pictures.percept(thing)
            assert looks is not None and sighting is not None
            described, name = Described(looks[0], recordings.features(take)), f"thing {number}"
            lesson, word = (
                records.Lesson.of(sighting, recordings.percept(take), name),
                next(vocabulary.learner.word_ids),
            )
            for _ in range(each):
                copy = next(vocabulary.learner.lesson_ids)
                vocabulary.learner.put(copy, Entry(word, PERSON), described)
                records.write_lesson(edit.database, copy, word, lesson._replace(key=uuid.uuid4().hex))
                vocabulary.features.write(edit.database, copy, described)
            vocabulary.learner.lexicon.call(word, (name,))
    store.close()
    store.ids.close()
