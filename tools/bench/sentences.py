"""Names that are taught by voice: in sentences, sharing a part, with a pause, over a television, and from a child."""

from collections.abc import Callable, Iterator
from itertools import combinations, product

import numpy as np

from ...learner.media import read_sound
from ...learner.percepts import Sound
from ...learner.speech.endpoint import NearVoice
from ..evaluate.material import source_of
from ..evaluate.splits import grouped
from ..folders import SOUNDS, by_name
from . import new_patterns
from .conditions import faster, slower
from .report import Report, Trial, percent
from .speaking import VOICES, Student, chunks, joined, say, trimmed
from .words import word_files

NAMES = (  # noqa: SIM905
    "banana,cup,fork,screwdriver,teddy bear,remote control,wallet,scissors,tennis ball,notebook,"
    "spatula,candle,toma,glorp,umbrella,pillow"
).split(",")
ASKING = {
    "a shipped pattern": ("bring me the {} please", "where is the {}", "can you see the {}"),
    "another sentence": ("I would like my {} back", "somebody moved the {} yesterday", "what happened to our {}"),
}
FAMILIES = (
    ("my mug", "Ana's mug", "red mug", "blue mug"),
    ("coffee cup", "coffee pot", "coffee jar", "coffee"),
    ("small key", "car key", "door key", "key ring"),
)
TELEVISION_DB = -20
CHILD = 1.35  # times the pitch and the resonances

Row = tuple[str, list[bool]]


def run(trial: Trial) -> list[Report]:
    report = Report("Names taught by voice", ["Case", "Count", "%"])
    for case in (asked_in_sentences, asked_in_orders, taught_in_sentences, sharing_a_part, from_a_microphone, by_child):
        report.rows += [[title, len(outcomes), percent(outcomes)] for title, outcomes in case(trial)]
    return [report]


def asked_in_sentences(trial: Trial) -> Iterator[Row]:
    names, rows = _names(trial), {title: list[bool]() for title in (*ASKING, "unknown")}
    for teacher, asker in _pairs(trial):
        student = _taught(trial, {name: say(name, teacher) for name in names})
        for (title, patterns), (number, name) in product(ASKING.items(), enumerate(names)):
            rows[title].append(student.answer(say(patterns[number % 3].format(name), asker)) == name)
        for patterns, (number, name) in product(ASKING.values(), enumerate(("lemon", "hammer", "charger"))):
            rows["unknown"].append(student.answer(say(patterns[number].format(name), asker)) is None)
    yield from ((f"Taught alone, asked by another voice in {title}: right", rows[title]) for title in ASKING)
    yield "The same sentences with an untaught name: refused", rows["unknown"]


def asked_in_orders(trial: Trial) -> Iterator[Row]:
    files = by_name(trial.data / "sentences/orders", SOUNDS)
    student = _taught(trial, {name: say(name, VOICES[1]) for name in files})
    asked = [(name, path) for name, paths in files.items() for path in paths[:5]][: 2 if trial.quick else None]
    right = [student.answer(read_sound(path.read_bytes())) == name for name, path in asked]
    yield "Ten drinks taught alone, asked in real orders: right", right


def taught_in_sentences(trial: Trial) -> Iterator[Row]:
    """Each name is taught by two voices, and asked by the third."""
    names, student = _names(trial), Student(trial)
    taught = list(product(range(2), enumerate(names)))
    lessons = [student.teach(name, say(f"this is a {name}", VOICES[turn]), i, turn) for turn, (i, name) in taught]
    yield "Taught in a shipped pattern: filed right", student.filed(lessons, 2 * names)
    forms = "{}", "where is the {}"
    asked = [student.answer(say(form.format(name), VOICES[2])) == name for form in forms for name in names]
    yield "Then asked alone or in another sentence: right", asked
    for title, runs in (("synthetic", new_patterns.synthetic(trial, names)), ("real", new_patterns.real(trial))):
        filed, known = new_patterns.outcomes(trial, runs)
        if filed:
            yield f"Taught in patterns never met, {title}: filed right", filed
            yield "Then asked alone: right", known


def sharing_a_part(trial: Trial) -> Iterator[Row]:
    """In one voice, of one thing. The real names are two words of arabic40, said one after the other."""
    files = word_files(trial, "arabic40")
    words = [[trimmed(read_sound(path.read_bytes())) for path in paths[:6:2]] for paths in list(files.values())[-15:]]
    real = [
        [joined(0.2, a[speaker], b[speaker], 0.2) for a, b in ((one, two), (one, three), (three, two))]
        for one, two, three in zip(words[::3], words[1::3], words[2::3], strict=True)
        for speaker in range(len(one))
    ]
    synthetic = [[say(name, voice) for name in family] for family in FAMILIES for voice in VOICES]
    for title, families in (("synthetic", synthetic), ("real", real)):
        merged, refused = [], []
        for family in families[: 1 if trial.quick else None]:
            student = Student(trial)
            lessons = [student.teach("first", family[0], 0)]
            refused += [student.answer(sound) is None for sound in family[1:]]
            lessons += [student.teach("other", sound, 0) for sound in family[1:]]
            merged += [student.word(one) == student.word(other) for one, other in combinations(lessons, 2)]
        yield f"Pairs of names that share a part, {title}: merged", merged
        yield "A name that shares a part with the one known: refused", refused


def from_a_microphone(trial: Trial) -> Iterator[Row]:
    """The stream is cut as a command that listens cuts it. The television is a run of real orders."""
    names = [*_names(trial), *FAMILIES[1]]
    student, rng = _taught(trial, {name: say(name, VOICES[0]) for name in names}), np.random.default_rng(0)
    talk = [paths[0] for paths in by_name(trial.data / "sentences/orders", SOUNDS).values()]
    television = joined(*(sound / sound.std() for sound in (read_sound(path.read_bytes()) for path in talk)))

    def answer(stream: Sound) -> str | None:
        near, hiss = NearVoice(), rng.normal(0, 3e-4, len(stream)).astype(np.float32)
        heard = next((sound for sound in map(near.feed, chunks(stream + hiss)) if sound is not None), near.held)
        return None if heard is None else student.answer(heard)

    paused, over = [], []
    for name, voice in product(names, VOICES[1:]):
        if " " in name:
            first, second = (trimmed(say(word, voice, 0.9)) for word in name.split())
            paused.append(answer(joined(1.0, first, 0.5, second, 2.0)) == name)
        word = trimmed(say(name, voice))
        stream = joined(float(rng.uniform(1, 4)), word, 3.0)
        faint = television[rng.integers(len(television) - len(stream)) :][: len(stream)]
        over.append(answer(stream + faint * word.std() * 10 ** (TELEVISION_DB / 20)) == name)
    yield "A pause of half a second inside the name: right", paused
    yield f"Said after 1 to 4 s of a television at {TELEVISION_DB} dB: right", over


def by_child(trial: Trial) -> Iterator[Row]:
    """Real recordings. Each speaker teaches in turn, and the others ask."""
    files = dict(list(word_files(trial, "arabic40").items())[-26:])
    takes = [(name, source_of(p), read_sound(p.read_bytes())) for name, paths in files.items() for p in paths[::2]]
    students = {
        teacher: _taught(trial, {name: sound for name, _, sound in own})
        for teacher, own in grouped(takes, lambda take: take[1]).items()
    }
    ways: dict[str, Callable[[Sound], Sound]] = {
        "as recorded": lambda sound: sound,
        f"{CHILD} times as high and as fast": lambda sound: faster(sound, CHILD),
        f"{CHILD} times as high": lambda sound: slower(faster(sound, CHILD), CHILD),
    }
    for title, way in ways.items():
        right = []
        for name, speaker, sound in takes:
            said = students[speaker].utterance(joined(0.1, way(sound), 0.1))
            right += [student.answer(said) == name for teacher, student in students.items() if teacher != speaker]
        yield f"arabic40, {title}: right", right


def _names(trial: Trial) -> list[str]:
    return NAMES[: 2 if trial.quick else None]


def _pairs(trial: Trial) -> list[tuple[str, str]]:
    return list(zip(VOICES, VOICES[1:] + VOICES[:1], strict=True))[: 1 if trial.quick else None]


def _taught(trial: Trial, sounds: dict[str, Sound]) -> Student:
    student = Student(trial)
    for category, (name, sound) in enumerate(sounds.items()):
        student.teach(name, sound, category)
    return student
