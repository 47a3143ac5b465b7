"""Hands-free mode: what it makes of sentences that are meant for it, and of half an hour of talk that is not."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from ...daemon.skills.conversation import SURE
from ...daemon.skills.hands_free import PAUSE_S
from ...learner.errors import Refused
from ...learner.media import read_sound
from ...learner.percepts import RATE, Sound
from ...learner.remarks import Remark, Remarks
from ...learner.speech.endpoint import Endpointer
from ..folders import SOUNDS, by_name
from .report import Report, Trial, percent
from .sentences import NAMES
from .speaking import VOICES, Student, chunks, joined, say, trimmed
from .words import word_files

MEANT = {
    "this is a {}": "teach",
    "no, that's a {}": "correct",
    "where is the {}": "find",
    "bring me the {} please": "fetch",
    "what is this": "ask",
    "yes": "agree",
    "stop": "stop",
    "stop, stop": "stop",
}
# Written to come close to the patterns, and to mention things that the robot knows.
CHATTER = (  # noqa: SIM905
    "this is a good idea|this is the last time|that's a shame|this is what I told you|no, that's a different matter|"
    "this is getting silly|it's a lovely day|where is the rest of the family|give me a minute|bring me up to date|"
    "I had a banana for lunch|she left her umbrella on the bus|the cup final is on Sunday|well, well|bye bye|"
    "come on, come on|okay, okay|very very slowly|thank you|good morning|see you later|I know, I know|"
    "this is a bit of a problem|that is the question|where is the fun in that|we need a new remote control|"
    "this is a very long story|he said this is a fork in the road|hello, hello|dinner is ready"
).split("|")
MINUTES = 30


def run(trial: Trial) -> list[Report]:
    student = Student(trial)
    for category, name in enumerate(NAMES[: 2 if trial.quick else None]):
        student.teach(name, say(name, VOICES[0]), category) if category % 2 else student.type(name)
    return [meant(trial, student), overheard(trial, student)]


def meant(trial: Trial, student: Student) -> Report:
    report, most = Report("Said to the robot", ["Said", "Count", "Understood, %"]), 1 if trial.quick else None
    remarks = Remarks(student.listener)
    for pattern, kind in MEANT.items():
        sounds = [say(text, voice) for text, voice in product({pattern.format(n) for n in NAMES[:4]}, VOICES[:most])]
        right = [[remark.kind for remark in _remarks(remarks, sound)] == [kind] for sound in sounds]
        report.rows.append([pattern.format("..."), len(right), percent(right)])
    takes = [
        [trimmed(read_sound(path.read_bytes())) for path in paths[number % 8 * 2 :][:2]]
        for number, paths in enumerate(word_files(trial, "arabic40").values())
    ]
    doubled = {
        "A name twice, at a natural pace": [say(f"{name}, {name}", VOICES[i % 3]) for i, name in enumerate(NAMES)],
        "A word of arabic40 twice, 0.1 s apart": [joined(own[0], 0.1, own[-1]) for own in takes if own],
    }
    for title, sounds in doubled.items():
        right = [any(remark.names_a_thing for remark in _remarks(remarks, sound)) for sound in sounds[:most]]
        report.rows.append([title, len(right), percent(right)])
    return report


def overheard(trial: Trial, student: Student) -> Report:
    """At the worst moment: a thing has always just been put down, and all that the robot knows is on the table."""
    report = Report("Talk that is not meant for it", ["Talk", "Minutes", "Utterances", "Would teach", "Would move"])
    remarks = Remarks(student.listener)
    for title, sounds in _talk(trial).items():
        heard = taught = moved = 0
        for remark in (remark for sound in sounds for remark in _remarks(remarks, sound)):
            heard += 1
            taught += remark.names_a_thing or remark.kind == "agree"
            moved += remark.kind in ("word", "find", "fetch") and student.hear(remark.said).confidence >= SURE
        report.rows.append([title, sum(len(sound) / RATE + PAUSE_S for sound in sounds) / 60, heard, taught, moved])
    return report


def _talk(trial: Trial) -> dict[str, list[Sound]]:
    rng, most = np.random.default_rng(0), 1 if trial.quick else None
    files = by_name(trial.data / "sentences/orders", SOUNDS)
    orders = [read_sound(path.read_bytes()) for paths in files.values() for path in paths[:most]][:most]
    crowd = read_sound(next((trial.data / "noise").glob("*babble*")).read_bytes())

    def scrap(sound: Sound, seconds: float) -> Sound:
        return sound[rng.integers(max(1, len(sound) - int(seconds * RATE))) :][: int(seconds * RATE)]

    def babble() -> Sound:
        voices = [
            np.resize(np.roll(orders[i], rng.integers(RATE)), 20 * RATE) for i in rng.integers(len(orders), size=3)
        ]
        return (
            np.sum([0.03 * voice / voice.std() for voice in voices], axis=0)
            + 0.03 * np.resize(crowd, 20 * RATE) / crowd.std()
        )

    talk = {
        "Real orders for drinks": orders,
        "Scraps of them, of 0.5 to 2 s": [scrap(sound, rng.uniform(0.5, 2)) for sound in orders * 2],
        "Synthetic chatter": [say(text, voice) for text, voice in product(CHATTER[:most], VOICES)],
    }
    left = 60 * MINUTES - sum(len(sound) / RATE + PAUSE_S for sounds in talk.values() for sound in sounds)
    return talk | {"Babble": [babble() for _ in range(1 if trial.quick else int(left / 20) + 1)]}


def _remarks(remarks: Remarks, sound: Sound) -> Iterator[Remark]:
    """Each sound is heard in a quiet room, long after the one before."""
    endpointer, stream = Endpointer(PAUSE_S), joined(1.0, sound, PAUSE_S + 0.3)
    stream += np.random.default_rng(0).normal(0, 3e-4, len(stream)).astype(np.float32)
    remarks.forget()
    for number, utterance in enumerate(map(endpointer.feed, chunks(stream))):
        if utterance is not None:
            with suppress(Refused):
                yield remarks.read(utterance, number / 10)
