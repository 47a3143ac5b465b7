"""An evaluation's summary, for a person to read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .protocol import ENDINGS

type Summary = Mapping[str, Any]

MOST_LISTED = 5
PROTOCOL = {
    "learned": ("categories learned", ".4g"),
    "questions": ("questions", ".0f"),
    "lessons_per_category": ("lessons per category", ".1f"),
    "global_precision": ("global precision", ".1%"),
    "average_precision": ("average precision", ".1%"),
    "first_sight_precision": ("first-sight precision", ".1%"),
    "final_precision": ("final precision", ".1%"),
}
SPOKEN = {"words": ("words formed", ".4g"), "filed_right": ("filed right", ".1%")}


def of_protocol(summary: Summary) -> Iterator[str]:
    runs = summary["runs"]
    columns = [*runs, summary, summary["spread"]] if len(runs) > 1 else runs
    if len(runs) > 1:
        yield _row("", [*(f"run {number}" for number in range(1, len(runs) + 1)), "mean", "sd"])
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
    if summary["all_lessons"] is not None:
        yield _share(summary, "all of train", "all_lessons")
    else:
        yield (
            _share(summary, "10 folds", "ten_folds") + f" (folds differ by {100 * summary['ten_folds_deviation']:.1f})"
        )
        yield _share(summary, "held-out speakers", "held_out_speakers")
    yield _share(summary, "one recording per word", "one_recording")
    if summary["one_recording"] is None:
        yield "The last two need a second speaker; name the files SPEAKER_TAKE."
    yield from _seeds(summary)
    yield from _refusals(summary)


def of_objects(summary: Summary) -> Iterator[str]:
    yield "{categories} categories, {pictures} pictures. Right first time:".format_map(summary)
    yield _share(summary, "after 1 lesson", "one_lesson")
    yield _share(summary, "after up to 3 lessons", "three_lessons")
    if summary["all_lessons"] is not None:
        yield _share(summary, "after all of train", "all_lessons")
    yield "With half of the categories never taught:"
    yield _share(summary, "taught, named right", "known_named_right")
    yield _share(summary, "untaught, refused", "unknowns_refused")
    yield _share(summary, "right at 90% refused", "right_when_refusing_90")
    yield from _seeds(summary)
    yield from _refusals(summary)


def _share(summary: Summary, title: str, key: str) -> str:
    spread = summary["spread"].get(key)
    return _row(title, [_number(summary[key], ".1%")]) + ("" if spread is None else f" ± {100 * spread:.1f}")


def _seeds(summary: Summary) -> Iterator[str]:
    if len(summary["runs"]) > 1:
        yield f"Means and standard deviations are over {len(summary['runs'])} seeds."


def _refusals(summary: Summary) -> Iterator[str]:
    yield from _listed("Files that the robot refused, which count against it", summary["refusals"])
    yield from _listed("Left out of every figure", summary.get("left_out", ()))


def _listed(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"{title}: {len(items)}."
        yield from (f"  {item}" for item in items[:MOST_LISTED])
        if len(items) > MOST_LISTED:
            yield "  --json lists them all."


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def _row(title: str, cells: Sequence[str]) -> str:
    return f"{title:24}" + "".join(f"{cell:>9}" for cell in cells)
