"""Names that were only typed, and are then said by real people: alone, and in an order for a drink."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

from ...learner.media import read_sound
from ...learner.percepts import Sound
from ..folders import SOUNDS, by_name
from .report import Report, Trial, percent
from .speaking import Student
from .stock import takes
from .word_peers import Transcriber

SETS = "english25", "english150"
# The words of arabic40, in the order of its folders, as a language model spelt them.
ARABIC = (  # noqa: SIM905
    "خلف إلغاء إغلاق رقم اتجاه تعطيل أسفل ثمانية تفعيل إدخال خمسة أمام أربعة يسار تحريك التالي تسعة لا موافق واحد "
    "فتح خيارات السابق استقبال تسجيل يمين تدوير إرسال سبعة ستة ابدأ توقف ثلاثة اثنان تراجع أعلى نعم صفر تكبير تصغير"
).split()
RACED = 120  # recordings, as the peer is slow


def run(trial: Trial) -> list[Report]:
    report = Report("Typed names, %", ["Said", "Count", "Right first", "Right and sure", "Refused if not typed"])
    report.rows = [rate(trial, name, _files(trial, f"words/{name}")) for name in SETS]
    report.rows.append(rate(trial, "orders", _files(trial, "sentences/orders")))
    arabic = zip(ARABIC, _files(trial, "words/arabic40").values(), strict=False)
    report.rows.append(rate(trial, "arabic40", {name: paths[::5] for name, paths in arabic}))
    return [report, race(trial)]


def rate(trial: Trial, title: str, files: dict[str, list[Path]]) -> list[str | float]:
    """For the last column a fifth of the names take their turn at being left out, with all that share a word."""
    names, everything = list(files), _knowing(trial, files)
    first, sure, refused = [], [], []
    for turn in range(5):
        parts = {part for name in names[turn::5] for part in name.split()}
        others = _knowing(trial, (name for name in names if parts.isdisjoint(name.split())))
        for name, path in ((own, path) for own in names[turn::5] for path in files[own]):
            said = everything.utterance(read_sound(path.read_bytes()))
            ranking = everything.hear(said)
            first.append(everything.truth(ranking.first) == name)
            sure.append(first[-1] and ranking.known)
            refused.append(others.answer(said) is None)
    return [title, len(first), percent(first), percent(sure), percent(refused)]


def race(trial: Trial) -> Report:
    """Ten names of english25, alone and among other English words. Both must answer."""
    files = dict(list(_files(trial, "words/english25").items())[-10:])
    words = sorted({paths[0].parent.name for paths in takes(trial)} - set(files))
    more = [*words, *(f"{first} {second}" for first, second in zip(words, reversed(words), strict=True))]
    asked = [(name, read_sound(path.read_bytes())) for name in files for path in files[name][: RACED // 10]]
    report = Report("Typed names beside the peer", ["Method", "Names", "Errors, %", "CPU time, ms"])
    peer = Transcriber(trial.setup) if trial.peers else None
    written = [_timed(peer.transcribe, sound) for _, sound in asked] if peer else []
    for names in (list(files), [*files, *more][:1000]):
        student = _knowing(trial, names)
        student.hear(asked[0][1])
        heard = [_timed(student.hear, sound) for _, sound in asked]
        results = {"showtell": [(student.truth(ranking.first), ms) for ranking, ms in heard]}
        if peer:
            results["faster-whisper, then a fuzzy match"] = [(peer.match(text, names), ms) for text, ms in written]
        for method, own in results.items():
            wrong = percent(answer != name for (answer, _), (name, _) in zip(own, asked, strict=True))
            report.rows.append([method, len(names), wrong, median(ms for _, ms in own)])
    return report


def _timed[T](job: Callable[[Sound], T], sound: Sound) -> tuple[T, float]:
    began = time.process_time()
    return job(sound), 1000 * (time.process_time() - began)


def _files(trial: Trial, folder: str) -> dict[str, list[Path]]:
    files = by_name(trial.data / folder, SOUNDS)
    return {name: paths[:1] for name, paths in list(files.items())[:3]} if trial.quick else files


def _knowing(trial: Trial, names: Iterable[str]) -> Student:
    student = Student(trial)
    for name in names:
        student.type(name)
    return student
