"""Measure an engine or word matcher on folders of files, on a CSV manifest, or on the running robot."""

import argparse
import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...learner.errors import Refused
from .common import printable

if TYPE_CHECKING:
    from ..evaluate.dataset import Dataset
    from ..evaluate.experiments import Plan

LAYOUTS = "the same under train/ and test/, or a CSV file of path,name[,split][,group]"
ONLY_SIMULATED = ("words", "engine", "matcher", "option", "turn", "one_voice", "skip", "skip_words", "seed")


def arguments(parser: argparse.ArgumentParser) -> None:
    experiments = parser.add_subparsers(dest="experiment", required=True, metavar="EXPERIMENT")

    def add(name: str, about: str) -> argparse.ArgumentParser:
        return experiments.add_parser(name, help=about, description=about)

    protocol = add("protocol", "teach categories one by one, questioning and correcting, until precision breaks down")
    words = add("words", "recognise recordings: 10 folds, held-out speakers, and one recording per word")
    objects = add("objects", "name pictures after 1 and 3 lessons, and tell things that were never taught")

    teacher = protocol.add_mutually_exclusive_group(required=True)
    images: dict[str, Any] = {"type": Path, "metavar": "SET", "help": f"pictures: DIR/NAME/FILE, {LAYOUTS}"}
    teacher.add_argument("--images", **images)
    teacher.add_argument("--live", action="store_true", help="guide a person who teaches the running robot")
    objects.add_argument("--images", required=True, **images)
    for sub, about in ((protocol, "speak the names, from recordings"), (words, "recordings")):
        about += f": DIR/WORD/SPEAKER_TAKE, {LAYOUTS}"
        sub.add_argument("--words", type=Path, metavar="SET", required=sub is words, help=about)
        sub.add_argument("--matcher", metavar="M", help="default, phoneme-dtw, levenshtein or module:Class")
    for sub in (protocol, objects):
        sub.add_argument("--engine", metavar="E", help="default, ensemble, svdd or module:Class")
        sub.add_argument("--option", type=_option, action="append", metavar="KEY=VALUE", help="for the engine")
        sub.add_argument("--turn", action="store_true", help="turn each picture by a random angle")
    about = "the precision to exceed before the next category (default: 2/3)"
    protocol.add_argument("--threshold", type=_threshold, default=Fraction(2, 3), metavar="T", help=about)
    protocol.add_argument("--one-voice", action="store_true", help="one speaker gives all of a run's lessons")
    protocol.add_argument("--skip-words", type=_whole(0), default=0, metavar="N", help="--skip, for --words")
    protocol.add_argument("--listen", action="store_true", help="with --live: speak the names to the robot")
    for sub in (protocol, words, objects):
        sub.add_argument("--categories", type=_whole(2), metavar="N", help="use only N names")
        sub.add_argument("--skip", type=_whole(0), default=0, metavar="N", help="leave out the first N names")
        sub.add_argument("--seed", type=_whole(0), default=0, metavar="N", help="of the first run (default: 0)")
        sub.add_argument("--runs", type=_whole(1, 1000), default=1, metavar="N", help="seeds to average over")
        sub.add_argument("--report", type=Path, metavar="DIR", help="write CSV tables and plots here")


def run(args: argparse.Namespace) -> int:
    from threadpoolctl import threadpool_limits

    from ..evaluate import experiments, report  # noqa: F401 (the limit holds only for libraries already loaded)

    if args.experiment == "protocol":
        _check_teacher(args)
    if args.report:
        report.prepare(args.report)
    with threadpool_limits(1):  # the arrays are small, and more threads only wait for each other
        {"protocol": _protocol, "words": _words, "objects": _objects}[args.experiment](args)
    if not args.json:
        print(f"The report is in {args.report}." if args.report else "Add --report DIR for CSV tables and plots.")
    return 0


def _protocol(args: argparse.Namespace) -> None:
    from ..evaluate import experiments, figures, live, report, sentences

    settings: dict[str, Any] = {"threshold": float(args.threshold), "spoken": bool(args.words or args.listen)}
    if args.live:
        status, lone = live.guide(args.socket, args.threshold, args.categories, args.listen)
        settings |= {"engine": status["engine"], "matcher": status["matcher"] if args.listen else None}
        runs = [lone]
    else:
        plan = _plan(args)
        pictures, recordings = _lessons(args)
        runs = experiments.teach(plan, pictures, recordings, args.threshold)
        settings |= _about_engine(plan) | {"matcher": recordings and plan.matcher_name, "offered": len(pictures.files)}
        settings["left_out"] = pictures.left_out + (recordings.left_out if recordings else [])
    summary = settings | figures.summary(runs)
    _show(args, summary, sentences.of_protocol)
    if args.report:
        report.write_runs(args.report, summary, runs)


def _words(args: argparse.Namespace) -> None:
    from ..evaluate import dataset, experiments, report, sentences
    from ..folders import SOUNDS

    recordings = dataset.choose(args.words, SOUNDS, args.skip, args.categories, 2)
    results = experiments.words_alone(_plan(args), recordings)
    summary = {"matcher": args.matcher or "default", **results.figures, "left_out": recordings.left_out}
    _show(args, summary, sentences.of_words)
    if args.report:
        report.write_answers(args.report, summary, results.answers)


def _objects(args: argparse.Namespace) -> None:
    from ..evaluate import dataset, experiments, report, sentences
    from ..folders import PICTURES

    plan, pictures = _plan(args), dataset.choose(args.images, PICTURES, args.skip, args.categories, 4)
    results = experiments.objects_alone(plan, pictures)
    summary = {**_about_engine(plan), **results.figures, "left_out": pictures.left_out}
    _show(args, summary, sentences.of_objects)
    if args.report:
        report.write_answers(args.report, summary, results.answers)


def _check_teacher(args: argparse.Namespace) -> None:
    """Refuse a flag that would have no effect."""
    if args.live:
        unused = [flag for flag in ONLY_SIMULATED if getattr(args, flag)] + ["runs"] * (args.runs > 1)
        need = "--images; --live teaches the running robot once, as it is set up"
    elif args.listen:
        unused, need = ["listen"], "--live; the simulated teacher speaks with --words DIR"
    else:
        unused = [flag for flag in ("matcher", "one_voice", "skip_words") if getattr(args, flag) and not args.words]
        need = "--words DIR, as typed names are not heard"
    if unused:
        raise Refused("bad_flags", f"--{unused[0].replace('_', '-')} needs {need}")


def _plan(args: argparse.Namespace) -> Plan:
    from ...learner.memory import Setup
    from ..evaluate.experiments import Plan

    given = vars(args)
    setup = Setup(seed=args.seed, options=dict(given.get("option") or ()))
    engine, matcher = given.get("engine") or "default", given.get("matcher")
    return Plan(setup, engine, matcher, args.runs, given.get("turn", False), given.get("one_voice", False))


def _lessons(args: argparse.Namespace) -> tuple[Dataset, Dataset | None]:
    """The pictures, and as many words: those of the same names if all are there, else the first."""
    from ..evaluate.dataset import choose
    from ..evaluate.teacher import FEWEST_PICTURES
    from ..folders import PICTURES, SOUNDS

    pictures = choose(args.images, PICTURES, args.skip, args.categories, FEWEST_PICTURES)
    if args.words is None:
        return pictures, None
    words = choose(args.words, SOUNDS, args.skip_words, None, 1)
    if args.categories and len(words.files) < args.categories:
        raise Refused("too_few", f"{args.words} has {len(words.files)} words to use, and {args.categories} are needed")
    names = words.files if set(words.files) <= set(pictures.files) else list(pictures.files)[: len(words.files)]
    return replace(pictures, files={name: pictures.files[name] for name in names}), words


def _about_engine(plan: Plan) -> dict[str, Any]:
    return {"engine": plan.engine, "options": dict(plan.setup.options), "turned": plan.turn}


def _show(args: argparse.Namespace, summary: dict[str, Any], lines: Callable[[Any], Iterable[str]]) -> None:
    print(json.dumps(summary) if args.json else printable("\n".join(lines(summary))))


def _whole(least: int, most: int = 2**32 - 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def _threshold(text: str) -> Fraction:
    try:
        if "e" not in text.lower() and 0 <= (threshold := Fraction(text)) < 1:
            return threshold
    except ValueError, ZeroDivisionError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a share of at least 0 and under 1, such as 0.8 or 2/3")


def _option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as solver=exact")
    return key, value
