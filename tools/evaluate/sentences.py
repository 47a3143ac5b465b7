"""An evaluation's summary, for a person to read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from .protocol import ENDINGS

Summary: TypeAlias = Mapping[str, Any]

MOST_REFUSALS = 5
PROTOCOL = {
    "learned": ("categories learned", "g"),
    "questions": ("questions", "g"),
    "lessons_per_category": ("lessons per category", ".1f"),
    "global_precision": ("global precision", ".1%"),
    "average_precision": ("average precision", ".1%"),
    "first_sight_precision": ("first-sight precision", ".1%"),
    "final_precision": ("final precision", ".1%"),
}
SPOKEN = {"words": ("words formed", "g"), "filed_right": ("filed right", ".1%")}


def of_protocol(summary: Summary) -> Iterator[str]:
    runs = summary["runs"]
    columns = [*runs, summary] if len(runs) > 1 else runs
    if len(runs) > 1:
        yield _row("", [*(f"run {number}" for number in range(1, len(runs) + 1)), "mean"])
    for key, (title, style) in (PROTOCOL | SPOKEN if summary["spoken"] else PROTOCOL).items():
        yield _row(title, [_number(column[key], style) for column in columns])
    yield ""
    for number, run in enumerate(runs, 1):
        yield f"{f'Run {number}' if len(runs) > 1 else 'It'} ended because {ENDINGS[run['ended']]}."
        if run["repeated_pictures"]:
            yield f"  Pictures came round again in {run['repeated_pictures']} of {run['questions']} questions."
        if run["categories_run_out"]:
            first = f"the first with {run['learned_before_running_out']} learned"
            yield f"  Categories that ran out of pictures: {run['categories_run_out']}, {first}."
        if run["repeated_recordings"]:
            yield f"  Recordings ran out, so {run['repeated_recordings']} lessons repeated one."
    if summary["repeated_pictures"]:
        yield "Repeated pictures flatter the protocol's figures. Judge by first-sight and final precision."
    yield from _refusals(summary)


def of_words(summary: Summary) -> Iterator[str]:
    yield "{words} words, {speakers} speakers, {recordings} recordings. Right first time:".format_map(summary)
    yield _row("10 folds", [f"{summary['ten_folds']:.1%}"]) + f" ± {100 * summary['ten_folds_deviation']:.1f}"
    yield _row("held-out speakers", [_number(summary["held_out_speakers"], ".1%")])
    yield _row("one recording per word", [_number(summary["one_recording"], ".1%")])
    if summary["speakers"] == 1:
        yield "The last two need a second speaker; name the files SPEAKER_TAKE."
    yield from _refusals(summary)


def of_objects(summary: Summary) -> Iterator[str]:
    yield "{categories} categories, {pictures} pictures. Right first time:".format_map(summary)
    yield _row("after 1 lesson", [f"{summary['one_lesson']:.1%}"])
    yield _row("after 3 lessons", [f"{summary['three_lessons']:.1%}"])
    yield "With half of the categories never taught:"
    yield _row("taught, named right", [f"{summary['known_named_right']:.1%}"])
    yield _row("untaught, refused", [f"{summary['unknowns_refused']:.1%}"])
    yield _row("right at 90% refused", [f"{summary['right_when_refusing_90']:.1%}"])
    yield from _refusals(summary)


def _refusals(summary: Summary) -> Iterator[str]:
    if refusals := summary["refusals"]:
        yield f"Files that the robot refused, which count against it: {len(refusals)}."
        yield from (f"  {refusal}" for refusal in refusals[:MOST_REFUSALS])
        if len(refusals) > MOST_REFUSALS:
            yield "  --json lists them all."


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def _row(title: str, cells: Sequence[str]) -> str:
    return f"{title:24}" + "".join(f"{cell:>9}" for cell in cells)
