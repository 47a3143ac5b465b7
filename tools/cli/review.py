"""Show how well each word is known, and what to teach next. Each lesson is left out in turn, and asked about."""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..client import Client, Reply

ADVICE = {
    "one_lesson": "it has one lesson. Show another, or this one from another side.",
    "missed": "some of its lessons are unlike the rest. Show more like them.",
    "confused": "it is taken for {other}. Show more of both, or look for a lesson under the wrong word.",
}


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--object", type=int, metavar="ID", help="show the lessons behind the answer for this thing")


def run(args: argparse.Namespace) -> int:
    if args.object is not None:
        return common.call(args, lambda robot: robot.get(f"/v1/review/objects/{args.object}"), _reasons)
    labels: dict[int, str] = {}

    def review(robot: Client) -> Reply:
        reply = robot.review()
        labels.update((word["word"], f"word {word['word']}") for word in reply["words"])  # one may go meanwhile
        labels.update((word["id"], common.label(word)) for word in robot.words()["words"])
        return reply

    return common.call(args, review, lambda reply: "\n".join(_lines(reply, labels)))


def _lines(review: Reply, labels: dict[int, str]) -> Iterator[str]:
    if not review["words"]:
        yield "I know no words yet. Start with `showtell teach`."
    for word in review["words"]:
        notes = [f"{word['tried'] - len(word['missed'])} of {word['tried']} right" if word["tried"] else "not tried"]
        notes += [f"missed lesson {lesson}" for lesson in word["missed"]]
        notes += [f"taken for {labels[rival['word']]}" for rival in word["confused_with"]]
        yield f"{labels[word['word']]:26} {common.count(word['lessons'], 'lesson'):12} {', '.join(notes)}"
    if review["score"] is not None:
        part = "" if review["complete"] else " There was time to try only some."
        yield f"\nLeft out in turn, {review['score']:.0%} of the lessons are named right.{part}"
    if review["curve"]:
        points = (f"{point['score']:.0%} from {point['lessons_per_word']}" for point in review["curve"])
        yield f"Later lessons named from the first of each word: {', '.join(points)}."
    for advice in review["teach_next"]:
        yield f"Teach {labels[advice['word']]}: " + ADVICE[advice["reason"]].format(other=labels.get(advice["other"]))


def _reasons(reply: Reply) -> str:
    lines = (
        f"{common.label(each['word'])} ({each['score']:.0%}): nearest lessons {', '.join(map(str, each['lessons']))}"
        for each in reply["candidates"]
    )
    return "\n".join(lines) or "I have been taught nothing like it yet."
